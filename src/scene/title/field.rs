//! The velocity with which each particle sets off.

use glam::{FloatExt, Vec2};

use super::front::Front;
use super::paint::heading;
use crate::core::math::{NoiseTile, Random};
use crate::scene::title::TitleSettings;
use crate::scene::title::settings::Field;

/// The width of a gust, in design pixels.
const GUST_SIZE: f32 = 110.0;
/// The fastest that `scatter` makes a particle, over its field's speed.
const MOST_SCATTERED: f32 = 3.2;
/// How far `scatter` pushes a particle in any direction, over `speed`.
const STRAY: f32 = 3.0;

pub struct Velocities<'a> {
    settings: &'a TitleSettings,
    noise: &'a NoiseTile,
    wind: Vec2,
    centre: Vec2,
}

impl<'a> Velocities<'a> {
    pub fn new(front: &Front, settings: &'a TitleSettings, noise: &'a NoiseTile) -> Self {
        let reading = if front.right_to_left { Vec2::NEG_X } else { Vec2::X };
        Self { settings, noise, wind: settings.direction.map_or(reading, heading), centre: front.bounds.centre() }
    }

    /// In design pixels a second. `rank` runs from 0 for the smallest particle to 1 for the largest.
    pub fn at(&self, point: Vec2, rank: f32, random: &mut Random) -> Vec2 {
        let &TitleSettings { field, speed, noise, scatter, .. } = self.settings;
        // Neighbours share a gust, and each adds a little of its own, so that they drift together but not in step.
        let gust = (self.noise.vector_at(point / GUST_SIZE) * 1.5 + random.in_disc() * 0.25).clamp_length_max(1.0);
        let heading = match field {
            Field::Mixed => self.wind + gust * noise,
            Field::Directional => self.wind,
            Field::Radial => (point - self.centre).normalize_or(self.wind),
            Field::Noise => gust.normalize_or(self.wind),
        };
        // Most particles stay with their neighbours, and so form wisps; a few, more often large ones, fly far and wide.
        let wildness = random.unit().powf(6.0.lerp(1.5, rank));
        let haste = (0.45 * random.unit() + 0.2).lerp(MOST_SCATTERED, wildness);
        (heading * 1.0.lerp(haste, scatter) + random.in_disc() * (STRAY * scatter * wildness.max(0.06))) * speed
    }

    /// No particle is faster.
    pub fn limit(&self) -> f32 {
        let &TitleSettings { speed, noise, scatter, .. } = self.settings;
        speed * ((1.0 + noise) * 1.0.lerp(MOST_SCATTERED, scatter) + STRAY * scatter)
    }
}
