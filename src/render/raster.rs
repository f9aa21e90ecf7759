//! The raster path: the simulation packs instances, and the hardware blends a triangle for each.

use std::rc::Rc;

use anyhow::Result;
use glam::Vec4;

use super::simulation::{SEGMENT, Sink, Target};
use super::{Grains, Layer, Subject, resolve, sprite_variant};
use crate::gpu::{Bind, Blend, Buffer, Commands, Gpu, Image, Memory, Program, shaders};
use crate::layout::{self, Instance, Region};
use crate::look::{Blending, Look};

pub struct Raster {
    layer: Layer,
    instances: Vec<Buffer>,
    image: Image,
}

impl Raster {
    pub fn new(gpu: &Rc<Gpu>, layer: Layer, capacity: usize) -> Result<Self> {
        let segment_bytes =
            (0..capacity).step_by(SEGMENT).map(|first| SEGMENT.min(capacity - first) * size_of::<Instance>());
        let instances = segment_bytes.map(|bytes| Buffer::new(gpu, "instances", bytes, Memory::Device));
        Ok(Self { layer, instances: instances.collect::<Result<_>>()?, image: layer.image(gpu, "grains")? })
    }

    pub fn capacity(&self) -> usize {
        self.instances.iter().map(|buffer| buffer.size() / size_of::<Instance>()).sum()
    }

    pub fn draw(&self, commands: &mut Commands, subject: &dyn Subject, look: &Look) -> Result<Grains<'_>> {
        let (touched, variant) = (self.layer.touched(look), sprite_variant(commands.gpu(), look));
        let region = Region { corner: touched.min, size: touched.size().as_ivec2() };
        let count = commands.pass(c"simulate", |commands| {
            let target = Target::Instances(&self.instances);
            let mut sink = Sink { commands, target, region, scale: self.layer.scale, variant, simulated: 0 };
            subject.simulate(&mut sink)?;
            Ok(sink.simulated)
        })?;
        let blend = if look.blending == Blending::Add { Blend::Add } else { Blend::Over };
        let program = Program { vertex: &shaders::SPRITE_VERT, fragment: &shaders::SPRITE_FRAG, variant, blend };
        let pixel_to_clip = 2.0 / self.layer.size.as_vec2();
        commands.pass(c"raster", |commands| {
            commands.render(&self.image, Vec4::ZERO, |pass| {
                (0..count).step_by(SEGMENT).zip(&self.instances).try_for_each(|(first, buffer)| {
                    pass.draw(
                        &program,
                        &[Bind::Storage(buffer)],
                        &pixel_to_clip,
                        touched,
                        SEGMENT.min(count - first) as u32,
                    )
                })
            })
        })?;
        Ok(Grains::in_image(&self.image, variant & !layout::STREAKED, resolve(region, look)))
    }
}
