//! The compute path: the simulation adds its sprites into an accumulator (see `shaders/lib/accumulator.glsl`).

use std::rc::Rc;

use anyhow::{Result, ensure};
use glam::UVec2;

use super::simulation::{Sink, Target};
use super::{Grains, Layer, Subject, in_whole_tiles, resolve, sprite_variant};
use crate::gpu::{Bind, Buffer, Commands, Gpu, Memory};
use crate::layout::{self, Region};
use crate::look::Look;

const CELL_BYTES: usize = 8;

pub struct Accumulator {
    layer: Layer,
    cells: Buffer,
    carries: Buffer,
}

impl Accumulator {
    pub fn new(gpu: &Rc<Gpu>, layer: Layer, look: &Look) -> Result<Self> {
        let bytes = Self::bytes(layer.size, look);
        ensure!(
            bytes as u64 <= gpu.adapter.max_storage_buffer_bytes,
            "at this size the compute path needs a larger buffer than {} allows: use --path raster or a smaller --size",
            gpu.adapter.name
        );
        let buffer = |name| Buffer::new(gpu, name, bytes, Memory::Device);
        Ok(Self { layer, cells: buffer("accumulator")?, carries: buffer("carries")? })
    }

    /// The size of the accumulator for an area of pixels.
    pub fn bytes(area: UVec2, look: &Look) -> usize {
        let cells = in_whole_tiles(area) / if look.tint.is_some() { 2 } else { 1 };
        (cells.element_product() as usize).max(1) * CELL_BYTES
    }

    pub fn suits(&self, look: &Look) -> bool {
        Self::bytes(self.layer.size, look) <= self.cells.size()
    }

    pub fn draw(&self, commands: &mut Commands, subject: &dyn Subject, look: &Look) -> Result<Grains<'_>> {
        let Self { layer, cells, carries } = self;
        let touched = layer.touched(look);
        let corner = touched.min >> layout::TILE_BITS << layout::TILE_BITS;
        let area = in_whole_tiles((touched.max - corner).as_uvec2());
        let region = Region { corner, size: area.as_ivec2() };
        let wide = commands.gpu().adapter.atomics_64;
        let variant = sprite_variant(commands.gpu(), look) | layout::variant([(wide, layout::WIDE_ATOMICS)]);
        commands.pass(c"simulate", |commands| {
            commands.zero(&[cells, carries], Self::bytes(area, look));
            let target = Target::Accumulator { cells, carries };
            subject.simulate(&mut Sink { commands, target, region, scale: layer.scale, variant, simulated: 0 })
        })?;
        Ok(Grains {
            binds: [Bind::Storage(cells), Bind::Storage(carries)],
            in_accumulator: true,
            variant: variant & !layout::STREAKED,
            resolve: resolve(region, look),
        })
    }
}
