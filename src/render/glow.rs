//! The glow pass: the layer is blurred down a pyramid and gathered back up, so a tight halo sits in a wide haze.

use std::rc::Rc;

use anyhow::Result;
use glam::{UVec2, Vec2, Vec4};

use super::{LAYER_FORMAT, Layer, Subject};
use crate::gpu::{Bind, Blend, Commands, DrawPass, Gpu, Image, ImageUse, Program, shaders};
use crate::layout::Blur;
use crate::look::Look;
use crate::math::{DESIGN_HEIGHT, Rect};

/// The heights of the pyramid's levels. They do not follow the frame's, so the glow is alike at any size.
const LEVEL_HEIGHTS: [u32; 5] = [270, 135, 68, 34, 17];
/// How much of each level on the way up is the wider one below it.
const HAZE: f32 = 0.62;
/// No light spreads further than this, in design pixels.
const REACH: f32 = 300.0;

pub struct Glow {
    down: Vec<Image>,
    /// The same sizes as `down`, without its first and last.
    up: Vec<Image>,
}

/// Holds everything that glows, and its glow.
pub fn bounds(look: &Look) -> Rect {
    look.bounds.union(look.solid_bounds).grown(REACH)
}

impl Glow {
    pub fn new(gpu: &Rc<Gpu>, layer: Layer) -> Result<Self> {
        let level = |&height: &u32| {
            let width = (layer.size.x * height).div_ceil(layer.size.y).min(gpu.adapter.max_image_side);
            Image::new(gpu, "glow", UVec2::new(width, height), LAYER_FORMAT, ImageUse::Layer)
        };
        let levels = |heights: &[u32]| heights.iter().map(level).collect::<Result<_>>();
        Ok(Self { down: levels(&LEVEL_HEIGHTS)?, up: levels(&LEVEL_HEIGHTS[1..LEVEL_HEIGHTS.len() - 1])? })
    }

    pub fn draw(&self, commands: &mut Commands, layer: &Image, subject: &dyn Subject, look: &Look) -> Result<&Image> {
        commands.pass(c"glow", |commands| {
            let (first, last) = (&self.down[0], &self.down[self.down.len() - 1]);
            // Each tap averages two by two pixels, and together they miss none.
            let taps = layer.size.y.div_ceil(2 * first.size.y);
            commands.render(first, Vec4::ZERO, |pass| {
                let spacing = 1.0 / (first.size * taps).as_vec2();
                Taps { source: layer, across: taps, spacing, weight: 1.0 }.draw(
                    pass,
                    Blend::Replace,
                    look.bounds.grown(4.0),
                )?;
                subject.draw_radiance(pass)
            })?;
            for pair in self.down.windows(2) {
                let taps = Taps::smoothing(&pair[0], 2.0, 1.0);
                commands.render(&pair[1], Vec4::ZERO, |pass| taps.draw(pass, Blend::Replace, bounds(look)))?;
            }
            self.up.iter().zip(&self.down[1..]).rev().try_fold(last, |wider, (target, same_size)| {
                commands.render(target, Vec4::ZERO, |pass| {
                    Taps::smoothing(wider, 1.0, HAZE).draw(pass, Blend::Replace, bounds(look))?;
                    Taps::smoothing(same_size, 1.0, 1.0 - HAZE).draw(pass, Blend::Add, bounds(look))
                })?;
                Ok(target)
            })
        })
    }
}

struct Taps<'a> {
    source: &'a Image,
    across: u32,
    spacing: Vec2,
    weight: f32,
}

impl<'a> Taps<'a> {
    fn smoothing(source: &'a Image, texels_apart: f32, weight: f32) -> Self {
        Self { source, across: 2, spacing: texels_apart / source.size.as_vec2(), weight }
    }

    fn draw(&self, pass: &DrawPass, blend: Blend, within: Rect) -> Result<()> {
        let size = pass.frame.size();
        let program = Program::covering(&shaders::BLUR_FRAG, self.across, blend);
        let push = Blur { pixel_to_uv: 1.0 / size.as_vec2(), tap_spacing: self.spacing, weight: self.weight };
        pass.draw(&program, &[Bind::Image(self.source)], &push, within.pixels(size.y as f32 / DESIGN_HEIGHT, size), 1)
    }
}
