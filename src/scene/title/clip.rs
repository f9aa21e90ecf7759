//! Acts: a figure's particles gathering, flowing into the next figure, or blowing away.

use std::f32::consts::PI;

use glam::{FloatExt, Vec2, Vec4};
use rayon::prelude::*;

use super::emitter::Emitter;
use super::field::Velocities;

use super::pairing::pair_up;

use super::timeline::Timeline;
use crate::core::layout::{self, MorphTarget, Motion};
use crate::core::math::packing::{pack_unorm_2x16, pack_unorm_4x8};
use crate::core::math::{Curve, NoiseTile, Rect, colour};
use crate::scene::title::particle_buffer::{ParticleBuffer, UnpackedParticle, over_life};
use crate::show::TitleSettings;

/// How fast the eddies travel upwards, in their own widths a second.
const EDDY_DRIFT: f32 = 0.35;

/// A cloud, and its place on the title's clock.
pub struct Clip {
    pub cloud: ParticleBuffer,
    /// When it takes the stage.
    pub start: f32,
    /// For an act that plays backwards, when its own time reaches zero.
    pub rewinds_to: Option<f32>,
}

impl Clip {
    /// The cloud's time.
    pub fn time(&self, clock: f32) -> f32 {
        self.rewinds_to.map_or(clock, |end| end - clock)
    }

    pub fn bounds_during(&self, from: f32, to: f32) -> Rect {
        let (from, to) = (self.time(from), self.time(to));
        self.cloud.bounds_during(from.min(to), from.max(to))
    }
}

/// What all acts of a title share.
pub struct ClipBuilder<'a> {
    pub settings: &'a TitleSettings,
    pub noise: &'a NoiseTile,
    pub timeline: Timeline,
    /// The least and greatest diameter of a particle.
    pub sizes: Vec2,
    /// How long the shutter is open, on the title's clock.
    pub shutter: f32,
}

