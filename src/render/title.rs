//! A title on the GPU: its particles' buffers, and its solid letters.

use anyhow::Result;
use glam::{FloatExt, UVec2, Vec2};
use half::f16;

use super::simulation::SEGMENT;
use super::stirred::InteractionBuffers;
use super::{Drawable, Simulation, SpriteSink};
use crate::core::layout::{self, FURTHEST_STIR, Letters, Motion, Stir, THINNING_RUN};
use crate::core::math::DESIGN_HEIGHT;
use crate::gpu::{Bind, Blend, Buffer, Commands, DrawPass, Format, Image, Program, shaders};
use crate::render::params::FrameParams;
use crate::scene::title::particle_buffer::ParticleBuffer;
use crate::scene::title::{Mask, PointerForces, Title};

static SIMULATION: Simulation = Simulation {
    pack: &shaders::TITLE_COMP_PACK,
    splat: &shaders::TITLE_COMP_SPLAT,
    splat_64: &shaders::TITLE_COMP_SPLAT_64,
};

/// Solid letters are far denser than dust, and at full strength their glow would blur them.
const LETTER_RADIANCE: f32 = 0.55;

/// Stirred particles are drawn home over this long before their act ends.
const HOMING_SECONDS: f32 = 0.4;

pub struct TitleSubject {
    /// Seconds since the title began.
    pub seconds: f64,
    pub title: Title,
    /// The share of its particles that is drawn.
    pub density: f32,
    /// There where hands may stir it.
    pub stirring: Option<PointerForces>,
    stirred: Option<InteractionBuffers>,
    frame: UVec2,
    /// For each act.
    segments: Vec<Vec<Segment>>,
    masks: Vec<Image>,
    flow: Image,
}

struct Segment {
    particles: Buffer,
    morph_targets: Option<Buffer>,
}

impl TitleSubject {
    pub fn new(commands: &Commands, mut title: Title, frame: UVec2) -> Result<Self> {
        let texture = |name, size, format, bytes: &[u8]| commands.texture(name, size, format, &[bytes]);
        let masks = title.masks.iter_mut().map(|mask| {
            texture("letters", mask.size, Format::R32G32_UINT, bytemuck::cast_slice(&std::mem::take(&mut mask.texels)))
        });
        let masks = masks.collect::<Result<_>>()?;
        let flow: Vec<_> = title.flow.iter().map(|vector| vector.to_array().map(f16::from_f32)).collect();
        let flow = texture(
            "flow",
            UVec2::splat(flow.len().isqrt() as u32),
            Format::R16G16_SFLOAT,
            bytemuck::cast_slice(&flow),
        )?;
        let segments = title.clips.iter_mut().map(|clip| upload(commands, &mut clip.cloud)).collect::<Result<_>>()?;
        Ok(Self { seconds: 0.0, title, density: 1.0, stirring: None, stirred: None, frame, segments, masks, flow })
    }

    /// Sends the device what hands have done since the last frame, and frees what that took once all is at rest.
    pub fn prepare(&mut self, commands: &Commands) -> Result<()> {
        let (Some(stirring), earlier) = (&mut self.stirring, self.stirred.take()) else { return Ok(()) };
        let clock = self.title.clock(self.seconds);
        let Some((stir, clip)) = stirring.take_ticks().zip(self.title.clip_at(clock)) else { return Ok(()) };
        if earlier.as_ref().is_some_and(|earlier| earlier.clip != clip) {
            stirring.mend();
        }
        let segments = self.segments[clip].iter().map(|segment| (&segment.particles, segment.morph_targets.as_ref()));
        let stirred = earlier
            .filter(|earlier| earlier.clip == clip)
            .map_or_else(|| InteractionBuffers::new(commands, clip, segments, stirring), Ok)?;
        commands.write_image(&stirred.dissolve_mask, 0, &[&stirring.dissolve_mask()])?;
        let left =
            self.title.clips.get(clip + 1).map_or(f32::MAX, |next| (next.start - clock) / self.title.pace as f32);
        self.stirred =
            Some(InteractionBuffers { stir: Stir { hold: left.smoothstep(0.0, HOMING_SECONDS), ..stir }, ..stirred });
        Ok(())
    }

    /// The variant bit for stirring, and the looseness or a stand-in that is never read.
    fn dissolve_mask(&self) -> (u32, Bind<'_>) {
        self.stirred
            .as_ref()
            .map_or((0, Bind::Image(&self.flow)), |stirred| (layout::STIRRED, Bind::Image(&stirred.dissolve_mask)))
    }

