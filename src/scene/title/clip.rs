//! Clips: a shape's particles gathering, flowing into the next shape, or blowing away.

use glam::Vec2;
use rayon::prelude::*;

use super::TitleSettings;
use super::emitter::Emitter;
use super::field::Velocities;
use super::pairing::pair_up;
use super::particle_buffer::{ParticleBuffer, UnpackedParticle};
use crate::core::layout::{MorphTarget, Motion};
use crate::core::math::packing::pack_unorm_2x16;
use crate::core::math::{NoiseTile, Rect};

/// Particles, and their place on the title's clock.
pub struct Clip {
    pub buffer: ParticleBuffer,
    pub phase: Phase,
    pub start: f32,
    /// For a clip that plays backwards, when its own time reaches zero.
    pub rewinds_to: Option<f32>,
}

/// Each with the index of the text that it starts from.
#[derive(Clone, Copy)]
pub enum Phase {
    Assembly,
    Morph(usize),
    Dissolve(usize),
}

impl Clip {
    /// It has no motion or place on the clock until the `Animator` gives it them.
    pub fn new(buffer: ParticleBuffer, phase: Phase) -> Self {
        Self { buffer, phase, start: 0.0, rewinds_to: None }
    }

    /// Particles that fly off with the field's velocities, or in an assembly, arrive with them.
    pub fn dispersal(emitter: &Emitter, phase: Phase, settings: &TitleSettings, noise: &NoiseTile) -> Self {
        let velocities = Velocities::new(&emitter.front, settings, noise);
        let longest_travel = (velocities.limit().max(emitter.own_top_speed()) * settings.lifetime).max(1.0);
        let (motion, lives) =
            (Motion { longest_travel, ..Motion::still(emitter.front.bounds.grown(1.0)) }, settings.lives());
        let particles = (0..emitter.len()).into_par_iter().map(|index| {
            let (particle, mut random) = emitter.particle(index);
            let velocity = emitter
                .own_velocity(index)
                .unwrap_or_else(|| velocities.at(particle.origin, particle.rank, &mut random));
            UnpackedParticle { travel: velocity * glam::FloatExt::lerp(lives.x, lives.y, particle.rank), ..particle }
                .pack(&motion)
        });
        Self::new(ParticleBuffer::new(particles.collect(), motion, 0), phase)
    }

    pub fn morph(from: &Emitter, to: &Emitter, text: usize) -> Self {
        // The smaller shape's particles are used more than once, so that both shapes are whole.
        let count = from.len().max(to.len());
        let particles_of = |emitter: &Emitter| {
            let repeated = (0..count).into_par_iter().map(|index| index * emitter.len() / count);
            repeated.map(|index| emitter.particle(index).0).collect::<Vec<_>>()
        };
        let (mut leaving, mut arriving) = (particles_of(from), particles_of(to));
        pair_up(&mut leaving, &mut arriving, &|particle| particle.origin);
        let longest_travel = from.front.bounds.union(to.front.bounds).grown(2.0).size().max_element();
        let motion = Motion { longest_travel, ..Motion::still(from.front.bounds.grown(1.0)) };
        let pairs = leaving.par_iter().zip(&arriving).map(|(left, arrived)| {
            // It leaves in its turn of one sweep and lands in its turn of the next, which shortens or lengthens its life.
            let life = 0.5 + 0.5 * (arrived.birth - left.birth);
            let target = MorphTarget {
                life_and_rank: pack_unorm_2x16(Vec2::new(life, arrived.rank)),
                colour: arrived.colour.pack(),
            };
            (UnpackedParticle { travel: arrived.origin - left.origin, ..*left }.pack(&motion), target)
        });
        Self::new(ParticleBuffer::morphing(pairs.collect(), motion, 0), Phase::Morph(text))
    }

    /// The time of its particles.
    pub fn time(&self, clock: f32) -> f32 {
        self.rewinds_to.map_or(clock, |end| end - clock)
    }

    pub fn is_at_rest_during(&self, from: f32, to: f32) -> bool {
        let (from, to) = (self.time(from), self.time(to));
        self.buffer.is_at_rest_during(from.min(to), from.max(to))
    }

    pub fn bounds_during(&self, from: f32, to: f32) -> Rect {
        let (from, to) = (self.time(from), self.time(to));
        self.buffer.bounds_during(from.min(to), from.max(to))
    }
}
