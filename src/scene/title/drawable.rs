//! A title on the GPU: its particles' buffers, and its solid letters.

use anyhow::Result;
use glam::{FloatExt, UVec2, Vec2, Vec4};
use half::f16;

use super::animation::Animation;
use super::interaction_buffers::InteractionBuffers;
use super::mask::Mask;
use super::particle_buffer::ParticleBuffer;
use super::pointer_forces::PointerForces;
use crate::core::layout::{self, FURTHEST_STIR, Letters, Motion, Stir, THINNING_RUN};
use crate::core::math::DESIGN_HEIGHT;
use crate::core::quality::Quality;
use crate::gpu::{Bind, Blend, Buffer, Commands, DrawPass, Format, Image, Program, shaders};
use crate::render::{Drawable, FrameParams, SEGMENT, Simulation, SpriteSink};
use crate::scene::Scene;

static SIMULATION: Simulation = Simulation {
    pack: &shaders::TITLE_COMP_PACK,
    splat: &shaders::TITLE_COMP_SPLAT,
    splat_64: &shaders::TITLE_COMP_SPLAT_64,
};

/// Solid letters are far denser than dust, and at full strength their glow would blur them.
const LETTER_RADIANCE: f32 = 0.55;

/// Stirred particles are returned to their places over this long before their clip ends.
const HOMING_SECONDS: f32 = 0.4;

pub struct TitleDrawable {
    /// Seconds since the title began.
    pub seconds: f64,
    pub animation: Animation,
    /// The share of its particles that is drawn.
    pub density: f32,
    /// Present only where it may be stirred.
    pub forces: Option<PointerForces>,
    interaction: Option<InteractionBuffers>,
    frame: UVec2,
    /// For each clip.
    segments: Vec<Vec<Segment>>,
    masks: Vec<Image>,
    flow: Image,
    /// This frame's copy of the title's colours, for the letters.
    paint: Bind<'static>,
}

struct Segment {
    particles: Buffer,
    morph_targets: Option<Buffer>,
}

impl TitleDrawable {
    pub fn new(commands: &Commands, mut animation: Animation, frame: UVec2) -> Result<Self> {
        let texture = |name, size, format, bytes: &[u8]| commands.texture(name, size, format, &[bytes]);
        let masks = animation.masks.iter_mut().map(|mask| {
            texture("letters", mask.size, Format::R32G32_UINT, bytemuck::cast_slice(&std::mem::take(&mut mask.texels)))
        });
        let masks = masks.collect::<Result<_>>()?;
        let flow: Vec<_> = animation.flow.iter().map(|vector| vector.to_array().map(f16::from_f32)).collect();
        let flow = texture(
            "flow",
            UVec2::splat(flow.len().isqrt() as u32),
            Format::R16G16_SFLOAT,
            bytemuck::cast_slice(&flow),
        )?;
        let segments =
            animation.clips.iter_mut().map(|clip| upload(commands, &mut clip.buffer)).collect::<Result<_>>()?;
        Ok(Self {
            seconds: 0.0,
            animation,
            density: 1.0,
            forces: None,
            interaction: None,
            frame,
            segments,
            masks,
            flow,
            paint: Bind::Unused,
        })
    }

    /// Sends the device what pointers have done since the last frame, and frees what that took once all is at rest.
    fn prepare_interaction(&mut self, commands: &Commands) -> Result<()> {
        let (Some(forces), earlier) = (&mut self.forces, self.interaction.take()) else { return Ok(()) };
        let clock = self.animation.clock(self.seconds);
        let Some((stir, clip)) = forces.take_ticks().zip(self.animation.clip_at(clock)) else { return Ok(()) };
        if earlier.as_ref().is_some_and(|earlier| earlier.clip != clip) {
            forces.reset();
        }
        let segments = self.segments[clip].iter().map(|segment| (&segment.particles, segment.morph_targets.as_ref()));
        let interaction = earlier
            .filter(|earlier| earlier.clip == clip)
            .map_or_else(|| InteractionBuffers::new(commands, clip, segments, forces), Ok)?;
        commands.write_image(&interaction.dissolve_mask, 0, &[&forces.dissolve_mask()])?;
        let left = self
            .animation
            .clips
            .get(clip + 1)
            .map_or(f32::MAX, |next| (next.start - clock) / self.animation.pace as f32);
        self.interaction = Some(InteractionBuffers {
            stir: Stir { hold: left.smoothstep(0.0, HOMING_SECONDS), ..stir },
            ..interaction
        });
        Ok(())
    }

