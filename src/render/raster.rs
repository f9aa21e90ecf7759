//! The raster path: the simulation packs instances, and the hardware blends a triangle for each.

use std::rc::Rc;

use anyhow::Result;
use glam::Vec4;

use super::Drawable;
use super::resources::{DrawnParticles, ParticleLayer, resolve, sprite_variant};
use super::simulation::{SEGMENT, SpriteSink, Target};
use crate::core::layout::{self, Instance, Region, SpriteBatch};
use crate::core::math::PixelRect;
use crate::gpu::{Bind, Blend, Buffer, Commands, DrawPass, Gpu, Image, Memory, Program, shaders};
use crate::render::{Blending, FrameParams};

/// Older Malis lose the device past 180 MB of varyings in one render pass, and a particle has up to 156 bytes.
const MOST_IN_A_RENDER_PASS: usize = 1 << 20;

pub struct Raster {
    layer: ParticleLayer,
    instances: Instances,
    image: Image,
}

/// Room for a frame's sprites, packed.
pub(super) struct Instances(Vec<Buffer>);

impl Instances {
    pub fn new(gpu: &Rc<Gpu>, capacity: usize) -> Result<Self> {
        let bytes =
            (0..capacity.max(1)).step_by(SEGMENT).map(|first| SEGMENT.min(capacity - first) * size_of::<Instance>());
        bytes.map(|bytes| Buffer::new(gpu, "instances", bytes, Memory::Device)).collect::<Result<_>>().map(Self)
    }

    /// Runs a drawable's simulation, and says how many it filled.
    pub fn fill(
        &self,
        commands: &mut Commands,
        layer: ParticleLayer,
        drawable: &dyn Drawable,
        params: &FrameParams,
    ) -> Result<usize> {
        let (region, variant) = (region(layer.touched(params)), sprite_variant(params));
        let target = Target::Instances(&self.0);
        let mut sink =
            SpriteSink { commands, target, region, scale: layer.scale, variant, batch_size: SEGMENT, simulated: 0 };
        drawable.simulate(&mut sink).map(|()| sink.simulated)
    }

    /// The buffers that hold the first `count`, each with how many.
    pub fn segments(&self, count: usize) -> impl Iterator<Item = (&Buffer, usize)> {
        self.0.iter().zip((0..count).step_by(SEGMENT).map(move |first| SEGMENT.min(count - first)))
    }
}

impl Raster {
    pub fn new(gpu: &Rc<Gpu>, layer: ParticleLayer, capacity: usize) -> Result<Self> {
        Ok(Self { layer, instances: Instances::new(gpu, capacity)?, image: layer.image(gpu, "particles")? })
    }

    pub fn capacity(&self) -> usize {
        self.instances.0.iter().map(|buffer| buffer.size() / size_of::<Instance>()).sum()
    }

    /// With no particles, `blank` stands in for its image, which a tiler would otherwise clear and store for nothing.
    pub fn draw<'a>(
        &'a self,
        commands: &mut Commands,
        drawable: &dyn Drawable,
        params: &FrameParams,
        blank: &'a Image,
    ) -> Result<DrawnParticles<'a>> {
        let (touched, variant) = (self.layer.touched(params), sprite_variant(params));
        let particles_in =
            |image| DrawnParticles::in_image(image, variant & !layout::STREAKED, resolve(region(touched), params));
        if touched.is_empty() {
            return Ok(particles_in(blank));
        }
        let count =
            commands.pass(c"simulate", |commands| self.instances.fill(commands, self.layer, drawable, params))?;
        let blend = if params.blending == Blending::Add { Blend::Add } else { Blend::Over };
        let program = Program { vertex: &shaders::SPRITE_VERT, fragment: &shaders::SPRITE_FRAG, variant, blend };
        let pixel_to_clip = 2.0 / self.layer.size.as_vec2();
        commands.pass(c"raster", |commands| {
            let batch_size = self.layer.batch_size(params).min(MOST_IN_A_RENDER_PASS);
            (0..count.max(1)).step_by(batch_size).try_for_each(|first| {
                let push = SpriteBatch { pixel_to_clip, first: (first % SEGMENT) as u32 };
                let (binds, triangles) =
                    ([Bind::Storage(&self.instances.0[first / SEGMENT])], batch_size.min(count - first));
                let draw = |pass: &DrawPass| pass.draw(&program, &binds, &push, touched, triangles as u32);
                if first == 0 {
                    commands.render(&self.image, Vec4::ZERO, draw)
                } else {
                    commands.split().and_then(|()| commands.render_over(&self.image, draw))
                }
            })
        })?;
        Ok(particles_in(&self.image))
    }
}

fn region(pixels: PixelRect) -> Region {
    Region { corner: pixels.min, size: pixels.size().as_ivec2() }
}
