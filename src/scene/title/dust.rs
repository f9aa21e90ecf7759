//! The benchmark's particles: a title that is for ever in mid-dissolve, as the peers draw it.

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::backdrop::AnimatedBackground;
use super::{Clip, Title};
use crate::core::layout::{self, Motion};
use crate::core::math::{Curve, Random, Rect, colour};
use crate::render::params::{Afterimage, Blending};
use crate::scene::title::particle_buffer::{ParticleBuffer, UnpackedParticle, over_life};
use crate::show::BackgroundMotion;

const ORIGINS: Rect = Rect { min: Vec2::new(160.0, 240.0), max: Vec2::new(1760.0, 840.0) };
const TRAVELS: Rect = Rect { min: Vec2::new(84.0, -36.0), max: Vec2::new(156.0, 36.0) };

/// White particles, or confetti in random colours.
pub fn dust(count: usize, coloured: bool, seed: u64) -> Title {
    let motion = Motion {
        births: Vec2::new(-1.0, 0.0),
        sizes: Vec2::new(2.0, 6.0),
        longest_travel: TRAVELS.max.x,
        curves: over_life(|t| Vec4::new(t, 1.0 - t, 1.0 - Curve::Smoothstep.at(t), 0.0)),
        ..Motion::still(ORIGINS)
    };
    let particles = (0..count).into_par_iter().map(|index| {
        let mut random = Random::new(seed, index as u64);
        let particle = UnpackedParticle {
            origin: ORIGINS.min + ORIGINS.size() * random.in_square(),
            travel: TRAVELS.min + TRAVELS.size() * random.in_square(),
            birth: random.unit(),
            rank: random.unit(),
            colour: if coloured { random.in_square().extend(random.unit()).extend(1.0) } else { Vec4::ONE },
        };
        particle.pack(&motion)
    });
    let cloud = ParticleBuffer::new(particles.collect(), motion, layout::REBORN);
    Title::of_cloud(cloud, (!coloured).then_some(Vec3::ONE), colour::from_hex(0x1E1B4B))
}

impl Title {
    /// A bare cloud on a plain background.
    pub fn of_cloud(cloud: ParticleBuffer, tint: Option<Vec3>, background: Vec3) -> Self {
        Self {
            clips: vec![Clip { cloud, start: 0.0, rewinds_to: None }],
            masks: Vec::new(),
            flow: vec![Vec2::ZERO],
            scorch: Vec4::ZERO,
            pace: 1.0,
            length: f32::MAX,
            settling: f32::MAX..f32::MAX,
            blending: Blending::Over,
            tint,
            streaked: false,
            afterimage: Afterimage(0.0),
            glow: 0.0,
            background: AnimatedBackground {
                colour: Some(background),
                motion: BackgroundMotion::None,
                inks: Vec::new(),
            },
        }
    }
}
