//! The compute path: the simulation adds its sprites into an accumulator (see `shaders/lib/accumulator.glsl`).

use anyhow::{Result, ensure};
use glam::UVec2;

use super::resources::{DrawnParticles, ParticleLayer, in_whole_tiles, resolve, sprite_variant};
use super::simulation::{SEGMENT, SpriteSink, Target};
use super::{Drawable, FrameParams, tiles};
use crate::core::layout::{self, GROUP_SIZE, Region, TILE_BITS};
use crate::gpu::{Bind, Buffer, Commands, Gpu, shaders};

const CELL_BYTES: usize = 8;

pub struct Accumulator {
    layer: ParticleLayer,
    cells: Buffer,
    /// Ends with the tile mask.
    pub carries: Buffer,
    /// The last frame's region and variant. All else in the buffers is zero.
    dirty: Option<(Region, u32)>,
}

impl Accumulator {
    pub fn new(commands: &Commands, layer: ParticleLayer, params: &FrameParams) -> Result<Self> {
        ensure!(
            Self::fits(commands.gpu(), layer, params),
            "at this size the compute path needs a larger buffer than {} allows: use --path raster or a smaller --size",
            commands.gpu().adapter.name
        );
        let bytes = cell_bytes(layer.size, params.tint.is_none());
        let (cells, carries) = (
            commands.zeroed("accumulator", bytes)?,
            commands.zeroed("carries", bytes + tiles::mask_bytes(layer.size))?,
        );
        Ok(Self { layer, cells, carries, dirty: None })
    }

    pub fn fits(gpu: &Gpu, layer: ParticleLayer, params: &FrameParams) -> bool {
        (cell_bytes(layer.size, params.tint.is_none()) + tiles::mask_bytes(layer.size)) as u64
            <= gpu.adapter.max_storage_buffer_bytes
    }

    pub fn suits(&self, params: &FrameParams) -> bool {
        cell_bytes(self.layer.size, params.tint.is_none()) <= self.cells.size()
    }

    pub fn draw(
        &mut self,
        commands: &mut Commands,
        drawable: &dyn Drawable,
        params: &FrameParams,
    ) -> Result<DrawnParticles<'_>> {
        let (layer, touched) = (self.layer, self.layer.touched(params));
        let corner = touched.min >> TILE_BITS << TILE_BITS;
        let region = Region { corner, size: in_whole_tiles((touched.max - corner).as_uvec2()).as_ivec2() };
        let variant =
            sprite_variant(params) | layout::variant([(commands.gpu().adapter.atomics_64, layout::WIDE_ATOMICS)]);
        let dirty = if commands.is_dry_run() { Some((region, variant)) } else { self.dirty.replace((region, variant)) };
        let Self { cells, carries, .. } = &*self;
        commands.pass(c"simulate", |commands| {
            dirty.map_or(Ok(()), |(region, variant)| self.clear(commands, region, variant))?;
            let (target, batch_size) = (Target::Accumulator(cells), layer.batch_size(params).min(SEGMENT));
            let (mask, scale) = (carries, layer.scale);
            drawable.simulate(&mut SpriteSink { commands, target, mask, region, scale, variant, batch_size, slots: 0 })
        })?;
        Ok(DrawnParticles {
            pixels: Bind::Storage(cells),
            mask: carries,
            in_accumulator: true,
            variant: variant & !layout::STREAKED,
            resolve: resolve(region, params),
        })
    }

    fn clear(&self, commands: &Commands, region: Region, variant: u32) -> Result<()> {
        let (area, is_coloured) = (region.size.as_uvec2(), variant & layout::COLOURED != 0);
        // A coloured tile has four times the cells, and is then quicker to clear with the rest.
        let clears_by_tile = variant & layout::MASKED != 0 && !is_coloured;
        if !clears_by_tile && !commands.is_dry_run() {
            commands.zero(&[&self.cells], cell_bytes(area, is_coloured));
        }
        let variant = layout::variant([(clears_by_tile, layout::MASKED), (is_coloured, layout::COLOURED)]);
        let cells = if clears_by_tile { Bind::Tiles(&self.cells) } else { Bind::Sparse(&self.cells) };
        let groups = (area >> TILE_BITS).element_product().div_ceil(GROUP_SIZE);
        commands.dispatch(&shaders::CLEAR_TILES_COMP, variant, &[cells, Bind::Sparse(&self.carries)], &region, groups)
    }
}

/// The size of the accumulator for an area of pixels.
fn cell_bytes(area: UVec2, is_coloured: bool) -> usize {
    let cells = in_whole_tiles(area) / if is_coloured { 1 } else { 2 };
    (cells.element_product() as usize).max(1) * CELL_BYTES
}
