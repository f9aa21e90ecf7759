//! One text or logo, placed in the frame and drawn at design size.

use anyhow::Result;
use glam::Vec2;

use super::paint::{GradientAxis, InkColour};
use crate::core::math::{Rect, colour};
use crate::media::text::{Artwork, Ink, InkPixel};
use crate::scene::title::TitleSettings;
use crate::scene::title::settings::Wrap;

/// The share of the frame that ink stays inside.
const SAFE_AREA: f32 = 0.9;
/// The share of the frame that ink fills where no size is given, which leaves room for the particles to fly.
const COMFORTABLE_AREA: Vec2 = Vec2::new(0.68, 0.46);
/// In a frame that is taller than wide, width is too scarce to spare as much.
const COMFORTABLE_PORTRAIT_WIDTH: f32 = 0.8;
const LARGEST_AUTOMATIC_TYPE: f32 = 280.0;
const SMALLEST_UNWRAPPED_TYPE: f32 = 60.0;

pub struct PlacedShape {
    pub artwork: Artwork,
    /// Design pixels to one of the artwork's units.
    pub scale: f32,
    /// Tight around the ink, in design pixels.
    pub bounds: Rect,
    /// One pixel to a design pixel, whatever the frame, so that every frame size has the same particles.
    pub ink: Ink,
    gradient: GradientAxis,
    recolours: bool,
}

impl PlacedShape {
    /// `frame` is in design pixels.
    pub fn new(artwork: Artwork, scale: f32, settings: &TitleSettings, frame: Vec2) -> Result<Self> {
        let size = artwork.ink_size() * scale;
        let slack = ((frame * SAFE_AREA - size) / 2.0).max(Vec2::ZERO);
        let centre = frame / 2.0 + (frame * (settings.position.as_vec2() - 0.5)).clamp(-slack, slack);
        let bounds = Rect::around(centre, size);
        let gradient = GradientAxis::new(settings, bounds);
        Ok(Self { ink: artwork.rasterize(scale)?, artwork, scale, bounds, gradient, recolours: settings.recolor })
    }

    /// Where a point of [`Self::ink`] is in the frame.
    pub fn place(&self, ink_point: Vec2) -> Vec2 {
        self.bounds.min + ink_point - Ink::MARGIN as f32
    }

    pub fn colour(&self, pixel: InkPixel, point: Vec2, alpha: f32) -> InkColour {
        match pixel.colour {
            Some(own) if !self.recolours => InkColour::Own(colour::from_bytes(own).extend(alpha)),
            _ => self.gradient.paint(point, alpha),
        }
    }

    pub fn colours(&self) -> impl Iterator<Item = InkColour> {
        self.ink.pixels.iter().filter(|pixel| pixel.coverage > 0).map(|&pixel| self.colour(pixel, Vec2::ZERO, 1.0))
    }
}

/// The artwork as it is wrapped in this frame, and its scale: the size asked for or a comfortable one, within the
/// safe area.
pub fn fit(artwork: &Artwork, settings: &TitleSettings, frame: Vec2) -> (Artwork, f32) {
    let (mut area, largest) = match settings.font_size {
        Some(size) => (frame * SAFE_AREA, size),
        None => {
            let share =
                if frame.x > frame.y { COMFORTABLE_AREA } else { COMFORTABLE_AREA.with_x(COMFORTABLE_PORTRAIT_WIDTH) };
            (frame * share, if artwork.traits.is_logo { f32::INFINITY } else { LARGEST_AUTOMATIC_TYPE })
        }
    };
    let scale_in = |area: Vec2, artwork: &Artwork| (area / artwork.ink_size()).min_element().min(largest);
    let wraps = match settings.wrap {
        _ if artwork.traits.is_logo => false,
        Wrap::Width(width) => {
            area.x = width.min(frame.x * SAFE_AREA);
            true
        }
        Wrap::Auto => scale_in(area, artwork) < SMALLEST_UNWRAPPED_TYPE.min(largest),
        Wrap::None => false,
    };
    let artwork = if wraps { artwork.wrapped_to_fill(area, largest) } else { artwork.clone() };
    let scale = scale_in(area, &artwork);
    (artwork, scale)
}
