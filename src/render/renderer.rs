//! One frame, pass by pass.

use anyhow::Result;
use glam::{UVec2, Vec2, Vec4};

use super::afterimage::{self, TrailBindings, Trails};
use super::glow::Glow;
use super::raster::Raster;
use super::resources::{DrawnParticles, DummyResources, ParticleLayer, get_or_try_init};
use super::splat::Accumulator;
use super::stats::StatsReadback;
use super::{Drawable, FrameParams, Overlay, RenderPath, compose, tiles};
use crate::core::layout;
use crate::core::math::{PixelRect, Rect};
use crate::gpu::{Bind, Commands, Gpu, Image};

/// The buffers and images of one frame size and path. Each is made when a frame first needs it.
pub struct Renderer {
    path: RenderPath,
    pub(super) layer: ParticleLayer,
    raster: Option<Raster>,
    accumulator: Option<Accumulator>,
    trails: Option<Trails>,
    glow: Option<Glow>,
    trailed: Option<Image>,
    dummies: Option<DummyResources>,
}

impl Renderer {
    /// `particle_scale` is the particles' resolution as a share of the frame's.
    pub fn new(frame: UVec2, particle_scale: f32, path: RenderPath) -> Self {
        let layer = ParticleLayer::new(frame, particle_scale);
        Self { path, layer, raster: None, accumulator: None, trails: None, glow: None, trailed: None, dummies: None }
    }

    /// Whether the compute path's accumulator fits this device.
    pub fn can_splat(gpu: &Gpu, frame: UVec2, particle_scale: f32, params: &FrameParams) -> bool {
        Accumulator::fits(gpu, ParticleLayer::new(frame, particle_scale), params)
    }

    pub fn path(&self) -> RenderPath {
        self.path
    }

    /// Whether it draws frames as one made with these arguments would.
    pub fn matches(&self, frame: UVec2, particle_scale: f32, path: RenderPath) -> bool {
        self.path == path && self.layer.size == ParticleLayer::new(frame, particle_scale).size
    }

    pub fn collect_stats(&self, commands: &mut Commands, drawable: &dyn Drawable) -> Result<StatsReadback> {
        let mask =
            self.raster.as_ref().map(|it| &it.instances.mask).or(self.accumulator.as_ref().map(|it| &it.carries));
        StatsReadback::new(commands, self.layer, drawable, mask)
    }

    /// Makes the next frame start without trails.
    pub fn forget_trails(&mut self) {
        self.trails.iter_mut().for_each(Trails::forget);
    }

    /// Compiles every pipeline that a drawable's frames may need, so that none of them has to wait.
    pub fn warm_up(
        &mut self,
        commands: &mut Commands,
        drawable: &dyn Drawable,
        params: &FrameParams,
        output: &Image,
    ) -> Result<()> {
        let params = FrameParams { bounds: Rect { min: Vec2::ZERO, max: Vec2::ONE }, ..*params };
        let transitions = [
            Overlay::Crumble { covered: 0.0 },
            Overlay::Flat { area: PixelRect::covering(output.size), colour: Vec4::W },
        ];
        let other = drawable.may_streak().then_some(FrameParams { streaked: !params.streaked, ..params });
        for params in other.iter().chain([&params]) {
            commands.dry_run(|commands| self.draw(commands, drawable, params, 0.0, Some((output, &transitions))))?;
        }
        self.forget_trails();
        Ok(())
    }

    /// Draws one frame, `elapsed` seconds after the last. Without an `output`, it only leaves its trails.
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        drawable: &dyn Drawable,
        params: &FrameParams,
        elapsed: f64,
        output: Option<(&Image, &[Overlay])>,
    ) -> Result<()> {
        let (gpu, layer) = (&commands.gpu().clone(), self.layer);
        let dummies = &*get_or_try_init(&mut self.dummies, || DummyResources::new(commands))?;
        let mut params = *params;
        let mut trails = TrailBindings::none(dummies);
        let old_raster = self.raster.take_if(|raster| raster.instances.capacity() < drawable.capacity());
        let old_accumulator = self.accumulator.take_if(|accumulator| !accumulator.suits(&params));
        // Where the trails are is known only to the tile mask, which goes with those.
        self.trails.iter_mut().filter(|_| old_raster.is_some() || old_accumulator.is_some()).for_each(Trails::forget);
        self.trails.take_if(|trails| !params.trailed || !trails.suits(&params));
        if params.trailed {
            trails = get_or_try_init(&mut self.trails, || Trails::new(gpu, layer, &params))?.begin(
                commands,
                &mut params,
                elapsed,
            );
        }
        let params = &params;
        let mut particles = match self.path {
            RenderPath::Raster => {
                get_or_try_init(&mut self.raster, || Raster::new(commands, layer, drawable.capacity()))?.draw(
                    commands,
                    drawable,
                    params,
                    &dummies.image,
                )?
            }
            RenderPath::Compute => {
                get_or_try_init(&mut self.accumulator, || Accumulator::new(commands, layer, params))?
                    .draw(commands, drawable, params)?
            }
        };
        let mut glow = None;
        self.glow.take_if(|glow| !glow.suits(params));
        if params.glow > 0.0 && output.is_some() {
            glow = Some(
                get_or_try_init(&mut self.glow, || Glow::new(gpu, layer, params))?
                    .draw(commands, particles, drawable, params)?,
            );
        }
        if tiles::is_masked(params) {
            tiles::classify(
                commands,
                Bind::Sparse(particles.mask),
                glow,
                &dummies.image,
                layer.size,
                params,
                params.afterimage.decay(elapsed),
            )?;
        }
        // Composing updates the trails on its way, unless its pixels are not the layer's.
        if output.is_none_or(|(output, _)| output.size != layer.size) {
            let image = get_or_try_init(&mut self.trailed, || layer.image(gpu, "trailed particles"))?;
            let image = afterimage::draw(commands, particles, trails, image, layer, params)?.unwrap_or(&dummies.image);
            particles = DrawnParticles::in_image(
                image,
                particles.mask,
                layout::COLOURED | particles.variant & layout::MASKED,
                particles.resolve,
            );
            trails = TrailBindings::none(dummies);
        }
        let Some((output, overlays)) = output else { return Ok(()) };
        let tiles = compose::tiles(commands, output.size, layer, params)?;
        commands.pass(c"compose", |commands| {
            commands.render(output, params.backdrop.colour, |pass| {
                compose::draw(pass, particles, trails, layer, glow.unwrap_or(&dummies.image), params, tiles)?;
                drawable.draw_solids(pass)?;
                overlays.iter().try_for_each(|overlay| overlay.draw(pass))
            })
        })
    }
}
