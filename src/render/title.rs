//! A title on the GPU: its grains' buffers, and its solid letters.

use anyhow::Result;
use glam::UVec2;
use half::f16;

use super::simulation::SEGMENT;
use super::{Simulation, Sink, Subject};
use crate::cloud::Cloud;
use crate::gpu::{Bind, Blend, Buffer, Commands, DrawPass, Format, Image, Program, shaders};
use crate::layout::{self, Letters, Motion, THINNING_RUN};
use crate::look::Look;
use crate::math::DESIGN_HEIGHT;
use crate::title::{Mask, Title};

static SIMULATION: Simulation = Simulation {
    pack: &shaders::TITLE_COMP_PACK,
    splat: &shaders::TITLE_COMP_SPLAT,
    splat_64: &shaders::TITLE_COMP_SPLAT_64,
};

/// Solid letters are far denser than dust, and at full strength their glow would blur them.
const LETTER_RADIANCE: f32 = 0.55;

pub struct TitleSubject {
    /// Seconds since the title began.
    pub seconds: f64,
    pub title: Title,
    /// The share of its grains that is drawn.
    pub density: f32,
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
        Ok(Self { seconds: 0.0, title, density: 1.0, frame, segments, masks, flow })
    }

    fn draw_letters(&self, pass: &DrawPass, opacity: f32) -> Result<()> {
        let (title, target) = (&self.title, pass.frame.size());
        let program = Program::covering(&shaders::LETTERS_FRAG, 0, Blend::Over);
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
            };
            let within = mask.bounds.pixels(target.y as f32 / DESIGN_HEIGHT, target);
            pass.draw(&program, &[Bind::Texels(image)], &push, within, 1)?;
        }
        Ok(())
    }
}

impl Subject for TitleSubject {
    fn look(&self) -> Look {
        let look = self.title.look(self.seconds);
        let widest = self.title.acts.iter().map(|act| act.cloud.motion.widest_grain()).fold(0.0, f32::max);
        Look { bounds: look.bounds.grown(widest / 2.0 * (self.density.powf(-0.5) - 1.0)), ..look }
    }

    fn capacity(&self) -> usize {
        self.title.acts.iter().map(|act| act.cloud.len()).max().unwrap_or(0)
    }

    fn simulate(&self, sink: &mut Sink) -> Result<()> {
        let clock = self.title.clock(self.seconds);
        let Some(index) = self.title.act_at(clock) else { return Ok(()) };
        let act = &self.title.acts[index];
        let (time, cloud) = (act.time(clock), &act.cloud);
        let shown = cloud.shown_at(time);
        let (kept, run) = (self.density * THINNING_RUN as f32, THINNING_RUN as usize);
        let motion = sink.commands.uniform(&Motion { time, kept, ..cloud.motion })?;
        let variant = cloud.variant | layout::variant([(self.density < 1.0, layout::THINNED)]);
        for (first, Segment { particles, landings }) in (0..).step_by(SEGMENT).zip(&self.segments[index]) {
            let landings = landings.as_ref().unwrap_or(particles);
            let inputs = [Bind::Storage(particles), Bind::Storage(landings), motion, Bind::Tiled(&self.flow)];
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
