//! Single passes and hand-made scenes, with validation on.

mod gallery;
mod particles;
mod simulation;
mod tiles;

use super::resources::sprite_variant;
use crate::gpu::Commands;
use crate::gpu::Format;
use crate::gpu::Image;
use crate::gpu::ImageUse;
use anyhow::Result;
use glam::UVec2;
use glam::{Vec2, Vec4};
use half::f16;

use super::*;
use crate::core::layout::{Instance, KEEPS_CULLED};
use crate::core::math::Rect;
use crate::engine::tests::Frame;
use crate::gpu::tests::{ValidationGuard, validated};
use crate::gpu::{Buffer, Memory, Queue};

const FULL_HD: UVec2 = UVec2::new(1920, 1080);

struct Harness {
    queue: Queue,
    _validation: ValidationGuard,
}

/// An instance, unpacked.
#[derive(Clone, Copy, Debug)]
struct Sprite {
    centre: Vec2,
    diameter: f32,
    alpha: f32,
    /// From the centre to one end of its motion blur.
    streak: Vec2,
}

impl Harness {
    fn new(baseline: bool) -> Self {
        let (gpu, _validation) = validated(baseline);
        Self { queue: Queue::new(&gpu).unwrap(), _validation }
    }

    fn run<T>(&mut self, record: impl FnOnce(&mut Commands) -> Result<T>) -> T {
        let (value, submission) = self.queue.submit(record).unwrap();
        self.queue.wait(submission).unwrap();
        value
    }

    fn read<T: bytemuck::Pod>(&mut self, buffer: &Buffer) -> Vec<T> {
        let readback = Buffer::new(self.queue.gpu(), "readback", buffer.size(), Memory::Readback).unwrap();
        self.run(|commands| {
            commands.copy(buffer, &readback);
            Ok(())
        });
        readback.to_vec()
    }

    /// What the simulation packs for the raster path, in a full HD frame.
    fn sprites(&mut self, drawable: &dyn Drawable) -> Vec<Sprite> {
        let (layer, params) = (resources::ParticleLayer::new(FULL_HD, 1.0), drawable.params());
        let params = FrameParams { bounds: Rect { min: Vec2::ZERO, max: FULL_HD.as_vec2() }, ..params };
        let (instances, count) = self.run(|commands| {
            let instances = raster::Instances::new(commands, layer, drawable.capacity())?;
            commands.zero(&[&instances.segments[0]], instances.segments[0].size());
            let count = instances.fill(commands, layer, drawable, &params, sprite_variant(&params) | KEEPS_CULLED)?;
            Ok((instances.segments, count))
        });
        let halves = |word: u32| Vec2::from_array([word, word >> 16].map(|bits| f16::from_bits(bits as u16).to_f32()));
        let unpack = |instance: &Instance| {
            let [diameter, alpha] = halves(instance.diameter_and_alpha).into();
            let centre = (instance.centre_and_colour >> 12u32).as_vec2() / 64.0 - 4096.0;
            Sprite { centre, diameter, alpha, streak: halves(instance.streak) }
        };
        self.read(&instances[0])[..count].iter().map(unpack).collect()
    }

    /// The next frame, `elapsed` seconds after the last.
    fn draw(&mut self, renderer: &mut Renderer, drawable: &dyn Drawable, elapsed: f64) -> Frame {
        let (gpu, size) = (self.queue.gpu(), renderer.layer.size);
        let image = Image::new(gpu, "frame", size, Format::R8G8B8A8_UNORM, ImageUse::Output).unwrap();
        let readback = Buffer::new(gpu, "readback", size.element_product() as usize * 4, Memory::Readback).unwrap();
        self.run(|commands| {
            renderer.draw(commands, drawable, &drawable.params(), elapsed, Some((&image, &[])))?;
            commands.read_image(&image, &readback);
            Ok(())
        });
        Frame::new(size, &readback.to_vec())
    }
}
