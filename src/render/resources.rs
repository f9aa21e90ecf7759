//! What the passes share: the particle layer's grid, the drawn particles, and dummies for unused inputs.

use std::rc::Rc;

use anyhow::Result;
use glam::{UVec2, Vec3};

use super::{Blending, FrameParams};
use crate::core::layout::{self, Region, Resolve};
use crate::core::math::{DESIGN_HEIGHT, PixelRect};
use crate::gpu::{Bind, Blend, Buffer, Commands, Format, Gpu, Image, ImageUse, Program, Shader};

/// Half floats: in eight bits, faint particles and slow fades round away.
pub const LAYER_FORMAT: Format = Format::R16G16B16A16_SFLOAT;

/// Estimated to take a slow phone about half a second.
const FRAGMENTS_PER_SUBMISSION: f32 = 2.5e8;

/// Bound where a shader has an input that its variant never reads.
pub struct DummyResources {
    pub image: Image,
    pub buffer: Buffer,
}

impl DummyResources {
    pub fn new(commands: &Commands) -> Result<Self> {
        let image = commands.texture("blank", UVec2::ONE, LAYER_FORMAT, &[&[0; 8]])?;
        Ok(Self { image, buffer: commands.upload("blank", &[0; 4])? })
    }
}

/// The pixel grid that particles are drawn on, which may be coarser than the frame.
#[derive(Clone, Copy)]
pub struct ParticleLayer {
    pub size: UVec2,
    /// Its pixels to a design pixel.
    pub scale: f32,
}

impl ParticleLayer {
    pub fn new(frame: UVec2, share: f32) -> Self {
        let height = (frame.y as f32 * share).round().max(1.0);
        let width = (u64::from(frame.x) * height as u64).div_ceil(frame.y.into());
        Self { size: UVec2::new(width as u32, height as u32), scale: height / DESIGN_HEIGHT }
    }

    pub fn image(self, gpu: &Rc<Gpu>, name: &str) -> Result<Image> {
        Image::new(gpu, name, self.size, LAYER_FORMAT, ImageUse::RenderTarget)
    }

    /// How many particles are drawn in one submission. It is a power of two.
    pub fn batch_size(self, params: &FrameParams) -> usize {
        let streak = if params.streaked { layout::LONGEST_STREAK / 4.0 } else { 0.0 };
        let side = ((params.particle_diameter + streak) * self.scale + 2.0).min(self.size.max_element() as f32);
        1 << ((FRAGMENTS_PER_SUBMISSION / (side * side)) as usize).max(layout::GROUP_SIZE as usize).ilog2()
    }

    /// The pixels that a frame's particles and trails may touch.
    pub fn touched(self, params: &FrameParams) -> PixelRect {
        // The smallest particle still reaches one pixel.
        params.bounds.grown(1.0 / self.scale).pixels(self.scale, self.size)
    }
}

/// Drawn particles, as the passes that read them bind them.
#[derive(Clone, Copy)]
pub struct DrawnParticles<'a> {
    /// The raster path's image, or the compute path's accumulator.
    pub pixels: Bind<'a>,
    /// What has overflowed the accumulator's cells.
    pub carries: Bind<'a>,
    pub in_accumulator: bool,
    pub variant: u32,
    pub resolve: Resolve,
}

impl<'a> DrawnParticles<'a> {
    pub fn in_image(image: &'a Image, variant: u32, resolve: Resolve) -> Self {
        Self { pixels: Bind::Image(image), carries: Bind::Unused, in_accumulator: false, variant, resolve }
    }

    /// Picks the variant of a shader that reads them.
    pub fn reader(&self, of_accumulator: &'static Shader, of_image: &'static Shader, variant: u32) -> Program {
        Program::fullscreen(
            if self.in_accumulator { of_accumulator } else { of_image },
            self.variant | variant,
            Blend::Replace,
        )
    }
}

/// The variant bits that every shader which handles this look's sprites shares.
pub fn sprite_variant(params: &FrameParams) -> u32 {
    layout::variant([
        (params.tint.is_none(), layout::COLOURED),
        (params.blending == Blending::Add, layout::ADDITIVE),
        (params.streaked, layout::STREAKED),
        (params.is_overdraw, layout::OVERDRAW),
    ])
}

/// Per-pixel buffers hold whole tiles.
pub fn in_whole_tiles(size: UVec2) -> UVec2 {
    size.map(|side| side.next_multiple_of(1 << layout::TILE_BITS))
}

pub fn resolve(region: Region, params: &FrameParams) -> Resolve {
    Resolve { region, tint: params.tint.unwrap_or(Vec3::ONE).extend(1.0).into() }
}

pub fn get_or_try_init<T>(slot: &mut Option<T>, make: impl FnOnce() -> Result<T>) -> Result<&mut T> {
    let value = slot.take().map_or_else(make, Ok)?;
    Ok(slot.insert(value))
}