    /// The variant bit for forces, and the dissolve mask or a placeholder that is never read.
    fn dissolve_mask(&self) -> (u32, Bind<'_>) {
        self.interaction.as_ref().map_or((0, Bind::Image(&self.flow)), |interaction| {
            (layout::STIRRED, Bind::Image(&interaction.dissolve_mask))
        })
    }

    /// The bits for stirring that its frames may have.
    fn stir_variants(&self) -> impl Iterator<Item = u32> {
        std::iter::once(0).chain(self.forces.is_some().then_some(layout::STIRRED))
    }

    fn compile_simulations(&self, sink: &mut SpriteSink) -> Result<()> {
        let Some(Segment { particles, .. }) = self.segments.iter().flatten().next() else { return Ok(()) };
        let (buffer, image) = (Bind::Storage(particles), Bind::Image(&self.flow));
        let inputs = [buffer, buffer, self.paint, image, self.paint, image];
        let variants =
            self.animation.clips.iter().flat_map(|clip| self.stir_variants().map(|bit| clip.buffer.variant | bit));
        variants.into_iter().try_for_each(|variant| sink.run(&SIMULATION, variant, &inputs, 0..1))
    }

    /// `recolour` is a colour, and how far the letters are moved towards it.
    fn draw_letters(&self, pass: &DrawPass, opacity: f32, recolour: Vec4) -> Result<()> {
        let (animation, target) = (&self.animation, pass.frame.size());
        let (variant, dissolve_mask) = self.dissolve_mask();
        let (extent, hold) = self.interaction.as_ref().map_or((Vec2::ONE, 0.0), |it| (it.stir.extent, it.stir.hold));
        let gradient = layout::variant([(animation.paint.is_gradient(), layout::GRADIENT)]);
        let program = |stirred| Program::fullscreen(&shaders::LETTERS_FRAG, stirred | gradient, Blend::Over);
        if pass.is_dry_run() {
            let binds = [dissolve_mask, dissolve_mask, self.paint];
            return self
                .stir_variants()
                .try_for_each(|stirred| pass.draw(&program(stirred), &binds, &(), pass.frame, 1));
        }
        let time = animation.clock(self.seconds);
        for (mask, image) in animation.masks.iter().zip(&self.masks).filter(|(mask, _)| mask.is_shown_at(time)) {
            let push = Letters {
                scorch: animation.scorch.into(),
                contrast_tint: recolour.into(),
                corner: mask.corner.as_vec2(),
                pixel_to_frame: self.frame.as_vec2() / target.as_vec2(),
                time,
                forms: mask.forms,
                crumbles: mask.crumbles,
                fade: Mask::FADE,
                opacity,
                frame_to_dissolve_mask: DESIGN_HEIGHT / self.frame.y as f32 / extent,
                hold,
            };
            let within = mask.bounds.pixels(target.y as f32 / DESIGN_HEIGHT, target);
            pass.draw(&program(variant), &[Bind::Texels(image), dissolve_mask, self.paint], &push, within, 1)?;
        }
        Ok(())
    }
}

/// By itself it plays with no settings or input, as the dust workload does.
impl Scene for TitleDrawable {
    fn advance(&mut self, seconds: f64) {
        self.seconds = seconds;
    }

    fn prepare(&mut self, commands: &mut Commands) -> Result<&dyn Drawable> {
        self.paint = commands.uniform(&self.animation.paint)?;
        self.prepare_interaction(commands).map(|()| &*self as _)
    }

    fn is_unchanged_since(&self, seconds: f64) -> bool {
        self.interaction.is_none() && self.animation.is_still_during(seconds, self.seconds)
    }

