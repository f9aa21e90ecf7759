//! Solid letters at the frame's own resolution, each pixel with the times at which it forms and crumbles.

use std::ops::Range;

use anyhow::Result;
use glam::{IVec2, UVec2, Vec2};
use rayon::prelude::*;

use super::front::Front;
use super::shape::PlacedShape;
use super::timeline::Timeline;
use crate::core::math::Rect;
use crate::core::math::packing::{pack_unorm_2x16, pack_unorm_4x8};
use crate::media::text::Ink;

pub struct Mask {
    /// Its top left pixel in the frame.
    pub corner: IVec2,
    pub size: UVec2,
    /// As `Letters` in the layout describes them.
    pub texels: Vec<[u32; 2]>,
    /// In design pixels.
    pub bounds: Rect,
    /// When any of it shows, on the title's clock.
    pub shown: Range<f32>,
}

impl Mask {
    /// How long a pixel takes to hand over to its particle, in seconds.
    pub const FADE: f32 = 0.05;

    /// `scale` is frame pixels to a design pixel.
    pub fn new(shape: &PlacedShape, front: &Front, timeline: Timeline, text: usize, scale: f32) -> Result<Self> {
        let sharper = (scale != 1.0).then(|| shape.artwork.rasterize(shape.scale * scale)).transpose()?;
        let ink = sharper.as_ref().unwrap_or(&shape.ink);
        let corner = (shape.bounds.min * scale).round().as_ivec2() - Ink::MARGIN as i32;
        let texel = |(index, &pixel): (usize, &crate::media::text::InkPixel)| {
            if pixel.coverage == 0 {
                return [0; 2];
            }
            let place = UVec2::new(index as u32 % ink.size.x, index as u32 / ink.size.x).as_vec2() + 0.5;
            let point = shape.bounds.min + (place - Ink::MARGIN as f32) / scale;
            let turn = front.turn(point, pixel.letter);
            // Exactly 0 and 1 mean that there is no front at that end.
            let share = |time: f32| (time / timeline.length()).clamp(2e-5, 1.0 - 2e-5);
            let span = Vec2::new(
                timeline.forms(text, turn).map_or(0.0, share),
                timeline.crumbles(text, turn).map_or(1.0, share),
            );
            [
                pack_unorm_4x8(shape.colour(pixel, point).extend(f32::from(pixel.coverage) / 255.0)),
                pack_unorm_2x16(span),
            ]
        };
        let first = timeline.forms(text, 0.0).zip(timeline.forms(text, 1.0)).map(|(a, b)| a.min(b) - Self::FADE);
        let last = timeline.crumbles(text, 1.0).map(|time| time + Self::FADE);
        Ok(Self {
            corner,
            size: ink.size,
            texels: ink.pixels.par_iter().enumerate().map(texel).collect(),
            bounds: shape.bounds.grown(Ink::MARGIN as f32 / scale),
            shown: first.unwrap_or(f32::NEG_INFINITY)..last.unwrap_or(f32::INFINITY),
        })
    }
}
