//! The terrain on the GPU: slots that a compute pass fills as chunks come into view, and their simulation.

use anyhow::Result;
use bytemuck::Zeroable;
use glam::{FloatExt, Vec2};

use super::lights::GroundLights;
use crate::core::layout::{
    self, CHUNK_CELLS, Cell, ChunkFills, ChunkInstances, FOG_DENSITY, LIST_LENGTH, Noise, TerrainUniforms,
};
use crate::core::math::{DESIGN_HEIGHT, Rect, design_size};
use crate::core::quality::Quality;
use crate::gpu::{Bind, Buffer, Commands, Memory, shaders};
use crate::render::{Afterimage, Simulation, SpriteSink};
use crate::scene::gallery::chunks::RUN_LENGTHS;
use crate::scene::gallery::look::Look;
use crate::scene::gallery::terrain::LAYERS;
use crate::scene::gallery::{AFTERIMAGE, Chunks, GalleryView, TerrainLod};

static SIMULATION: Simulation = Simulation {
    pack: &shaders::TERRAIN_COMP_PACK,
    splat: &shaders::TERRAIN_COMP_SPLAT,
    splat_64: &shaders::TERRAIN_COMP_SPLAT_64,
};

const SKYLINE_STEPS: f32 = 64.0;
const TWINKLES_PER_SECOND: f64 = 0.3;

const RISES_PER_SECOND: f64 = 0.07;
/// Behind an open photo, the ground keeps this share of its light, and blurs by this many design pixels more.
const VEILED_LIGHT: f32 = 0.16;
const VEILED_BLUR: f32 = 9.0;
/// About one dense cell in this many is a distant light.
const CELLS_PER_HINT: f32 = 70.0;

/// What a gallery's terrain has, and the benchmark's does not.
pub struct Atmosphere {
    /// How wide a particle blurs at half the distance of the target, in design pixels.
    pub defocus: f32,
    /// How long the shutter is open; 0 for no motion blur.
    pub shutter_seconds: f32,
    lights: GroundLights,
}

impl Default for Atmosphere {
    fn default() -> Self {
        Self { defocus: 0.0, shutter_seconds: 0.0, lights: GroundLights::new() }
    }
}

pub struct Terrain {
    pub atmosphere: Option<Atmosphere>,
    pub chunks: Chunks,
    pub cells: Buffer,
    /// At full quality.
    full: TerrainLod,
    /// The highest skyline whose trails may still show, and the last time at which the terrain reached it.
    skyline: (f32, f64),
}

impl Terrain {
    pub fn new(commands: &Commands, lod: TerrainLod) -> Result<Self> {
        let chunks = Chunks::new(lod);
        let bytes = chunks.slots() * CHUNK_CELLS as usize * size_of::<Cell>();
        Ok(Self {
            atmosphere: None,
            chunks,
            full: lod,
            skyline: (1.0, f64::NEG_INFINITY),
            cells: Buffer::new(commands.gpu(), "terrain", bytes, Memory::Device)?,
        })
    }

    /// Holds every particle and trail, in design pixels.
    pub fn bounds(&self, view: &GalleryView) -> Rect {
        Rect { min: Vec2::Y * self.skyline.0.max(0.0) * DESIGN_HEIGHT, max: design_size(view.frame) }
    }

    pub fn shutter_seconds(&self) -> f32 {
        self.atmosphere.as_ref().map_or(0.0, |atmosphere| atmosphere.shutter_seconds)
    }

    pub fn capacity(&self) -> usize {
        self.full.capacity()
    }

    pub fn set_exposure(&mut self, exposure: f32) {
        (self.full.exposure, self.chunks.lod.exposure) = (exposure, exposure);
    }

    /// The finest particles and the furthest ground go first, and both fade as they do.
    pub fn set_quality(&mut self, quality: Quality) {
        let per_cell = (self.full.per_cell as f32 * quality.density()).ceil() as u32;
        self.chunks.lod = TerrainLod { reach: self.full.reach * quality.reach(), per_cell, ..self.full };
    }

