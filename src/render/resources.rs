//! What the passes share: the particle layer's grid, the drawn particles, and dummies for unused inputs.

use std::rc::Rc;

use anyhow::Result;
use bytemuck::Pod;
use glam::{UVec2, Vec3};

use super::simulation::MOST_SPRITES_PER_THREAD;
use super::tiles::{self, TileDraw};
use super::{Blending, FrameParams};
use crate::core::layout::{self, Region, Resolve};
use crate::core::math::{DESIGN_HEIGHT, PixelRect};
use crate::gpu::{
    Bind, Blend, Buffer, Commands, DrawPass, Format, Gpu, Image, ImageUse, Program, Shader, Topology, shaders,
};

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
    pub const SMALLEST_BATCH: usize = layout::GROUP_SIZE as usize * MOST_SPRITES_PER_THREAD;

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
        1 << ((FRAGMENTS_PER_SUBMISSION / (side * side)) as usize).max(Self::SMALLEST_BATCH).ilog2()
    }

    /// The pixels that a frame's particles and trails may touch.
    pub fn touched(self, params: &FrameParams) -> PixelRect {
        // The smallest particle still reaches one pixel.
        params.bounds.grown(1.0 / self.scale).pixels(self.scale, self.size)
    }
}

/// The three variants of a shader that includes `lib/particles.glsl`.
pub struct ParticleReader {
    pub accumulator: &'static Shader,
    pub accumulator_64: &'static Shader,
    pub image: &'static Shader,
}

/// Drawn particles, as the passes that read them bind them.
#[derive(Clone, Copy)]
pub struct DrawnParticles<'a> {
    /// The raster path's image, or the compute path's accumulator.
    pub pixels: Bind<'a>,
    /// The tile mask, after what has overflowed any accumulator's cells.
    pub mask: &'a Buffer,
    pub in_accumulator: bool,
    pub variant: u32,
    pub resolve: Resolve,
}

impl<'a> DrawnParticles<'a> {
    pub fn in_image(image: &'a Image, mask: &'a Buffer, variant: u32, resolve: Resolve) -> Self {
        Self { pixels: Bind::Image(image), mask, in_accumulator: false, variant, resolve }
    }

    /// Draws tiles with a shader that reads them. `inputs` are bound from 2 on.
    pub fn read_with(
        &self,
        pass: &DrawPass,
        reader: &ParticleReader,
        variant: u32,
        inputs: [Bind; 3],
        push: &impl Pod,
        tiles: TileDraw,
    ) -> Result<()> {
        let fragment = match (self.in_accumulator, self.variant & layout::WIDE_ATOMICS != 0) {
            (false, _) => reader.image,
            (true, false) => reader.accumulator,
            (true, true) => reader.accumulator_64,
        };
        let (masked, topology, count) =
            tiles.points.map_or((0, Topology::Triangles, 1), |count| (layout::MASKED, Topology::Points, count));
        let variant = (self.variant | variant) & !layout::MASKED | masked;
        let program = Program { vertex: &shaders::TILES_VERT, fragment, variant, blend: Blend::Replace, topology };
        let binds = [self.pixels, Bind::Sparse(self.mask), inputs[0], inputs[1], inputs[2], tiles.grid];
        pass.draw(&program, &binds, push, tiles.within, count)
    }
}

/// The variant bits that every shader which handles this look's sprites shares.
pub fn sprite_variant(params: &FrameParams) -> u32 {
    layout::variant([
        (tiles::is_masked(params), layout::MASKED),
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
