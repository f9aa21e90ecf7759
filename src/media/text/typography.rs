//! How text is set.

use anyhow::Result;
use std::path::PathBuf;
use strum::{Display, EnumString, VariantNames};

use super::catalogue::{self, Query};
use super::face::Face;
use super::fallback::FontSet;
use super::language::HanForms;

/// Half a step between named weights.
const WEIGHT_TOLERANCE: u16 = 50;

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
    pub font: Option<PathBuf>,
    /// From 1 to 1000, as in CSS. A family without that weight gives its nearest. `None` is bold, or a named face's own.
    pub weight: Option<u16>,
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
        Self { font: None, weight: None, language: None, align: Align::Centre, tracking_em: 0.0, line_height_em: 1.2 }
    }
}

impl Typography {
    pub(super) fn fonts_for(&self, text: &str) -> Result<FontSet> {
        let forms = HanForms::choose(self.language.as_deref(), text)?;
        FontSet::new(text, self.face(forms)?, forms)
    }

    pub(super) fn warn_of_missing_weight(&self, text: &str) -> Result<()> {
        let chosen = self.face(HanForms::choose(self.language.as_deref(), text)?)?;
        if let Some(asked) = self.weight.filter(|asked| asked.abs_diff(chosen.weight) > WEIGHT_TOLERANCE) {
            let (name, given) = (&chosen.info.post_script_name, chosen.weight);
            log::warn!(
                "{} has no weight {asked} here, so {name}, of weight {given}, is used: install that weight, or choose another font",
                chosen.family()
            );
        }
        Ok(())
    }

    fn face(&self, forms: HanForms) -> Result<Face> {
        let query = Query::upright(self.weight, forms);
        self.font.as_ref().map_or_else(|| Ok(catalogue::default_face(query)), |font| catalogue::find(font, query))
    }
}
