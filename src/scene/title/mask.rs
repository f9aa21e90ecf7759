//! Solid letters at the frame's own resolution, each pixel with its turn in the sweep.

use anyhow::Result;
use glam::{IVec2, UVec2, Vec2};
use rayon::prelude::*;

use super::front::Front;
use super::shape::PlacedShape;
use super::timeline::Timeline;
use crate::core::math::Rect;
use crate::core::math::packing::pack_unorm_2x16;
use crate::media::text::Ink;

/// Stands for the time of a front that never comes.
const NEVER: f32 = 1e9;

pub struct Mask {
    /// Its top left pixel in the frame.
    pub corner: IVec2,
    pub size: UVec2,
    /// As `Letters` in the layout describes them.
    pub texels: Vec<[u32; 2]>,
    /// In design pixels.
    pub bounds: Rect,
    /// When the first and the last turn of the sweep form, and when they crumble, on the title's clock.
    pub forms: Vec2,
    pub crumbles: Vec2,
}

impl Mask {
    /// How long a pixel takes to change into its particle, in seconds.
    pub const FADE: f32 = 0.05;

    /// `scale` is frame pixels to a design pixel.
    pub fn new(shape: &PlacedShape, front: &Front, scale: f32) -> Result<Self> {
        let sharper = (scale != 1.0).then(|| shape.artwork.rasterize(shape.scale * scale)).transpose()?;
        let ink = sharper.as_ref().unwrap_or(&shape.ink);
        let corner = (shape.bounds.min * scale).round().as_ivec2() - Ink::MARGIN as i32;
        let texel = |(index, &pixel): (usize, &crate::media::text::InkPixel)| {
            if pixel.coverage == 0 {
                return [0; 2];
            }
            let place = UVec2::new(index as u32 % ink.size.x, index as u32 / ink.size.x).as_vec2() + 0.5;
            let point = shape.bounds.min + (place - Ink::MARGIN as f32) / scale;
            [
                shape.colour(pixel, point, f32::from(pixel.coverage) / 255.0).pack(),
                pack_unorm_2x16(Vec2::X * front.turn(point, pixel.letter)),
            ]
        };

        Ok(Self {
            corner,
            size: ink.size,
            texels: ink.pixels.par_iter().enumerate().map(texel).collect(),
            bounds: shape.bounds.grown(Ink::MARGIN as f32 / scale),
            forms: Vec2::splat(-NEVER),
            crumbles: Vec2::splat(NEVER),
        })
    }

    /// `text` is its index among the title's texts.
    pub fn set_timeline(&mut self, timeline: Timeline, text: usize) {
        self.forms = [0.0, 1.0].map(|turn| timeline.forms(text, turn).unwrap_or(-NEVER)).into();
        self.crumbles = [0.0, 1.0].map(|turn| timeline.crumbles(text, turn).unwrap_or(NEVER)).into();
    }

    /// Whether no front comes within `margin` seconds of its letters between two times.
    pub fn is_at_rest_during(&self, from: f32, to: f32, margin: f32) -> bool {
        let margin = margin.max(Self::FADE);
        [self.forms, self.crumbles]
            .iter()
            .all(|front| to + margin < front.min_element() || front.max_element() < from - margin)
    }

    pub fn is_shown_at(&self, clock: f32) -> bool {
        (self.forms.min_element() - Self::FADE..self.crumbles.y + Self::FADE).contains(&clock)
    }
}
