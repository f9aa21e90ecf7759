//! Draws a scene's frame. [`Renderer::draw`] is the whole journey, and each pass has its own file.

mod afterimage;
mod census;
mod compose;
mod gallery;
mod glow;
mod nodes;
pub mod params;
mod patch;
mod photos;
mod raster;
mod sheet;
mod simulation;
mod splat;
mod stirred;
mod terrain;
#[cfg(test)]
mod tests;
pub mod title;
mod turn;

use std::rc::Rc;

use anyhow::Result;
use glam::{UVec2, Vec3};

use self::afterimage::{TrailBindings, Trails};
pub use self::census::ParticleStats;
pub use self::gallery::GallerySubject;
use self::glow::Glow;
pub use self::patch::Overlay;
pub use self::photos::Photos;
use self::raster::Raster;
pub use self::sheet::UiMesh;
pub use self::simulation::{Simulation, SpriteSink};
use self::splat::Accumulator;
pub use self::terrain::Terrain;
pub use self::turn::RotatePass;
use crate::core::layout::{self, Region, Resolve};
use crate::core::math::{DESIGN_HEIGHT, PixelRect};
use crate::gpu::{Bind, Blend, Buffer, Commands, DrawPass, Format, Gpu, Image, ImageUse, Program, Shader};
use crate::render::params::{Blending, FrameParams, RenderPath};

/// Half floats: in eight bits, faint particles and slow fades round away.
const LAYER_FORMAT: Format = Format::R16G16B16A16_SFLOAT;

/// A scene, as the renderer sees it.
pub trait Drawable {
    fn params(&self) -> FrameParams;

    /// The most particles that one frame simulates.
    fn capacity(&self) -> usize;

    /// Runs the simulation over every particle that may show.
    fn simulate(&self, sink: &mut SpriteSink) -> Result<()>;

    /// Draws what stays sharp, over the particles.
    fn draw_solids(&self, pass: &DrawPass) -> Result<()>;

    /// Draws the light that solids give off, into the small image that becomes the glow.
    fn draw_radiance(&self, _pass: &DrawPass) -> Result<()> {
        Ok(())
    }
}

/// The buffers and images of one frame size and path. Each is made when a frame first needs it.
pub struct Renderer {
    path: RenderPath,
    layer: ParticleLayer,
    raster: Option<Raster>,
    accumulator: Option<Accumulator>,
    trails: Option<Trails>,
    glow: Option<Glow>,
    trailed: Option<Image>,
    dummies: Option<DummyResources>,
}

/// Bound where a shader has an input that its variant never reads.
struct DummyResources {
    image: Image,
    buffer: Buffer,
}

/// The pixel grid that particles are drawn on, which may be coarser than the frame.
#[derive(Clone, Copy)]
struct ParticleLayer {
    size: UVec2,
    /// Its pixels to a design pixel.
    scale: f32,
}

/// Drawn particles, as the passes that read them bind them.
#[derive(Clone, Copy)]
struct DrawnParticles<'a> {
    binds: [Bind<'a>; 2],
    in_accumulator: bool,
    variant: u32,
    resolve: Resolve,
}

impl Renderer {
    /// `particle_scale` is the particles' resolution as a share of the frame's.
    pub fn new(frame: UVec2, particle_scale: f32, path: RenderPath) -> Self {
        let layer = ParticleLayer::new(frame, particle_scale);
        Self { path, layer, raster: None, accumulator: None, trails: None, glow: None, trailed: None, dummies: None }
    }

    /// Whether the compute path's accumulator fits this device.
    pub fn can_splat(gpu: &Gpu, frame: UVec2, particle_scale: f32, params: &FrameParams) -> bool {
        Accumulator::bytes(ParticleLayer::new(frame, particle_scale).size, params) as u64
            <= gpu.adapter.max_storage_buffer_bytes
    }

    pub fn path(&self) -> RenderPath {
        self.path
    }

    /// Makes the next frame start without trails.
    pub fn forget_trails(&mut self) {
        self.trails.iter_mut().for_each(Trails::forget);
    }

