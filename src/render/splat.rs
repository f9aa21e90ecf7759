//! The compute path: the simulation adds its sprites into an accumulator (see `shaders/lib/accumulator.glsl`).

use std::rc::Rc;

use anyhow::{Result, ensure};
use glam::UVec2;

use super::Drawable;
use super::resources::{DrawnParticles, ParticleLayer, in_whole_tiles, resolve, sprite_variant};
use super::simulation::{SEGMENT, SpriteSink, Target};
use crate::core::layout::{self, Region};
use crate::gpu::{Bind, Buffer, Commands, Gpu, Memory};
use crate::render::FrameParams;

const CELL_BYTES: usize = 8;

pub struct Accumulator {
    layer: ParticleLayer,
    cells: Buffer,
    carries: Buffer,
}

impl Accumulator {
    pub fn new(gpu: &Rc<Gpu>, layer: ParticleLayer, params: &FrameParams) -> Result<Self> {
        let bytes = Self::bytes(layer.size, params);
        ensure!(
            bytes as u64 <= gpu.adapter.max_storage_buffer_bytes,
            "at this size the compute path needs a larger buffer than {} allows: use --path raster or a smaller --size",
            gpu.adapter.name
        );
        let buffer = |name| Buffer::new(gpu, name, bytes, Memory::Device);
        Ok(Self { layer, cells: buffer("accumulator")?, carries: buffer("carries")? })
    }

    /// The size of the accumulator for an area of pixels.
    pub fn bytes(area: UVec2, params: &FrameParams) -> usize {
        let cells = in_whole_tiles(area) / if params.tint.is_some() { 2 } else { 1 };
        (cells.element_product() as usize).max(1) * CELL_BYTES
    }

    pub fn suits(&self, params: &FrameParams) -> bool {
        Self::bytes(self.layer.size, params) <= self.cells.size()
    }

    pub fn draw(
        &self,
        commands: &mut Commands,
        drawable: &dyn Drawable,
        params: &FrameParams,
    ) -> Result<DrawnParticles<'_>> {
        let Self { layer, cells, carries } = self;
        let touched = layer.touched(params);
        let corner = touched.min >> layout::TILE_BITS << layout::TILE_BITS;
        let area = in_whole_tiles((touched.max - corner).as_uvec2());
        let region = Region { corner, size: area.as_ivec2() };
        let wide = commands.gpu().adapter.atomics_64;
        let variant = sprite_variant(params) | layout::variant([(wide, layout::WIDE_ATOMICS)]);
        commands.pass(c"simulate", |commands| {
            commands.zero(&[cells, carries], Self::bytes(area, params));
            let target = Target::Accumulator { cells, carries };
            let (scale, batch_size) = (layer.scale, layer.batch_size(params).min(SEGMENT));
            drawable.simulate(&mut SpriteSink { commands, target, region, scale, variant, batch_size, simulated: 0 })
        })?;
        Ok(DrawnParticles {
            pixels: Bind::Storage(cells),
            carries: Bind::Storage(carries),
            in_accumulator: true,
            variant: variant & !layout::STREAKED,
            resolve: resolve(region, params),
        })
    }
}
