//! Two benchmark workloads: particles that are for ever in mid-dissolve, as the peers draw them.

use std::sync::Arc;

use anyhow::Result;
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::title::{Animation, ParticleBuffer, TitleDrawable, UnpackedParticle, ensure_room_for, over_life};
use super::{Kind, MAX_PARTICLES, SceneContext, SceneSpec, Upload};
use crate::core::layout::{self, Motion};
use crate::core::math::{Curve, Random, Rect, colour};
use crate::settings::{Settings, Values, settings};

const ORIGINS: Rect = Rect { min: Vec2::new(160.0, 240.0), max: Vec2::new(1760.0, 840.0) };
const TRAVELS: Rect = Rect { min: Vec2::new(84.0, -36.0), max: Vec2::new(156.0, 36.0) };

/// White particles.
pub static DUST: Kind = Kind {
    name: "dust",
    settings: DustSettings::infos,
    resolve: |given, _| Ok(Arc::new(DustSpec { settings: DustSettings::with(given)?, is_coloured: false })),
};

/// Particles in random colours.
pub static CONFETTI: Kind = Kind {
    name: "confetti",
    settings: DustSettings::infos,
    resolve: |given, _| Ok(Arc::new(DustSpec { settings: DustSettings::with(given)?, is_coloured: true })),
};

settings! {
    pub struct DustSettings {
        /// How many particles; by default, the profile's.
        rebuild particles: Option<usize> = "auto", "N", 1.0..=MAX_PARTICLES as f64;
        /// Picks another arrangement.
        rebuild seed: u64 = "0";
    }
}

struct DustSpec {
    settings: DustSettings,
    is_coloured: bool,
}

impl SceneSpec for DustSpec {
    fn settings(&self) -> &dyn Values {
        &self.settings
    }

    fn needs_rebuild(&self, earlier: &dyn SceneSpec) -> bool {
        earlier.downcast::<Self>().is_none_or(|earlier| self.settings.needs_rebuild(&earlier.settings))
    }

    fn build(&self, context: &SceneContext) -> Result<Upload> {
        let (count, frame) = (self.settings.particles.unwrap_or(context.profile.particles), context.frame);
        ensure_room_for(count)?;
        let motion = Motion {
            births: Vec2::new(-1.0, 0.0),
            sizes: Vec2::new(2.0, 6.0),
            longest_travel: TRAVELS.max.x,
            curves: over_life(|t| Vec4::new(t, 1.0 - t, 1.0 - Curve::Smoothstep.at(t), 0.0)),
            ..Motion::still(ORIGINS)
        };
        let particles = (0..count).into_par_iter().map(|index| {
            let mut random = Random::new(self.settings.seed, index as u64);
            let particle = UnpackedParticle {
                origin: ORIGINS.min + ORIGINS.size() * random.in_square(),
                travel: TRAVELS.min + TRAVELS.size() * random.in_square(),
                birth: random.unit(),
                rank: random.unit(),
                colour: if self.is_coloured { random.in_square().extend(random.unit()).extend(1.0) } else { Vec4::ONE }
                    .into(),
            };
            particle.pack(&motion)
        });
        let buffer = ParticleBuffer::new(particles.collect(), motion, layout::REBORN);
        let animation =
            Animation::of_particles(buffer, (!self.is_coloured).then_some(Vec3::ONE), colour::from_hex(0x1E1B4B));
        Ok(Box::new(move |commands| Ok(Box::new(TitleDrawable::new(commands, animation, frame)?))))
    }
}
