//! Rewrites CSS values that usvg does not know: variables, modern colours, and transforms with units.

use std::collections::BTreeMap;

use color::{ColorSpaceTag, DynamicColor, HueDirection, Rgba8, Srgb};
use cssparser::{ParseError, Parser, Token};

use super::css::rest;

pub const COLOUR_PROPERTIES: [&str; 7] =
    ["fill", "stroke", "stop-color", "flood-color", "lighting-color", "color", "background-color"];
const COLOUR_FUNCTIONS: [&str; 12] =
    ["rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch", "color", "color-mix", "light-dark"];
/// Variables that refer to each other can double a value's length at each step.
const MAX_VALUE_BYTES: usize = 1 << 20;
const MAX_DEPTH: u32 = 16;

/// Custom properties by name, such as `--brand`.
pub type Variables = BTreeMap<String, String>;

/// None if a variable has neither a value nor a fallback, which leaves the property unset.
pub fn substitute(value: &str, variables: &Variables) -> Option<String> {
    fn at_depth(value: &str, variables: &Variables, depth: u32) -> Option<String> {
        if !value.contains("var(") {
            return Some(value.to_owned());
        }
        let depth = depth.checked_sub(1)?;
        map_functions(value, &|name, arguments| {
            if name != "var" {
                return Some(format!("{name}({})", at_depth(arguments, variables, depth)?));
            }
            let (variable, fallback) =
                arguments.split_once(',').map_or((arguments, None), |(name, rest)| (name, Some(rest)));
            let own = variables.get(variable.trim()).and_then(|value| at_depth(value, variables, depth));
            own.or_else(|| at_depth(fallback?.trim(), variables, depth))
        })
    }
    at_depth(value, variables, MAX_DEPTH)
}

/// A property's value as usvg reads it; none if it is not understood.
pub fn simplify(property: &str, value: &str) -> Option<String> {
    let lower_case = value.trim().to_ascii_lowercase();
    match property {
        _ if COLOUR_PROPERTIES.contains(&property) => match &*lower_case {
            "currentcolor" => Some("currentColor".into()),
            "none" | "inherit" | "context-fill" | "context-stroke" => Some(lower_case),
            _ if lower_case.starts_with("url(") => with_plain_colours(value),
            // An ICC colour may follow its sRGB equivalent.
            _ => colour(lower_case.split(" icc-color").next()?).map(written),
        },
        "filter" => with_plain_colours(value),
        "transform" if lower_case != "none" => map_functions(value, &transform),
        "clip-path" | "mask" if lower_case.contains('(') && !lower_case.starts_with("url(") => None,
        "d" => Some(value.trim().strip_prefix("path(")?.trim_matches(['"', '\'', ')', ' ']).to_owned()),
        _ => Some(value.to_owned()),
    }
}

pub fn colour(text: &str) -> Option<DynamicColor> {
    let Some((name, arguments)) = text.trim().strip_suffix(')').and_then(|call| call.split_once('(')) else {
        return color::parse_color(text.trim()).ok();
    };
    match (name, &list(arguments)[..]) {
        ("light-dark", [light, _]) => colour(light),
        ("color-mix", [space, first, second]) => mix(space, [first, second]),
        _ => color::parse_color(text.trim()).ok(),
    }
}

/// Splits at the commas that are outside parentheses.
pub fn list(text: &str) -> Vec<&str> {
    Parser::new(text).parse_comma_separated_ignoring_errors(rest).into_iter().map(str::trim).collect()
}

/// Browsers clip each channel of a colour that sRGB lacks.
fn written(colour: DynamicColor) -> String {
    let Rgba8 { r, g, b, a } = colour.to_alpha_color::<Srgb>().to_rgba8();
    format!("#{r:02x}{g:02x}{b:02x}{a:02x}")
}

fn mix(space: &str, parts: [&str; 2]) -> Option<DynamicColor> {
    let space: ColorSpaceTag = space.strip_prefix("in ")?.trim().parse().ok()?;
    let [(first, first_share), (second, second_share)] = parts.map(|part| {
        let share = |word: &str| Some(word.strip_suffix('%')?.parse::<f32>().ok()? / 100.0);
        let after = part.rsplit_once(' ').and_then(|(colour, word)| Some((colour, Some(share(word)?))));
        after
            .or_else(|| part.split_once(' ').and_then(|(word, colour)| Some((colour, Some(share(word)?)))))
            .unwrap_or((part, None))
    });
    let first_share = first_share.or(second_share.map(|share| 1.0 - share)).unwrap_or(0.5);
    let total = first_share + second_share.unwrap_or(1.0 - first_share);
    let mixed =
        colour(first)?.interpolate(colour(second)?, space, HueDirection::Shorter).eval(1.0 - first_share / total);
    Some(mixed.multiply_alpha(total.min(1.0)))
}

fn with_plain_colours(value: &str) -> Option<String> {
    map_functions(value, &|name, arguments| match name {
        _ if COLOUR_FUNCTIONS.contains(&name) => colour(&format!("{name}({arguments})")).map(written),
        "url" => Some(format!("url({arguments})")),
        _ => Some(format!("{name}({})", with_plain_colours(arguments)?)),
    })
}

/// SVG's own form, in pixels and degrees without their units.
fn transform(name: &str, arguments: &str) -> Option<String> {
    let number = |word: &str| {
        let units = [("px", 1.0), ("deg", 1.0), ("turn", 360.0), ("rad", 1f32.to_degrees()), ("", 1.0)];
        units.iter().find_map(|(unit, scale)| Some((word.strip_suffix(unit)?.parse::<f32>().ok()? * scale).to_string()))
    };
    let numbers =
        arguments.split([',', ' ']).filter(|word| !word.is_empty()).map(number).collect::<Option<Vec<_>>>()?.join(" ");
    Some(match name {
        "translatex" => format!("translate({numbers} 0)"),
        "translatey" => format!("translate(0 {numbers})"),
        "scalex" => format!("scale({numbers} 1)"),
        "scaley" => format!("scale(1 {numbers})"),
        "skewx" => format!("skewX({numbers})"),
        "skewy" => format!("skewY({numbers})"),
        "translatez" => String::new(),
        "matrix" | "translate" | "scale" | "rotate" => format!("{name}({numbers})"),
        _ => return None,
    })
}

/// Replaces each outermost function, given its name in lower case and its arguments.
fn map_functions(value: &str, replace: &dyn Fn(&str, &str) -> Option<String>) -> Option<String> {
    let (mut parser, mut mapped) = (Parser::new(value), String::new());
    while mapped.len() <= MAX_VALUE_BYTES {
        let start = parser.position();
        match parser.next_including_whitespace().cloned() {
            Ok(Token::Function(name)) => {
                let arguments: Result<_, ParseError<()>> = parser.parse_nested_block(rest);
                mapped += &replace(&name.to_ascii_lowercase(), arguments.ok()?)?;
            }
            Ok(_) => mapped += parser.slice_from(start),
            Err(_) => return Some(mapped),
        }
    }
    None
}