impl ClipBuilder<'_> {
    pub fn assembly(&self, emitter: &Emitter) -> Clip {
        Clip { cloud: self.dispersal(emitter, 0.0), start: 0.0, rewinds_to: Some(self.timeline.flight()) }
    }

    pub fn dissolve(&self, emitter: &Emitter, text: usize) -> Clip {
        // A text that stays still needs its resting particles, so their flight is put past the end.
        let first_birth = self.timeline.crumbles(text, 0.0).unwrap_or(f32::MAX / 2.0);
        Clip { cloud: self.dispersal(emitter, first_birth), start: self.timeline.formed(text), rewinds_to: None }
    }

    pub fn morph(&self, from: &Emitter, to: &Emitter, text: usize) -> Clip {
        let Timeline { hold, sweep, lifetime, .. } = self.timeline;
        // The smaller figure's particles are used more than once, so that both figures are whole.
        let count = from.len().max(to.len());
        let particles_of = |emitter: &Emitter| {
            let repeated = (0..count).into_par_iter().map(|index| index * emitter.len() / count);
            repeated.map(|index| emitter.particle(index).0).collect::<Vec<_>>()
        };
        let (mut leaving, mut arriving) = (particles_of(from), particles_of(to));
        pair_up(&mut leaving, &mut arriving, &|particle| particle.origin);

        let start = self.timeline.formed(text);
        let in_flight = |t: f32| (PI * t).sin();
        let motion = Motion {
            lives: Vec2::new(lifetime / 4.0, lifetime + sweep),
            longest_travel: from.front.bounds.union(to.front.bounds).grown(2.0).size().max_element(),
            gravity: Vec2::ZERO,
            // The swirl is let go of on the way, so that every particle lands exactly.
            curves: over_life(|t| {
                let progress = Curve::Smoothstep.at(t);
                Vec4::new(progress, 1.0 - 0.25 * in_flight(t), 1.0, 1.0 - progress)
            }),
            tints: over_life(|t| self.tint(0.5 * in_flight(t))),
            ..self.motion(from.front.bounds, start + hold)
        };
        let pairs = leaving.par_iter().zip(&arriving).map(|(left, arrived)| {
            let life = lifetime + sweep * (arrived.birth - left.birth);
            let life = f32::inverse_lerp(motion.lives.x, motion.lives.y, life);
            let morph_target = MorphTarget {
                life_and_rank: pack_unorm_2x16(Vec2::new(life, arrived.rank)),
                colour: pack_unorm_4x8(arrived.colour),
            };
            (UnpackedParticle { travel: arrived.origin - left.origin, ..*left }.pack(&motion), morph_target)
        });
        Clip { cloud: ParticleBuffer::morph_target(pairs.collect(), motion, self.variant()), start, rewinds_to: None }
    }

    fn dispersal(&self, emitter: &Emitter, first_birth: f32) -> ParticleBuffer {
        let velocities = Velocities::new(&emitter.front, self.settings, self.noise);
        let longest_travel = (velocities.limit().max(emitter.own_top_speed()) * self.timeline.lifetime).max(1.0);
        let motion = Motion { longest_travel, ..self.motion(emitter.front.bounds, first_birth) };
        let particles = (0..emitter.len()).into_par_iter().map(|index| {
            let (particle, mut random) = emitter.particle(index);
            let life = motion.lives.x.lerp(motion.lives.y, particle.rank);
            let velocity = emitter
                .own_velocity(index)
                .unwrap_or_else(|| velocities.at(particle.origin, particle.rank, &mut random));
            UnpackedParticle { travel: velocity * life, ..particle }.pack(&motion)
        });
        ParticleBuffer::new(particles.collect(), motion, self.variant())
    }

    fn motion(&self, origins: Rect, first_birth: f32) -> Motion {
        let settings = self.settings;
        let remaining = |curve: Curve, t: f32| if t < 1.0 { (1.0 - curve.at(t)).max(0.0) } else { 0.0 };
        Motion {
            births: first_birth + Vec2::new(0.0, settings.sweep),
            lives: Vec2::new(settings.grain_min / settings.grain_max, 1.0) * settings.lifetime,
            sizes: self.sizes,
            gravity: Vec2::Y * settings.gravity,
            shutter: self.shutter,
            swirl_speed: settings.swirl,
            flow_size: settings.swirl_size * NoiseTile::FEATURES,
            flow_drift: EDDY_DRIFT / NoiseTile::FEATURES,
            twinkle: settings.twinkle,
            opacity: settings.opacity,
            shade: settings.shade,
            defocus: settings.defocus * (self.sizes.y / settings.grain_max).min(1.0),
            curves: over_life(|t| {
                let (size, alpha) = (remaining(settings.size_curve, t), remaining(settings.alpha_curve, t));
                Vec4::new(settings.position_curve.at(t), size, alpha, 1.0)
            }),
            tints: over_life(|t| self.tint(t)),
            ..Motion::still(origins.grown(1.0))
        }
    }

    /// The premultiplied colour that lies over a particle's own at this age.
    fn tint(&self, age: f32) -> Vec4 {
        let Some(gradient) = &self.settings.life_color else { return Vec4::ZERO };
        // A particle from a scorched letter is born in the first colour; any other starts in its own.
        let own = (self.settings.scorch == 0.0 || !self.settings.crisp).then_some(Vec4::ZERO);
        let stops: Vec<_> = own.into_iter().chain(gradient.0.iter().map(|stop| stop.extend(1.0))).collect();
        colour::along(&stops, age)
    }

    fn variant(&self) -> u32 {
        let settings = self.settings;
        layout::variant([
            (!settings.crisp, layout::RESTING),
            (settings.swirl > 0.0, layout::SWIRLING),
            (settings.twinkle + settings.shade > 0.0, layout::TWINKLING),
            (settings.defocus > 0.0, layout::DEFOCUSED),
            (settings.life_color.is_some(), layout::TINTED_BY_AGE),
        ])
    }
}
