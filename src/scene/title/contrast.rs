//! Checks a title's WCAG contrast against its background.

use crate::scene::ContrastReport;
use anyhow::Result;
use glam::{Vec3, Vec4};

use crate::core::math::colour::{self, contrast};
use crate::media::text::Artwork;
use crate::scene::title::TitleSettings;

/// WCAG's level AAA. Fading particles need the headroom.
const GOOD_CONTRAST: f32 = 7.0;
/// Under this, a colour is all but lost in the background.
const FAINT_CONTRAST: f32 = 1.3;
/// A faint area under this share of a logo is assumed to be intentional.
const MIN_FAINT_SHARE: f32 = 0.1;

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

/// The colours that must stay legible. `logo` is a logo's mean colour; none for a text or a recoloured logo.
pub fn foreground_colours(settings: &TitleSettings, logo: Option<Vec3>) -> Vec<Vec3> {
    logo.map_or_else(|| settings.colours(), |mean| vec![mean])
}

/// None on a transparent background.
pub fn report(settings: &TitleSettings, logo: Option<&LogoColours>) -> Option<ContrastReport> {
    let background = settings.background_colour()?;
    let weakest = |colours: &[Vec3]| colours.iter().map(|&colour| contrast(colour, background)).reduce(f32::min);
    let ratio = weakest(&foreground_colours(settings, logo.map(LogoColours::mean)))?;
    let hint = if logo.is_some() { "--background, or --recolor" } else { "--color or --background" };
    let faint_part =
        logo.map(|logo| logo.faint_part(background)).filter(|&(share, _)| (MIN_FAINT_SHARE..0.99).contains(&share));
    let warning = match (faint_part, settings.life_color.as_ref().and_then(|gradient| weakest(&gradient.0))) {
        (Some((share, least)), _) => Some(format!(
            "{least:.2}:1 in {:.0}% of the logo, which will be hard to see: try another {hint}",
            100.0 * share
        )),
        _ if ratio < GOOD_CONTRAST => Some(format!(
            "{ratio:.2}:1, under {GOOD_CONTRAST}:1, so fading particles will be hard to see: try another {hint}"
        )),
        (_, Some(least)) if least < FAINT_CONTRAST => Some(format!(
            "{ratio:.2}:1 at rest but {least:.2}:1 in flight, so particles will vanish early: try another --life-color or --background"
        )),
        _ => None,
    };
    Some(ContrastReport {
        is_weak: warning.is_some(),
        message: format!("contrast {}", warning.unwrap_or(format!("{ratio:.2}:1"))),
        is_invisible: ratio < 1.01 && faint_part.is_none(),
    })
}
