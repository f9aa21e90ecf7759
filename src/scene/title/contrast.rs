//! How well a title stands out from its background, for people.

use anyhow::Result;
use glam::{Vec3, Vec4};

use crate::core::math::colour::{self, contrast};
use crate::media::text::Artwork;
use crate::show::TitleSettings;

/// WCAG's level AAA. Fading particles need the headroom.
const GOOD_CONTRAST: f32 = 7.0;
/// Under this, a colour is all but lost in the background.
const FAINT_CONTRAST: f32 = 1.3;
/// A smaller faint part of a logo is taken for a detail that is meant to be so.
const NOTABLE_SHARE: f32 = 0.1;

/// Each pixel of a small copy of a logo: its colour, and its coverage.
pub struct LogoColours(Vec<Vec4>);

impl LogoColours {
    pub fn of(logo: &Artwork) -> Result<Self> {
        let ink = logo.rasterize(128.0 / logo.ink_size().max_element())?;
        Ok(Self(
            ink.pixels
                .iter()
                .filter_map(|pixel| Some(colour::from_bytes(pixel.colour?).extend(pixel.coverage.into())))
                .collect(),
        ))
    }

    pub fn mean(&self) -> Vec3 {
        let sum: Vec4 = self.0.iter().map(|pixel| pixel.with_w(1.0) * pixel.w).sum();
        sum.truncate() / sum.w.max(1.0)
    }

    /// The share that is faint on a background, and the contrast of its faintest colour.
    fn faint_part(&self, background: Vec3) -> (f32, f32) {
        let ratios = self.0.iter().map(|pixel| (contrast(pixel.truncate(), background), pixel.w));
        let (least, weight) = ratios
            .filter(|&(ratio, _)| ratio < FAINT_CONTRAST)
            .fold((f32::MAX, 0.0), |(least, all), (ratio, weight)| (least.min(ratio), all + weight));
        (weight / self.0.iter().map(|pixel| pixel.w).sum::<f32>().max(1.0), least)
    }
}

#[derive(Clone)]
pub struct ContrastReport {
    pub words: String,
    pub is_weak: bool,
    /// Whether the ink has the background's own colour.
    pub is_invisible: bool,
}

impl ContrastReport {
    /// `ratio` is the WCAG contrast of the weakest ink. `logo` is there if the ink has its own colours.
    pub fn new(ratio: f32, background: Vec3, logo: Option<&LogoColours>, settings: &TitleSettings) -> Self {
        let cure = if logo.is_some() { "--background, or --recolor" } else { "--color or --background" };
        let faint_part =
            logo.map(|logo| logo.faint_part(background)).filter(|&(share, _)| (NOTABLE_SHARE..0.99).contains(&share));
        let life_colours = settings.life_color.iter().flat_map(|gradient| &gradient.0);
        let faintest_life = life_colours.map(|&stop| contrast(stop, background)).reduce(f32::min);
        let (words, is_weak) = match (faint_part, faintest_life) {
            (Some((share, least)), _) => (
                format!(
                    "contrast {least:.2}:1 in {:.0}% of the logo, which will be hard to see: try another {cure}",
                    100.0 * share
                ),
                true,
            ),
            _ if ratio < GOOD_CONTRAST => (
                format!(
                    "contrast {ratio:.2}:1, under {GOOD_CONTRAST}:1, so fading particles will be hard to see: try another {cure}"
                ),
                true,
            ),
            (_, Some(least)) if least < FAINT_CONTRAST => (
                format!(
                    "contrast {ratio:.2}:1 at rest but {least:.2}:1 in flight, so particles will vanish early: try another --life-color or --background"
                ),
                true,
            ),
            _ => (format!("contrast {ratio:.2}:1"), false),
        };
        Self { words, is_weak, is_invisible: ratio < 1.01 && faint_part.is_none() }
    }
}
