//! The dissolving title: artwork and settings in, clouds of particles and masks of solid letters out.

mod backdrop;
mod baking;
mod clip;
pub mod container;
mod contrast;
pub mod dust;
mod emitter;
mod field;
mod front;
mod mask;
mod paint;
mod pairing;
pub mod particle_buffer;
mod points;
pub mod sample;
mod script;
mod shape;
mod spawn_points;
mod stirring;
#[cfg(test)]
pub mod tests;
mod timeline;

use glam::{Vec2, Vec3, Vec4};

use self::backdrop::AnimatedBackground;
pub use self::clip::Clip;
pub use self::contrast::ContrastReport;
pub use self::mask::Mask;
pub use self::points::Point;
pub use self::script::TitleAssets;
pub use self::spawn_points::NoParticles;
pub use self::stirring::PointerForces;
use crate::core::math::Rect;
use crate::render::params::{Afterimage, Blending, FrameParams};

/// A title, built for one frame size. Everything about a frame follows from its time.
pub struct Title {
    /// In order; one is on stage at a time.
    pub clips: Vec<Clip>,
    pub masks: Vec<Mask>,
    /// One square tile of the flow that curls the particles' paths.
    pub flow: Vec<Vec2>,
    /// A colour, and how many seconds ahead of a front the letters take it on.
    pub scorch: Vec4,
    /// Seconds on the title's own clock to a real second.
    pub pace: f64,
    /// On its own clock.
    pub length: f32,
    /// From when the last particle has gone until no trail may remain, on its own clock.
    settling: std::ops::Range<f32>,
    blending: Blending,
    tint: Option<Vec3>,
    streaked: bool,
    pub afterimage: Afterimage,
    glow: f32,
    background: AnimatedBackground,
}

impl Title {
    /// The time on the title's own clock, `seconds` after it began.
    pub fn clock(&self, seconds: f64) -> f32 {
        (seconds * self.pace) as f32
    }

    /// The index of the act on stage.
    pub fn clip_at(&self, clock: f32) -> Option<usize> {
        self.clips.iter().rposition(|clip| clip.start <= clock)
    }

    pub fn params(&self, seconds: f64) -> FrameParams {
        let clock = self.clock(seconds);
        let earliest = self.clock(seconds - self.afterimage.longest_seconds());
        let on_stage = self.clip_at(earliest).unwrap_or(0)..self.clip_at(clock).map_or(0, |index| index + 1);
        let particles = self.clips[on_stage].iter().map(|clip| clip.bounds_during(earliest, clock));
        let letters = self.masks.iter().filter(|mask| mask.shown.contains(&clock)).map(|mask| mask.bounds);
        // However long trails are, they are gone before the end.
        let settled = (clock - self.settling.start) / (self.settling.end - self.settling.start).max(f32::EPSILON);
        FrameParams {
            blending: self.blending,
            tint: self.tint,
            streaked: self.streaked,
            bounds: particles.fold(Rect::EMPTY, Rect::union),
            solid_bounds: letters.fold(Rect::EMPTY, Rect::union),
            trailed: self.afterimage.0 > 0.0,
            afterimage: Afterimage(self.afterimage.0 * (1.0 - settled.clamp(0.0, 1.0))),
            glow: self.glow,
            backdrop: self.background.at(seconds),
            is_overdraw: false,
        }
    }
}
