//! The raster path: the simulation packs instances, and the hardware blends a triangle for each.

use anyhow::Result;
use glam::Vec4;

use super::resources::{DrawnParticles, ParticleLayer, resolve, sprite_variant};
use super::simulation::{SEGMENT, SpriteSink, Target};
use super::{Blending, Drawable, FrameParams, tiles};
use crate::core::layout::{self, Compaction, Instance, Region, SpriteBatch};
use crate::core::math::PixelRect;
use crate::gpu::{Bind, Blend, Buffer, Commands, DrawPass, Image, Memory, Program, Topology, shaders};

/// Older Malis lose the device past 180 MB of varyings in one render pass, and a particle has up to 156 bytes.
const MOST_IN_A_RENDER_PASS: usize = 1 << 20;
/// Each word of visible bits stands for so many instances.
const WORD_SLOTS: usize = 32;
const DRAW_COMMAND_BYTES: usize = 16;

pub struct Raster {
    layer: ParticleLayer,
    pub instances: Instances,
    /// See `shaders/render/compact.comp`.
    ranks: Buffer,
    draws: Buffer,
    image: Image,
}

/// Room for a frame's sprites, packed. Each has its own slot, so the order of drawing never changes.
pub(super) struct Instances {
    pub segments: Vec<Buffer>,
    /// A bit for each visible instance, and then the tile mask.
    pub mask: Buffer,
}

impl Instances {
    pub fn new(commands: &Commands, layer: ParticleLayer, capacity: usize) -> Result<Self> {
        let bytes =
            (0..capacity.max(1)).step_by(SEGMENT).map(|first| SEGMENT.min(capacity - first) * size_of::<Instance>());
        let segments = bytes.map(|bytes| Buffer::new(commands.gpu(), "instances", bytes, Memory::Device));
        let mask =
            commands.zeroed("visible bits and tile mask", bit_bytes(capacity) + tiles::mask_bytes(layer.size))?;
        Ok(Self { segments: segments.collect::<Result<_>>()?, mask })
    }

    pub fn capacity(&self) -> usize {
        self.segments.iter().map(|buffer| buffer.size() / size_of::<Instance>()).sum()
    }

    /// Runs a drawable's simulation, and says how many slots it used.
    pub fn fill(
        &self,
        commands: &mut Commands,
        layer: ParticleLayer,
        drawable: &dyn Drawable,
        params: &FrameParams,
        variant: u32,
    ) -> Result<usize> {
        commands.zero(&[&self.mask], bit_bytes(self.capacity()));
        let (target, mask, region) = (Target::Instances(&self.segments), &self.mask, region(layer.touched(params)));
        let mut sink =
            SpriteSink { commands, target, mask, region, scale: layer.scale, variant, batch_size: SEGMENT, slots: 0 };
        drawable.simulate(&mut sink).map(|()| sink.slots)
    }
}

impl Raster {
    pub fn new(commands: &Commands, layer: ParticleLayer, capacity: usize) -> Result<Self> {
        let buffer = |name, bytes| Buffer::new(commands.gpu(), name, bytes, Memory::Device);
        Ok(Self {
            layer,
            instances: Instances::new(commands, layer, capacity)?,
            ranks: buffer("ranks", 2 * bit_bytes(capacity))?,
            draws: buffer("draws", (capacity / ParticleLayer::SMALLEST_BATCH + 1) * DRAW_COMMAND_BYTES)?,
            image: layer.image(commands.gpu(), "particles")?,
        })
    }

    /// With no particles, `blank` stands in for its image, which a tiler would otherwise clear and store for nothing.
    pub fn draw<'a>(
        &'a self,
        commands: &mut Commands,
        drawable: &dyn Drawable,
        params: &FrameParams,
        blank: &'a Image,
    ) -> Result<DrawnParticles<'a>> {
        let Self { layer, instances, ranks, draws, image } = self;
        let (touched, variant, mask) = (layer.touched(params), sprite_variant(params), Bind::Sparse(&instances.mask));
        let particles_in = |image| {
            DrawnParticles::in_image(
                image,
                &instances.mask,
                variant & !layout::STREAKED,
                resolve(region(touched), params),
            )
        };
        if touched.is_empty() {
            return Ok(particles_in(blank));
        }
        let batch_size = layer.batch_size(params).min(MOST_IN_A_RENDER_PASS);
        let (words, words_per_batch) = commands.pass(c"simulate", |commands| {
            let words = instances.fill(commands, *layer, drawable, params, variant)?.div_ceil(WORD_SLOTS).max(1) as u32;
            let compaction = Compaction { words, words_per_batch: (batch_size / WORD_SLOTS) as u32 };
            let (binds, batches) =
                ([Bind::Sparse(ranks), mask, Bind::Sparse(draws)], words.div_ceil(compaction.words_per_batch));
            commands.dispatch(&shaders::COMPACT_COMP, 0, &binds, &compaction, batches)?;
            Ok((words, compaction.words_per_batch))
        })?;
        let blend = if params.blending == Blending::Add { Blend::Add } else { Blend::Over };
        let (vertex, fragment) = (&shaders::SPRITE_VERT, &shaders::SPRITE_FRAG);
        let program =
            Program { vertex, fragment, variant: variant & !layout::MASKED, blend, topology: Topology::Triangles };
        commands.pass(c"raster", |commands| {
            (0..words).step_by(words_per_batch as usize).enumerate().try_for_each(|(batch, first_word)| {
                let last_word = (first_word + words_per_batch).min(words) - 1;
                let push = SpriteBatch { pixel_to_clip: 2.0 / layer.size.as_vec2(), first_word, last_word };
                let binds =
                    [Bind::Storage(&instances.segments[batch * batch_size / SEGMENT]), mask, Bind::Sparse(ranks)];
                let draw = |pass: &DrawPass| {
                    pass.draw_indirect(&program, &binds, &push, touched, (draws, batch * DRAW_COMMAND_BYTES))
                };
                if batch == 0 {
                    commands.render(image, Vec4::ZERO, draw)
                } else {
                    commands.split().and_then(|()| commands.render_over(image, draw))
                }
            })
        })?;
        Ok(particles_in(image))
    }
}

fn bit_bytes(capacity: usize) -> usize {
    capacity.div_ceil(WORD_SLOTS).max(1) * size_of::<u32>()
}

fn region(pixels: PixelRect) -> Region {
    Region { corner: pixels.min, size: pixels.size().as_ivec2() }
}