    /// Culls the chunks, and fills those that are new. With `fills_sky`, other particles may lie above the skyline.
    pub fn prepare(&mut self, commands: &mut Commands, view: &GalleryView, fills_sky: bool) -> Result<()> {
        self.chunks.cull(view);
        self.atmosphere.iter_mut().for_each(|atmosphere| atmosphere.lights.follow(view));
        let skyline = if fills_sky { 0.0 } else { self.chunks.skyline.max(0.0) };
        // In steps, so that it comes down only after the camera has stayed below it for a while.
        let (skyline, (highest, reached)) = ((skyline * SKYLINE_STEPS).floor() / SKYLINE_STEPS, self.skyline);
        if skyline <= highest || view.time - reached > Afterimage(AFTERIMAGE).longest_seconds() {
            self.skyline = (skyline, view.time);
        }
        let Self { chunks, cells, .. } = self;
        commands.pass(c"terrain fill", |commands| {
            let noise = commands.uniform(&Noise { layers: bytemuck::cast(LAYERS) })?;
            // Done even when empty, so that the uniforms after it keep their places, and so their descriptor sets.
            let lists = chunks.fills.chunks(LIST_LENGTH as usize).chain(chunks.fills.is_empty().then_some(&[][..]));
            for fills in lists {
                let mut list = ChunkFills::zeroed();
                list.entries[..fills.len()].copy_from_slice(fills);
                let binds = [Bind::Storage(cells), noise, commands.uniform(&list)?];
                commands.dispatch(&shaders::TERRAIN_FILL_COMP, 0, &binds, &chunks.lod.land, fills.len() as u32)?;
            }
            Ok(())
        })?;
        chunks.fills.clear();
        Ok(())
    }

    pub fn simulate(&self, sink: &mut SpriteSink, view: &GalleryView, look: &Look) -> Result<()> {
        let (lod, atmosphere) = (&self.chunks.lod, self.atmosphere.as_ref());
        let (earlier, since_earlier) = view.earlier.unwrap_or((view.eye_relative_to_clip, 1.0));
        let ground = sink.commands.uniform(&TerrainUniforms {
            particles_to_clip: view.eye_relative_to_clip.to_cols_array(),
            earlier_to_clip: earlier.to_cols_array(),
            ramp: look.ramp.map(|stop| stop.extend(1.0).into()),
            node_colour: look.node.extend(1.0).into(),
            eye_on_map: atmosphere.map_or(Vec2::ZERO, |it| it.lights.eye_on_map),
            light_reach: atmosphere.map_or(1.0, |it| it.lights.reach),
            shutter: self.shutter_seconds() / since_earlier,
            fog_density: FOG_DENSITY * view.fog,
            focus: view.eye.distance(view.target) as f32,
            target_height: (view.target.y - view.eye.y) as f32,
            defocus: atmosphere.map_or(0.0, |it| it.defocus * view.zoom.smoothstep(0.0, 0.85).max(0.25)),
            least_blur: VEILED_BLUR * view.veil,
            brightness: (1.0 - view.darkness) * 1.0.lerp(VEILED_LIGHT, view.veil),
            rise_phase: (view.shimmer_time() * RISES_PER_SECOND).fract() as f32,
            hints_from: view.hints_from.unwrap_or(0.0),
            hint_seeds: view.hints_from.map_or(0, |_| (65536.0 / CELLS_PER_HINT) as u32),
            most_details: self.chunks.per_cell as f32,
            eye_relative_to_clip: view.eye_relative_to_clip.to_cols_array(),
            half_frame: design_size(view.frame) / 2.0,
            focal: view.focal_px * DESIGN_HEIGHT / view.frame.y as f32,
            eye_height: view.eye.y as f32,
            twinkle_phase: (view.shimmer_time() * TWINKLES_PER_SECOND).fract() as f32,
            integrity: view.integrity,
            reach: lod.reach,
            particle_scale: lod.particle_scale,
            exposure: lod.exposure * atmosphere.map_or(1.0, |_| lod.detail_gain()),
            detail_reach: lod.detail_reach(),
            detail_size: lod.detail_size(),
            stand_in_reach: lod.stand_in_reach(),
        })?;
        let (variant, [map, lights]) = match atmosphere {
            Some(Atmosphere { lights, .. }) => {
                (layout::SCENIC, [sink.commands.uniform(&*lights.map)?, sink.commands.uniform(&*lights.lights)?])
            }
            None => (0, [ground; 2]),
        };
        for (runs, length) in self.chunks.instances.iter().zip(RUN_LENGTHS) {
            for instances in runs.chunks(LIST_LENGTH as usize) {
                let mut list = ChunkInstances::zeroed();
                list.entries[..instances.len()].copy_from_slice(instances);
                let inputs = [Bind::Storage(&self.cells), ground, sink.commands.uniform(&list)?, map, lights];
                sink.run_several(&SIMULATION, variant, &inputs, 0..instances.len() * CHUNK_CELLS as usize, length)?;
            }
        }
        Ok(())
    }
}