    fn set_quality(&mut self, quality: Quality) {
        self.density = quality.density();
    }
}

impl Drawable for TitleDrawable {
    fn params(&self) -> FrameParams {
        let params = self.animation.params(self.seconds);
        let widest = self.animation.clips.iter().map(|clip| clip.buffer.motion.widest_particle()).fold(0.0, f32::max);
        let bounds = if self.interaction.is_some() {
            params.bounds.union(params.solid_bounds).grown(FURTHEST_STIR + widest + layout::LONGEST_STREAK)
        } else {
            params.bounds
        };
        FrameParams { bounds: bounds.grown(widest / 2.0 * (self.density.powf(-0.5) - 1.0)), ..params }
    }

    fn capacity(&self) -> usize {
        self.animation.clips.iter().map(|clip| clip.buffer.len()).max().unwrap_or(0)
    }

    fn simulate(&self, sink: &mut SpriteSink) -> Result<()> {
        if sink.commands.is_dry_run() {
            return self.compile_simulations(sink);
        }
        let clock = self.animation.clock(self.seconds);
        let Some(index) = self.animation.clip_at(clock) else { return Ok(()) };
        let clip = &self.animation.clips[index];
        let (time, buffer) = (clip.time(clock), &clip.buffer);
        let shown = if self.interaction.is_some() { 0..buffer.len() } else { buffer.shown_at(time) };
        let (kept, run) = (self.density * THINNING_RUN as f32, THINNING_RUN as usize);
        let motion = sink.commands.uniform(&Motion { time, kept, ..buffer.motion })?;
        let stir =
            self.interaction.as_ref().map_or(Ok(motion), |interaction| sink.commands.uniform(&interaction.stir))?;
        let (forces, dissolve_mask) = self.dissolve_mask();
        let variant = buffer.variant | forces | layout::variant([(self.density < 1.0, layout::THINNED)]);
        for (first, Segment { particles, morph_targets }) in (0..).step_by(SEGMENT).zip(&self.segments[index]) {
            let extras = self
                .interaction
                .as_ref()
                .map(|interaction| &interaction.extras[first / SEGMENT])
                .or(morph_targets.as_ref());
            let inputs = [
                Bind::Storage(particles),
                extras.map_or(Bind::Sparse(particles), Bind::Storage),
                motion,
                Bind::Tiled(&self.flow),
                stir,
                dissolve_mask,
            ];
            let [start, end] = [shown.start, shown.end].map(|index| index.saturating_sub(first).min(SEGMENT));
            let drawn = kept.ceil() as usize;
            let thinned = start / run * drawn..(end.div_ceil(run) * drawn).min(end);
            sink.run(
                &SIMULATION,
                variant,
                &inputs,
                if self.density < 1.0 && start < end { thinned } else { start..end },
            )?;
        }
        Ok(())
    }

    fn draw_solids(&self, pass: &DrawPass) -> Result<()> {
        self.draw_letters(pass, 1.0, self.params().backdrop.contrast_tint)
    }

    fn draw_radiance(&self, pass: &DrawPass) -> Result<()> {
        self.draw_letters(pass, LETTER_RADIANCE, if self.params().has_mono_glow() { Vec4::ONE } else { Vec4::ZERO })
    }
}

/// Moves a buffer's particles to the device.
fn upload(commands: &Commands, buffer: &mut ParticleBuffer) -> Result<Vec<Segment>> {
    let (particles, morph_targets) = (std::mem::take(&mut buffer.particles), std::mem::take(&mut buffer.morph_targets));
    let mut morph_targets = morph_targets.chunks(SEGMENT);
    let segment = |particles| {
        Ok(Segment {
            particles: commands.upload("particles", bytemuck::cast_slice(particles))?,
            morph_targets: morph_targets
                .next()
                .map(|morph_targets| commands.upload("morph targets", bytemuck::cast_slice(morph_targets)))
                .transpose()?,
        })
    };
    particles.chunks(SEGMENT).map(segment).collect()
}
