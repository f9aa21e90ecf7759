//! How text is set.

use strum::{Display, EnumString, VariantNames};

/// Where shorter lines sit beside the longest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Align {
    /// Flush left, whichever way the text reads.
    Left,
    /// Centred.
    #[default]
    #[strum(to_string = "centre", serialize = "center")]
    Centre,
    /// Flush right, whichever way the text reads.
    Right,
}

/// The font and spacing of a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Typography {
    /// A font file or an installed family; `None` is the built-in font.
    pub font: Option<String>,
    /// From 1 to 1000, as in CSS. A family without that weight gives its nearest.
    pub weight: u16,
    /// A BCP 47 tag, which picks the regional forms of Chinese characters; `None` follows the text, then the locale.
    pub language: Option<String>,
    /// How lines line up.
    pub align: Align,
    /// Space added between letters, except in scripts whose letters join.
    pub tracking_em: f32,
    /// From one baseline to the next.
    pub line_height_em: f32,
}

impl Default for Typography {
    fn default() -> Self {
        Self { font: None, weight: 700, language: None, align: Align::Centre, tracking_em: 0.0, line_height_em: 1.2 }
    }
}
