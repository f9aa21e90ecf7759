//! Colours as settings: gradients and backgrounds, written as in CSS.

use std::path::Path;

use glam::Vec3;

use super::value::Value;

pub const MAX_GRADIENT_STOPS: usize = 16;

/// One colour, or evenly spaced stops.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient(pub Vec<Vec3>);

impl Value for Gradient {
    const UNIT: &'static str = "COLOR,...";
    const JSON_TYPES: &'static [&'static str] = &["string", "array"];

    fn parse(text: &str, _: &Path) -> Result<Self, String> {
        // Commas inside rgb(...) belong to the colour.
        let mut depth = 0;
        let stops = text.split(|character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            character == ',' && depth == 0
        });
        let stops = stops.map(opaque_colour).collect::<Result<Vec<_>, _>>()?;
        if stops.len() > MAX_GRADIENT_STOPS {
            return Err(format!("{} colours are too many: use at most {MAX_GRADIENT_STOPS}", stops.len()));
        }
        Ok(Self(stops))
    }

    fn parse_all(texts: &[String], folder: &Path) -> Result<Self, String> {
        Self::parse(&texts.join(","), folder)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub Vec3);

impl Value for Colour {
    const UNIT: &'static str = "COLOR";

    fn parse(text: &str, _: &Path) -> Result<Self, String> {
        opaque_colour(text).map(Self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Background {
    Colour(Vec3),
    Transparent,
}

impl Value for Background {
    const UNIT: &'static str = "COLOR|transparent";

    fn parse(text: &str, _: &Path) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("transparent") {
            Ok(Self::Transparent)
        } else {
            opaque_colour(text).map(Self::Colour)
        }
    }
}

pub fn opaque_colour(text: &str) -> Result<Vec3, String> {
    // A shell takes # for the start of a comment, so it may be left out.
    let parsed = color::parse_color(text.trim()).or_else(|_| color::parse_color(&format!("#{}", text.trim())));
    match parsed.map(|colour| colour.to_alpha_color::<color::Srgb>().to_rgba8().to_u8_array()) {
        Ok([red, green, blue, u8::MAX]) => Ok(crate::core::math::colour::from_bytes([red, green, blue])),
        Ok(_) => Err(format!("'{text}' is partly transparent: use an opaque colour")),
        Err(_) => {
            Err(format!("'{text}' is not a colour: write it as \"#22D3EE\", rgb(34, 211, 238) or a name such as gold"))
        }
    }
}