    /// Draws one frame, `elapsed` seconds after the last. Without an `output`, it only leaves its trails.
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        subject: &dyn Drawable,
        params: &FrameParams,
        elapsed: f64,
        output: Option<(&Image, &[Overlay])>,
    ) -> Result<()> {
        let (gpu, layer) = (&commands.gpu().clone(), self.layer);
        let dummies = &*get_or_try_init(&mut self.dummies, || DummyResources::new(commands))?;
        let mut params = *params;
        let mut trail_bindings = TrailBindings::none(dummies);
        if params.trailed {
            trail_bindings = get_or_try_init(&mut self.trails, || Trails::new(gpu, layer, &params))?.begin(
                commands,
                &mut params,
                elapsed,
            );
        }
        let params = &params;
        let mut particles = match self.path {
            RenderPath::Raster => {
                self.raster.take_if(|raster| raster.capacity() < subject.capacity());
                get_or_try_init(&mut self.raster, || Raster::new(gpu, layer, subject.capacity()))?.draw(
                    commands,
                    subject,
                    params,
                    &dummies.image,
                )?
            }
            RenderPath::Compute => {
                self.accumulator.take_if(|accumulator| !accumulator.suits(params));
                get_or_try_init(&mut self.accumulator, || Accumulator::new(gpu, layer, params))?
                    .draw(commands, subject, params)?
            }
        };
        let mut glow = &dummies.image;
        if params.glow > 0.0 && output.is_some() {
            glow = get_or_try_init(&mut self.glow, || Glow::new(gpu, layer))?
                .draw(commands, particles, subject, params)?;
        }
        // Composing updates the trails on its way, unless its pixels are not the layer's.
        if output.is_none_or(|(output, _)| output.size != layer.size) {
            let image = get_or_try_init(&mut self.trailed, || layer.image(gpu, "trailed particles"))?;
            let image = afterimage::draw(commands, particles, trail_bindings, image, layer.touched(params))?
                .unwrap_or(&dummies.image);
            (particles, trail_bindings) =
                (DrawnParticles::in_image(image, layout::COLOURED, particles.resolve), TrailBindings::none(dummies));
        }
        let Some((output, overlays)) = output else { return Ok(()) };
        commands.pass(c"compose", |commands| {
            commands.render(output, params.backdrop.colour, |pass| {
                compose::draw(pass, particles, trail_bindings, layer, glow, params)?;
                subject.draw_solids(pass)?;
                overlays.iter().try_for_each(|patch| patch.draw(pass))
            })
        })
    }
}

impl DummyResources {
    fn new(commands: &Commands) -> Result<Self> {
        let image = commands.texture("blank", UVec2::ONE, LAYER_FORMAT, &[&[0; 8]])?;
        Ok(Self { image, buffer: commands.upload("blank", &[0; 4])? })
    }
}

impl ParticleLayer {
    fn new(frame: UVec2, share: f32) -> Self {
        let height = (frame.y as f32 * share).round().max(1.0);
        let width = (u64::from(frame.x) * height as u64).div_ceil(frame.y.into());
        Self { size: UVec2::new(width as u32, height as u32), scale: height / DESIGN_HEIGHT }
    }

    fn image(self, gpu: &Rc<Gpu>, name: &str) -> Result<Image> {
        Image::new(gpu, name, self.size, LAYER_FORMAT, ImageUse::Layer)
    }

    /// The pixels that a frame's particles and trails may touch.
    fn touched(self, params: &FrameParams) -> PixelRect {
        // The smallest particle still reaches one pixel.
        params.bounds.grown(1.0 / self.scale).pixels(self.scale, self.size)
    }
}

impl<'a> DrawnParticles<'a> {
    fn in_image(image: &'a Image, variant: u32, resolve: Resolve) -> Self {
        let binds = [Bind::Image(image), Bind::Unused];
        Self { binds, in_accumulator: false, variant, resolve }
    }

    /// Picks the variant of a shader that reads them.
    fn reader(&self, of_accumulator: &'static Shader, of_image: &'static Shader, variant: u32) -> Program {
        Program::fullscreen(
            if self.in_accumulator { of_accumulator } else { of_image },
            self.variant | variant,
            Blend::Replace,
        )
    }
}

/// The variant bits that every shader which handles this look's sprites shares.
fn sprite_variant(gpu: &Gpu, params: &FrameParams) -> u32 {
    layout::variant([
        (gpu.adapter.software, layout::ON_CPU),
        (params.tint.is_none(), layout::COLOURED),
        (params.blending == Blending::Add, layout::ADDITIVE),
        (params.streaked, layout::STREAKED),
        (params.is_overdraw, layout::OVERDRAW),
    ])
}

/// Per-pixel buffers hold whole tiles.
fn in_whole_tiles(size: UVec2) -> UVec2 {
    size.map(|side| side.next_multiple_of(1 << layout::TILE_BITS))
}

fn resolve(region: Region, params: &FrameParams) -> Resolve {
    Resolve { region, tint: params.tint.unwrap_or(Vec3::ONE).extend(1.0).into() }
}

fn get_or_try_init<T>(slot: &mut Option<T>, make: impl FnOnce() -> Result<T>) -> Result<&mut T> {
    let value = slot.take().map_or_else(make, Ok)?;
    Ok(slot.insert(value))
}
