//! The terrain on the GPU: slots that a compute pass fills as chunks come into view, and their simulation.

use anyhow::Result;
use bytemuck::Zeroable;
use glam::{Vec2, Vec4};

use super::{Simulation, SpriteSink};
use crate::core::layout::{CHUNK_CELLS, Cell, ChunkFills, ChunkInstances, LIST_LENGTH, Noise, TerrainUniforms};
use crate::core::math::{DESIGN_HEIGHT, Rect, design_size};
use crate::core::quality::Quality;
use crate::gpu::{Bind, Buffer, Commands, Memory, shaders};
use crate::render::params::{Afterimage, Backdrop, Blending, FrameParams};
use crate::scene::gallery::terrain::LAYERS;
use crate::scene::gallery::{Chunks, TerrainLod, View};

static SIMULATION: Simulation = Simulation {
    pack: &shaders::TERRAIN_COMP_PACK,
    splat: &shaders::TERRAIN_COMP_SPLAT,
    splat_64: &shaders::TERRAIN_COMP_SPLAT_64,
};

const TWINKLES_PER_SECOND: f64 = 0.3;

pub struct Terrain {
    pub(super) chunks: Chunks,
    pub(super) cells: Buffer,
    /// At full quality.
    full: TerrainLod,
}

impl Terrain {
    pub fn new(commands: &Commands, extent: TerrainLod) -> Result<Self> {
        let chunks = Chunks::new(extent);
        let bytes = chunks.slots() * CHUNK_CELLS as usize * size_of::<Cell>();
        Ok(Self { chunks, full: extent, cells: Buffer::new(commands.gpu(), "terrain", bytes, Memory::Device)? })
    }

    /// Light added on black.
    pub fn params(view: &View, trailed: bool, glow: f32) -> FrameParams {
        FrameParams {
            blending: Blending::Add,
            tint: None,
            streaked: false,
            bounds: Rect { min: Vec2::ZERO, max: design_size(view.frame) },
            solid_bounds: Rect::EMPTY,
            trailed,
            afterimage: Afterimage(view.afterimage),
            glow,
            backdrop: Backdrop::plain(Vec4::W),
            is_overdraw: false,
        }
    }

    pub fn capacity(&self) -> usize {
        self.full.capacity()
    }

    /// The finest particles and the furthest ground go first, and both fade as they do.
    pub fn set_quality(&mut self, quality: Quality) {
        let per_cell = (self.full.per_cell as f32 * quality.density()).ceil() as u32;
        self.chunks.extent = TerrainLod { reach: self.full.reach * quality.reach(), per_cell, ..self.full };
    }

    /// Culls the chunks, and fills those that are new.
    pub fn prepare(&mut self, commands: &mut Commands, view: &View) -> Result<()> {
        self.chunks.cull(view);
        let Self { chunks, cells, .. } = self;
        commands.pass(c"terrain fill", |commands| {
            let noise = commands.uniform(&Noise { layers: bytemuck::cast(LAYERS) })?;
            // Done even when empty, so that the uniforms after it keep their places, and so their descriptor sets.
            let lists = chunks.fills.chunks(LIST_LENGTH as usize).chain(chunks.fills.is_empty().then_some(&[][..]));
            for fills in lists {
                let mut list = ChunkFills::zeroed();
                list.entries[..fills.len()].copy_from_slice(fills);
                let binds = [Bind::Storage(cells), noise, commands.uniform(&list)?];
                commands.dispatch(&shaders::TERRAIN_FILL_COMP, 0, &binds, &chunks.extent.land, fills.len() as u32)?;
            }
            Ok(())
        })?;
        chunks.fills.clear();
        Ok(())
    }

    pub fn simulate(&self, sink: &mut SpriteSink, view: &View) -> Result<()> {
        let extent = &self.chunks.extent;
        let ground = sink.commands.uniform(&TerrainUniforms {
            eye_relative_to_clip: view.eye_relative_to_clip.to_cols_array(),
            half_frame: design_size(view.frame) / 2.0,
            focal: view.focal_px * DESIGN_HEIGHT / view.frame.y as f32,
            eye_height: view.eye.y as f32,
            twinkle_phase: (view.shimmer_time() * TWINKLES_PER_SECOND).fract() as f32,
            integrity: view.integrity,
            reach: extent.reach,
            particle_scale: extent.particle_scale,
            exposure: extent.exposure,
            detail_reach: extent.detail_reach(),
            detail_size: extent.detail_size(),
        })?;
        for instances in self.chunks.instances.chunks(LIST_LENGTH as usize) {
            let mut list = ChunkInstances::zeroed();
            list.entries[..instances.len()].copy_from_slice(instances);
            let inputs = [Bind::Storage(&self.cells), ground, sink.commands.uniform(&list)?];
            sink.run(&SIMULATION, 0, &inputs, 0..instances.len() * CHUNK_CELLS as usize)?;
        }
        Ok(())
    }
}