    fn draw_letters(&self, pass: &DrawPass, opacity: f32) -> Result<()> {
        let (title, target) = (&self.title, pass.frame.size());
        let (variant, dissolve_mask) = self.dissolve_mask();
        let (extent, hold) = self.stirred.as_ref().map_or((Vec2::ONE, 0.0), |it| (it.stir.extent, it.stir.hold));
        let program = Program::fullscreen(&shaders::LETTERS_FRAG, variant, Blend::Over);
        let time = title.clock(self.seconds);
        for (mask, image) in title.masks.iter().zip(&self.masks).filter(|(mask, _)| mask.shown.contains(&time)) {
            let push = Letters {
                scorch: title.scorch.into(),
                contrast_tint: if target == self.frame {
                    self.params().backdrop.contrast_tint.into()
                } else {
                    [0.0; 4]
                },
                corner: mask.corner.as_vec2(),
                pixel_to_frame: self.frame.as_vec2() / target.as_vec2(),
                time,
                title_length: title.length,
                fade: Mask::FADE,
                opacity,
                frame_to_dissolve_mask: DESIGN_HEIGHT / self.frame.y as f32 / extent,
                hold,
                unused: 0.0,
            };
            let within = mask.bounds.pixels(target.y as f32 / DESIGN_HEIGHT, target);
            pass.draw(&program, &[Bind::Texels(image), dissolve_mask], &push, within, 1)?;
        }
        Ok(())
    }
}

impl Drawable for TitleSubject {
    fn params(&self) -> FrameParams {
        let params = self.title.params(self.seconds);
        let widest = self.title.clips.iter().map(|clip| clip.cloud.motion.widest_particle()).fold(0.0, f32::max);
        let bounds = if self.stirred.is_some() {
            params.bounds.union(params.solid_bounds).grown(FURTHEST_STIR + widest + layout::LONGEST_STREAK)
        } else {
            params.bounds
        };
        FrameParams { bounds: bounds.grown(widest / 2.0 * (self.density.powf(-0.5) - 1.0)), ..params }
    }

    fn capacity(&self) -> usize {
        self.title.clips.iter().map(|clip| clip.cloud.len()).max().unwrap_or(0)
    }

    fn simulate(&self, sink: &mut SpriteSink) -> Result<()> {
        let clock = self.title.clock(self.seconds);
        let Some(index) = self.title.clip_at(clock) else { return Ok(()) };
        let clip = &self.title.clips[index];
        let (time, cloud) = (clip.time(clock), &clip.cloud);
        let shown = if self.stirred.is_some() { 0..cloud.len() } else { cloud.shown_at(time) };
        let (kept, run) = (self.density * THINNING_RUN as f32, THINNING_RUN as usize);
        let motion = sink.commands.uniform(&Motion { time, kept, ..cloud.motion })?;
        let stir = self.stirred.as_ref().map_or(Ok(motion), |stirred| sink.commands.uniform(&stirred.stir))?;
        let (stirring, dissolve_mask) = self.dissolve_mask();
        let variant = cloud.variant | stirring | layout::variant([(self.density < 1.0, layout::THINNED)]);
        for (first, Segment { particles, morph_targets }) in (0..).step_by(SEGMENT).zip(&self.segments[index]) {
            let extras =
                self.stirred.as_ref().map(|stirred| &stirred.extras[first / SEGMENT]).or(morph_targets.as_ref());
            let inputs = [
                Bind::Storage(particles),
                Bind::Storage(extras.unwrap_or(particles)),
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
        self.draw_letters(pass, 1.0)
    }

    fn draw_radiance(&self, pass: &DrawPass) -> Result<()> {
        self.draw_letters(pass, LETTER_RADIANCE)
    }
}

/// Moves a cloud's particles to the device.
fn upload(commands: &Commands, cloud: &mut ParticleBuffer) -> Result<Vec<Segment>> {
    let (particles, morph_targets) = (std::mem::take(&mut cloud.particles), std::mem::take(&mut cloud.morph_targets));
    let mut morph_targets = morph_targets.chunks(SEGMENT);
    let segment = |particles| {
        Ok(Segment {
            particles: commands.upload("particles", bytemuck::cast_slice(particles))?,
            morph_targets: morph_targets
                .next()
                .map(|morph_targets| commands.upload("landings", bytemuck::cast_slice(morph_targets)))
                .transpose()?,
        })
    };
    particles.chunks(SEGMENT).map(segment).collect()
}
