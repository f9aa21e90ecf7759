//! A title on the GPU: its grains' buffers, and its solid letters.

use anyhow::Result;
use glam::{FloatExt, UVec2, Vec2};
use half::f16;

use super::simulation::SEGMENT;
use super::stirred::Stirred;
use super::{Simulation, Sink, Subject};
use crate::cloud::Cloud;
use crate::gpu::{Bind, Blend, Buffer, Commands, DrawPass, Format, Image, Program, shaders};
use crate::layout::{self, FURTHEST_STIR, Letters, Motion, Stir, THINNING_RUN};
use crate::look::Look;
use crate::math::DESIGN_HEIGHT;
use crate::title::{Mask, Stirring, Title};

static SIMULATION: Simulation = Simulation {
    pack: &shaders::TITLE_COMP_PACK,
    splat: &shaders::TITLE_COMP_SPLAT,
    splat_64: &shaders::TITLE_COMP_SPLAT_64,
};

/// Solid letters are far denser than dust, and at full strength their glow would blur them.
const LETTER_RADIANCE: f32 = 0.55;

/// Stirred grains are drawn home over this long before their act ends.
const HOMING_SECONDS: f32 = 0.4;

pub struct TitleSubject {
    /// Seconds since the title began.
    pub seconds: f64,
    pub title: Title,
    /// The share of its grains that is drawn.
    pub density: f32,
    /// There where hands may stir it.
    pub stirring: Option<Stirring>,
    stirred: Option<Stirred>,
    frame: UVec2,
    /// For each act.
    segments: Vec<Vec<Segment>>,
    masks: Vec<Image>,
    flow: Image,
}

struct Segment {
    particles: Buffer,
    landings: Option<Buffer>,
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
        let segments = title.acts.iter_mut().map(|act| upload(commands, &mut act.cloud)).collect::<Result<_>>()?;
        Ok(Self { seconds: 0.0, title, density: 1.0, stirring: None, stirred: None, frame, segments, masks, flow })
    }

    /// Sends the device what hands have done since the last frame, and frees what that took once all is at rest.
    pub fn prepare(&mut self, commands: &Commands) -> Result<()> {
        let (Some(stirring), earlier) = (&mut self.stirring, self.stirred.take()) else { return Ok(()) };
        let clock = self.title.clock(self.seconds);
        let Some((stir, act)) = stirring.take_ticks().zip(self.title.act_at(clock)) else { return Ok(()) };
        if earlier.as_ref().is_some_and(|earlier| earlier.act != act) {
            stirring.mend();
        }
        let segments = self.segments[act].iter().map(|segment| (&segment.particles, segment.landings.as_ref()));
        let stirred = earlier
            .filter(|earlier| earlier.act == act)
            .map_or_else(|| Stirred::new(commands, act, segments, stirring), Ok)?;
        commands.write_image(&stirred.looseness, 0, &[&stirring.looseness()])?;
        let left = self.title.acts.get(act + 1).map_or(f32::MAX, |next| (next.start - clock) / self.title.pace as f32);
        self.stirred = Some(Stirred { stir: Stir { hold: left.smoothstep(0.0, HOMING_SECONDS), ..stir }, ..stirred });
        Ok(())
    }

    /// The variant bit for stirring, and the looseness or a stand-in that is never read.
    fn looseness(&self) -> (u32, Bind<'_>) {
        self.stirred
            .as_ref()
            .map_or((0, Bind::Image(&self.flow)), |stirred| (layout::STIRRED, Bind::Image(&stirred.looseness)))
    }

    fn draw_letters(&self, pass: &DrawPass, opacity: f32) -> Result<()> {
        let (title, target) = (&self.title, pass.frame.size());
        let (variant, looseness) = self.looseness();
        let (extent, hold) = self.stirred.as_ref().map_or((Vec2::ONE, 0.0), |it| (it.stir.extent, it.stir.hold));
        let program = Program::covering(&shaders::LETTERS_FRAG, variant, Blend::Over);
        let time = title.clock(self.seconds);
        for (mask, image) in title.masks.iter().zip(&self.masks).filter(|(mask, _)| mask.shown.contains(&time)) {
            let push = Letters {
                scorch: title.scorch.into(),
                lift: if target == self.frame { self.look().backdrop.lift.into() } else { [0.0; 4] },
                corner: mask.corner.as_vec2(),
                pixel_to_frame: self.frame.as_vec2() / target.as_vec2(),
                time,
                title_length: title.length,
                fade: Mask::FADE,
                opacity,
                frame_to_looseness: DESIGN_HEIGHT / self.frame.y as f32 / extent,
                hold,
                unused: 0.0,
            };
            let within = mask.bounds.pixels(target.y as f32 / DESIGN_HEIGHT, target);
            pass.draw(&program, &[Bind::Texels(image), looseness], &push, within, 1)?;
        }
        Ok(())
    }
}

impl Subject for TitleSubject {
    fn look(&self) -> Look {
        let look = self.title.look(self.seconds);
        let widest = self.title.acts.iter().map(|act| act.cloud.motion.widest_grain()).fold(0.0, f32::max);
        let bounds = if self.stirred.is_some() {
            look.bounds.union(look.solid_bounds).grown(FURTHEST_STIR + widest + layout::LONGEST_STREAK)
        } else {
            look.bounds
        };
        Look { bounds: bounds.grown(widest / 2.0 * (self.density.powf(-0.5) - 1.0)), ..look }
    }

    fn capacity(&self) -> usize {
        self.title.acts.iter().map(|act| act.cloud.len()).max().unwrap_or(0)
    }

    fn simulate(&self, sink: &mut Sink) -> Result<()> {
        let clock = self.title.clock(self.seconds);
        let Some(index) = self.title.act_at(clock) else { return Ok(()) };
        let act = &self.title.acts[index];
        let (time, cloud) = (act.time(clock), &act.cloud);
        let shown = if self.stirred.is_some() { 0..cloud.len() } else { cloud.shown_at(time) };
        let (kept, run) = (self.density * THINNING_RUN as f32, THINNING_RUN as usize);
        let motion = sink.commands.uniform(&Motion { time, kept, ..cloud.motion })?;
        let stir = self.stirred.as_ref().map_or(Ok(motion), |stirred| sink.commands.uniform(&stirred.stir))?;
        let (stirring, looseness) = self.looseness();
        let variant = cloud.variant | stirring | layout::variant([(self.density < 1.0, layout::THINNED)]);
        for (first, Segment { particles, landings }) in (0..).step_by(SEGMENT).zip(&self.segments[index]) {
            let extras = self.stirred.as_ref().map(|stirred| &stirred.extras[first / SEGMENT]).or(landings.as_ref());
            let inputs = [
                Bind::Storage(particles),
                Bind::Storage(extras.unwrap_or(particles)),
                motion,
                Bind::Tiled(&self.flow),
                stir,
                looseness,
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

/// Moves a cloud's grains to the device.
fn upload(commands: &Commands, cloud: &mut Cloud) -> Result<Vec<Segment>> {
    let (particles, landings) = (std::mem::take(&mut cloud.particles), std::mem::take(&mut cloud.landings));
    let mut landings = landings.chunks(SEGMENT);
    let segment = |particles| {
        Ok(Segment {
            particles: commands.upload("particles", bytemuck::cast_slice(particles))?,
            landings: landings
                .next()
                .map(|landings| commands.upload("landings", bytemuck::cast_slice(landings)))
                .transpose()?,
        })
    };
    particles.chunks(SEGMENT).map(segment).collect()
}
