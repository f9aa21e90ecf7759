//! The kinds of value that settings have, and how each is written.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use glam::UVec2;
use strum::VariantNames;

use super::document::BACKSLASH_HINT;
use super::suggestion;
use crate::core::math::FrameRate;

/// The longest side of a frame. Instances hold coordinates up to half as much again.
pub const MAX_FRAME_SIDE: u32 = 8192;
const MIN_FRAME_SIDE: u32 = 16;

pub trait Value: Sized {
    const UNIT: &'static str = "VALUE";
    const CHOICES: &'static [&'static str] = &[];
    const IS_SWITCH: bool = false;
    const REPEATS: bool = false;
    const IS_OPTIONAL: bool = false;
    const IS_PATH: bool = false;
    /// How a file may write it, as a JSON schema names types.
    const JSON_TYPES: &'static [&'static str] = &["string"];

    /// Relative paths start at `folder`.
    fn parse(text: &str, folder: &Path) -> Result<Self, String>;

    /// Reads a repeated flag or an array.
    fn parse_all(texts: &[String], folder: &Path) -> Result<Self, String> {
        match texts {
            [text] => Self::parse(text, folder),
            _ => Err(format!("it takes one value, not {}", texts.len())),
        }
    }

    /// None if it cannot be a path.
    fn from_path(_: &Path) -> Option<Self> {
        None
    }

    /// How it would be typed; none for texts, paths and colours.
    fn written(&self) -> Option<String> {
        None
    }

    /// The file that it names.
    fn file(&self) -> Option<&Path> {
        None
    }

    /// What the setting's range applies to.
    fn number(&self) -> Option<f64> {
        None
    }
}

pub fn default_of<V: Value>(text: &str) -> V {
    V::parse(text, Path::new("")).expect("a test parses every default")
}

impl<V: Value> Value for Option<V> {
    const UNIT: &'static str = V::UNIT;
    const CHOICES: &'static [&'static str] = V::CHOICES;
    const IS_SWITCH: bool = V::IS_SWITCH;
    const IS_OPTIONAL: bool = true;
    const IS_PATH: bool = V::IS_PATH;
    const JSON_TYPES: &'static [&'static str] = V::JSON_TYPES;

    fn parse(text: &str, folder: &Path) -> Result<Self, String> {
        Self::parse_all(&[text.to_owned()], folder)
    }

    fn parse_all(texts: &[String], folder: &Path) -> Result<Self, String> {
        let unsets = |word: &str| matches!(word, "auto" | "none");
        match (texts, V::parse_all(texts, folder)) {
            ([text], _) if unsets(text) => Ok(None),
            // Only where it can mean nothing else: a font may be called Auto.
            ([text], Err(_)) if unsets(&text.trim().to_lowercase()) => Ok(None),
            (_, parsed) => parsed.map(Some),
        }
    }

    fn written(&self) -> Option<String> {
        self.as_ref()?.written()
    }

    fn file(&self) -> Option<&Path> {
        self.as_ref()?.file()
    }

    fn from_path(path: &Path) -> Option<Self> {
        V::from_path(path).map(Some)
    }

    fn number(&self) -> Option<f64> {
        self.as_ref()?.number()
    }
}

impl Value for bool {
    const UNIT: &'static str = "BOOL";
    const IS_SWITCH: bool = true;
    const JSON_TYPES: &'static [&'static str] = &["boolean"];

    fn parse(text: &str, _: &Path) -> Result<Self, String> {
        text.to_lowercase().parse().map_err(|_| format!("'{text}' is neither true nor false"))
    }

    fn written(&self) -> Option<String> {
        Some(self.to_string())
    }
}

macro_rules! numbers {
    ($json_type:literal, $description:literal: $($kind:ty),*) => {$(
        impl Value for $kind {
            const UNIT: &'static str = "N";
            const JSON_TYPES: &'static [&'static str] = &[$json_type];

            fn parse(text: &str, _: &Path) -> Result<Self, String> {
                let digits = text.trim().replace('_', "");
                // 2e6 and 7.0 are whole numbers too, but 50.000 may be meant as fifty thousand.
                let is_clear = digits.contains(['e', 'E']) || digits.ends_with(".0");
                let plain = || digits.parse::<f64>().ok().filter(|_| is_clear)?.to_string().parse().ok();
                digits.parse().ok().or_else(plain).ok_or_else(|| format!("'{text}' is not {}", $description))
            }

            fn written(&self) -> Option<String> {
                Some(self.to_string())
            }

            fn number(&self) -> Option<f64> {
                // Through its digits, so that an f32 of 0.95 is inside a range that ends at 0.95.
                self.to_string().parse().ok()
            }
        }
    )*};
}
numbers!("number", "a number such as 1.5": f32, f64);
numbers!("integer", "a whole number, 0 or more, without separators": u32, u64, usize);

impl Value for String {
    const JSON_TYPES: &'static [&'static str] = &["string", "integer"];
    const UNIT: &'static str = "TEXT";

    fn parse(text: &str, _: &Path) -> Result<Self, String> {
        Ok(text.to_owned())
    }
}

/// Texts, from a repeated flag or an array.
impl Value for Vec<String> {
    const JSON_TYPES: &'static [&'static str] = &["string", "array"];
    const REPEATS: bool = true;
    const UNIT: &'static str = "TEXT";

    fn parse(text: &str, _: &Path) -> Result<Self, String> {
        Ok(Vec::from_iter((!text.is_empty()).then(|| text.to_owned())))
    }

    fn parse_all(texts: &[String], _: &Path) -> Result<Self, String> {
        Ok(texts.to_vec())
    }
}

