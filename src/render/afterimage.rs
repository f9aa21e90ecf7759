//! The afterimage: each frame's particles over the fading trails of those before.

use std::rc::Rc;

use anyhow::{Result, ensure};
use glam::Vec4;

use super::resources::{DrawnParticles, DummyResources, ParticleLayer, ParticleReader, in_whole_tiles};
use super::tiles::{TILE_SIDE, TileDraw};
use crate::core::layout::{self, Afterimage};
use crate::core::math::Rect;
use crate::gpu::{Bind, Buffer, Commands, Gpu, Image, Memory, shaders};
use crate::render::{Blending, FrameParams};

static READER: ParticleReader = ParticleReader {
    accumulator: &shaders::AFTERIMAGE_FRAG_ACCUMULATOR,
    accumulator_64: &shaders::AFTERIMAGE_FRAG_ACCUMULATOR_64,
    image: &shaders::AFTERIMAGE_FRAG_IMAGE,
};

/// What is left of earlier frames (see `shaders/lib/afterimage.glsl`).
pub struct Trails {
    /// A word for each pixel, and a second one where a pixel needs it.
    low_words: Buffer,
    high_words: Buffer,
    width: u32,
    /// The blending, and whether there is one tint. They decide how a pixel is packed.
    packing: (Blending, bool),
    /// Holds all that the last frame left; none if it is to be forgotten.
    left: Option<Rect>,
}

/// One frame's use of the trails.
#[derive(Clone, Copy)]
pub struct TrailBindings<'a> {
    pub low_words: Bind<'a>,
    pub high_words: Bind<'a>,
    pub variant: u32,
    kept: f32,
    subtracted: f32,
    width: u32,
}

impl Trails {
    pub fn new(gpu: &Rc<Gpu>, layer: ParticleLayer, params: &FrameParams) -> Result<Self> {
        let area = in_whole_tiles(layer.size);
        let bytes = area.element_product() as usize * size_of::<u32>();
        ensure!(
            bytes as u64 <= gpu.adapter.max_storage_buffer_bytes,
            "at this size trails need a larger buffer than {} allows: use a smaller --size, or no afterimage",
            gpu.adapter.name
        );
        let is_wide = params.tint.is_none() && params.blending == Blending::Over;
        let buffer = |bytes| Buffer::new(gpu, "trails", bytes, Memory::Device);
        Ok(Self {
            low_words: buffer(bytes)?,
            high_words: buffer(if is_wide { bytes } else { 4 })?,
            width: area.x,
            packing: (params.blending, params.tint.is_some()),
            left: None,
        })
    }

    pub fn suits(&self, params: &FrameParams) -> bool {
        self.packing == (params.blending, params.tint.is_some())
    }

    pub fn forget(&mut self) {
        self.left = None;
    }

    /// Widens this frame's bounds to the last frame's, so that what has faded there is also wiped.
    pub fn begin(&mut self, commands: &Commands, params: &mut FrameParams, elapsed: f64) -> TrailBindings<'_> {
        match self.left.replace(params.bounds) {
            Some(left) => params.bounds = params.bounds.union(left),
            None => commands.zero(&[&self.low_words, &self.high_words], self.low_words.size()),
        }
        let (kept, subtracted) = params.afterimage.decay(elapsed);
        TrailBindings {
            low_words: Bind::Storage(&self.low_words),
            high_words: Bind::Storage(&self.high_words),
            variant: layout::TRAILING,
            kept,
            subtracted,
            width: self.width,
        }
    }
}

impl<'a> TrailBindings<'a> {
    pub(super) fn none(dummies: &'a DummyResources) -> Self {
        let dummy = Bind::Storage(&dummies.buffer);
        Self { low_words: dummy, high_words: dummy, variant: 0, kept: 0.0, subtracted: 0.0, width: 0 }
    }

    pub(super) fn of(self, particles: DrawnParticles) -> Afterimage {
        let Self { kept, subtracted, width, .. } = self;
        Afterimage { resolve: particles.resolve, kept, subtracted, width: width as i32, unused: 0 }
    }
}

/// The afterimage as a pass of its own, for a frame that is not composed pixel for pixel. Gives the target back
/// unless there was nothing to draw.
pub(super) fn draw<'a>(
    commands: &mut Commands,
    particles: DrawnParticles,
    trails: TrailBindings,
    target: &'a Image,
    layer: ParticleLayer,
    params: &FrameParams,
) -> Result<Option<&'a Image>> {
    let within = layer.touched(params);
    if within.is_empty() {
        return Ok(None);
    }
    let wanted = layout::TILE_PARTICLES | layout::TILE_TRAILS;
    let tiles = TileDraw::new(commands, params, layer.size, TILE_SIDE as f32, within, wanted)?;
    let (inputs, push) = ([trails.low_words, trails.high_words, Bind::Unused], trails.of(particles));
    commands.pass(c"afterimage", |commands| {
        commands
            .render(target, Vec4::ZERO, |pass| particles.read_with(pass, &READER, trails.variant, inputs, &push, tiles))
    })?;
    Ok(Some(target))
}
