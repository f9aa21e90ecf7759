//! Acts: a figure's grains gathering, flowing into the next figure, or blowing away.

use std::f32::consts::PI;

use glam::{FloatExt, Vec2, Vec4};
use rayon::prelude::*;

use super::cast::Cast;
use super::field::Velocities;

use super::pairing::pair_up;

use super::timeline::Timeline;
use crate::cloud::{Cloud, Grain, over_life};
use crate::layout::{self, Landing, Motion};
use crate::math::packing::{pack_unorm_2x16, pack_unorm_4x8};
use crate::math::{Curve, NoiseTile, Rect, colour};
use crate::show::TitleSettings;

/// How fast the eddies travel upwards, in their own widths a second.
const EDDY_DRIFT: f32 = 0.35;

/// A cloud, and its place on the title's clock.
pub struct Act {
    pub cloud: Cloud,
    /// When it takes the stage.
    pub start: f32,
    /// For an act that plays backwards, when its own time reaches zero.
    pub rewinds_to: Option<f32>,
}

impl Act {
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
pub struct Direction<'a> {
    pub settings: &'a TitleSettings,
    pub noise: &'a NoiseTile,
    pub timeline: Timeline,
    /// The least and greatest diameter of a grain.
    pub sizes: Vec2,
    /// How long the shutter is open, on the title's clock.
    pub shutter: f32,
}

impl Direction<'_> {
    pub fn assembly(&self, cast: &Cast) -> Act {
        Act { cloud: self.dispersal(cast, 0.0), start: 0.0, rewinds_to: Some(self.timeline.flight()) }
    }

    pub fn dissolve(&self, cast: &Cast, text: usize) -> Act {
        // A text that stays still needs its resting grains, so their flight is put past the end.
        let first_birth = self.timeline.crumbles(text, 0.0).unwrap_or(f32::MAX / 2.0);
        Act { cloud: self.dispersal(cast, first_birth), start: self.timeline.formed(text), rewinds_to: None }
    }

    pub fn morph(&self, from: &Cast, to: &Cast, text: usize) -> Act {
        let Timeline { hold, sweep, lifetime, .. } = self.timeline;
        // The smaller figure's grains are used more than once, so that both figures are whole.
        let count = from.len().max(to.len());
        let grains_of = |cast: &Cast| {
            let repeated = (0..count).into_par_iter().map(|index| index * cast.len() / count);
            repeated.map(|index| cast.grain(index).0).collect::<Vec<_>>()
        };
        let (mut leaving, mut arriving) = (grains_of(from), grains_of(to));
        pair_up(&mut leaving, &mut arriving, &|grain| grain.origin);

        let start = self.timeline.formed(text);
        let in_flight = |t: f32| (PI * t).sin();
        let motion = Motion {
            lives: Vec2::new(lifetime / 4.0, lifetime + sweep),
            longest_travel: from.front.bounds.union(to.front.bounds).grown(2.0).size().max_element(),
            gravity: Vec2::ZERO,
            // The swirl is let go of on the way, so that every grain lands exactly.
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
            let landing = Landing {
                life_and_rank: pack_unorm_2x16(Vec2::new(life, arrived.rank)),
                colour: pack_unorm_4x8(arrived.colour),
            };
            (Grain { travel: arrived.origin - left.origin, ..*left }.pack(&motion), landing)
        });
        Act { cloud: Cloud::landing(pairs.collect(), motion, self.variant()), start, rewinds_to: None }
    }

    fn dispersal(&self, cast: &Cast, first_birth: f32) -> Cloud {
        let velocities = Velocities::new(&cast.front, self.settings, self.noise);
        let longest_travel = (velocities.limit().max(cast.own_top_speed()) * self.timeline.lifetime).max(1.0);
        let motion = Motion { longest_travel, ..self.motion(cast.front.bounds, first_birth) };
        let particles = (0..cast.len()).into_par_iter().map(|index| {
            let (grain, mut random) = cast.grain(index);
            let life = motion.lives.x.lerp(motion.lives.y, grain.rank);
            let velocity =
                cast.own_velocity(index).unwrap_or_else(|| velocities.at(grain.origin, grain.rank, &mut random));
            Grain { travel: velocity * life, ..grain }.pack(&motion)
        });
        Cloud::new(particles.collect(), motion, self.variant())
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

    /// The premultiplied colour that lies over a grain's own at this age.
    fn tint(&self, age: f32) -> Vec4 {
        let Some(gradient) = &self.settings.life_color else { return Vec4::ZERO };
        // A grain from a scorched letter is born in the first colour; any other starts in its own.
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
