//! The velocity with which each grain sets off.

use glam::{FloatExt, Vec2};

use super::figure::{Figure, heading};
use crate::math::{NoiseTile, Random};
use crate::show::{Field, TitleSettings};

/// The width of a gust, in design pixels.
const GUST_SIZE: f32 = 110.0;
/// The fastest that `scatter` makes a grain, over its field's speed.
const MOST_SCATTERED: f32 = 3.2;
/// How far `scatter` pushes a grain in any direction, over `speed`.
const STRAY: f32 = 0.4;

pub struct Velocities<'a> {
    settings: &'a TitleSettings,
    noise: &'a NoiseTile,
    wind: Vec2,
    centre: Vec2,
}

impl<'a> Velocities<'a> {
    pub fn new(figure: &Figure, settings: &'a TitleSettings, noise: &'a NoiseTile) -> Self {
        let reading = if figure.artwork.right_to_left() { Vec2::NEG_X } else { Vec2::X };
        Self { settings, noise, wind: settings.direction.map_or(reading, heading), centre: figure.bounds.centre() }
    }

    /// In design pixels a second.
    pub fn at(&self, point: Vec2, random: &mut Random) -> Vec2 {
        let &TitleSettings { field, speed, noise, scatter, .. } = self.settings;
        // Neighbours share a gust, and each adds a little of its own, so that they drift together but not in step.
        let gust = (self.noise.vector_at(point / GUST_SIZE) * 1.5 + random.in_disc() * 0.4).clamp_length_max(1.0);
        let heading = match field {
            Field::Mixed => self.wind + gust * noise,
            Field::Directional => self.wind,
            Field::Radial => (point - self.centre).normalize_or(self.wind),
            Field::Noise => gust.normalize_or(self.wind),
        };
        // Most grains are slowed, and a few fly far ahead.
        let haste = 0.25.lerp(MOST_SCATTERED, random.unit().powi(3));
        (heading * 1.0.lerp(haste, scatter) + random.in_disc() * (STRAY * scatter)) * speed
    }

    /// No grain is faster.
    pub fn limit(&self) -> f32 {
        let &TitleSettings { speed, noise, scatter, .. } = self.settings;
        speed * ((1.0 + noise) * 1.0.lerp(MOST_SCATTERED, scatter) + STRAY * scatter)
    }
}