impl Value for PathBuf {
    const UNIT: &'static str = "FILE";
    const IS_PATH: bool = true;

    fn parse(text: &str, folder: &Path) -> Result<Self, String> {
        if text.is_empty() {
            return Err("the path is empty".into());
        }
        // No shell expands the ~ in a file, or in --flag=~/path.
        let at_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = at_home.unwrap_or_else(|| folder.join(text));
        if text.contains(char::is_control) && !path.exists() {
            return Err(format!("{text:?} holds a control character: {BACKSLASH_HINT}"));
        }
        Ok(path)
    }

    fn parse_all(texts: &[String], folder: &Path) -> Result<Self, String> {
        match texts {
            [text] => <Self as Value>::parse(text, folder),
            _ => Err(format!("it takes one file, not {}: give each a scene of its own in a show", texts.len())),
        }
    }

    fn file(&self) -> Option<&Path> {
        Some(self)
    }

    fn from_path(path: &Path) -> Option<Self> {
        Some(path.to_owned()).filter(|path| !path.as_os_str().is_empty())
    }
}

/// A name, or a path if it has a folder or an extension.
#[derive(Clone, Debug, PartialEq)]
pub enum NameOrFile {
    Name(String),
    File(PathBuf),
}

impl std::fmt::Display for NameOrFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Name(name) => name.fmt(formatter),
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}

impl Value for NameOrFile {
    const UNIT: &'static str = "NAME|FILE";
    const IS_PATH: bool = true;

    fn parse(text: &str, folder: &Path) -> Result<Self, String> {
        let has_extension = Path::new(text)
            .extension()
            .is_some_and(|end| (1..=5).contains(&end.len()) && !end.to_string_lossy().starts_with(char::is_numeric));
        let is_path = text.contains(std::path::is_separator) || has_extension;
        Ok(if is_path { Self::File(<PathBuf as Value>::parse(text, folder)?) } else { Self::Name(text.to_owned()) })
    }

    fn file(&self) -> Option<&Path> {
        // A font file in the working folder may be named without an extension.
        Some(match self {
            Self::Name(name) => name.as_ref(),
            Self::File(path) => path,
        })
    }

    fn from_path(path: &Path) -> Option<Self> {
        PathBuf::from_path(path).map(Self::File)
    }
}

impl Value for FrameRate {
    const UNIT: &'static str = "RATE";
    const JSON_TYPES: &'static [&'static str] = &["number", "string"];

    fn parse(text: &str, _: &Path) -> Result<Self, String> {
        text.parse().map_err(|error| format!("{error:#}"))
    }

    fn written(&self) -> Option<String> {
        Some(self.to_string())
    }
}

/// A frame's size.
impl Value for UVec2 {
    const UNIT: &'static str = "WxH";
    const JSON_TYPES: &'static [&'static str] = &["string", "array"];

    fn parse(text: &str, _: &Path) -> Result<Self, String> {
        let size =
            pair(text, &['x', 'X', '×', ',']).ok_or_else(|| format!("'{text}' is not a size such as 1920x1080"))?;
        if size.iter().all(|side: &u64| (MIN_FRAME_SIDE.into()..=MAX_FRAME_SIDE.into()).contains(side)) {
            Ok(Self::from_array(size.map(|side| side as u32)))
        } else {
            Err(format!("{text} is out of range: each side is {MIN_FRAME_SIDE} to {MAX_FRAME_SIDE} pixels"))
        }
    }

    fn parse_all(texts: &[String], folder: &Path) -> Result<Self, String> {
        Self::parse(&texts.join("x"), folder)
    }

    fn written(&self) -> Option<String> {
        Some(format!("{}x{}", self.x, self.y))
    }
}

impl Value for glam::DVec2 {
    const UNIT: &'static str = "X,Y";
    const JSON_TYPES: &'static [&'static str] = &["string", "array"];

    fn parse(text: &str, _: &Path) -> Result<Self, String> {
        let point = pair(text, &[',']).map(Self::from_array).filter(|point| point.is_finite());
        point.ok_or_else(|| format!("'{text}' is not two numbers such as 0.5,0.25"))
    }

    fn parse_all(texts: &[String], folder: &Path) -> Result<Self, String> {
        Self::parse(&texts.join(","), folder)
    }

    fn number(&self) -> Option<f64> {
        Some(if self.min_element() < 0.0 { self.min_element().min(-self.max_element()) } else { self.max_element() })
    }
}

fn pair<T: FromStr>(text: &str, separators: &[char]) -> Option<[T; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

pub fn choice<T: FromStr + VariantNames>(text: &str) -> Result<T, String> {
    text.trim()
        .to_lowercase()
        .parse()
        .map_err(|_| format!("'{text}' is not one of {}{}", T::VARIANTS.join(", "), suggestion(text, T::VARIANTS)))
}

/// Makes a [`Value`] of enums that derive strum's `EnumString` and `VariantNames`.
macro_rules! choices {
    ($($kind:ty),*) => {$(
        impl $crate::settings::Value for $kind {
            const UNIT: &'static str = "NAME";
            const CHOICES: &'static [&'static str] = <$kind as strum::VariantNames>::VARIANTS;

            fn parse(text: &str, _: &std::path::Path) -> Result<Self, String> {
                $crate::settings::choice(text)
            }

            fn written(&self) -> Option<String> {
                Self::CHOICES.iter().find(|name| name.parse().ok() == Some(*self)).map(|&name| name.to_owned())
            }
        }
    )*};
}
pub(crate) use choices;
