//! The grains of one figure, or of a caller's points, at rest.

use glam::{FloatExt, Vec2};

use super::figure::Figure;
use super::front::Front;
use super::points::Scatter;
use super::sample::Sample;
use crate::cloud::Grain;
use crate::math::{NoiseTile, Random};
use crate::show::TitleSettings;

pub struct Cast<'a> {
    pub front: Front<'a>,
    pub members: Members<'a>,
    settings: &'a TitleSettings,
}

pub enum Members<'a> {
    Sampled(&'a Figure, Vec<Sample>),
    Given(&'a Scatter<'a>),
}

impl<'a> Cast<'a> {
    pub fn new(members: Members<'a>, settings: &'a TitleSettings, noise: &'a NoiseTile) -> Self {
        let front = match members {
            Members::Sampled(figure, _) => Front::new(figure, settings, noise),
            Members::Given(scatter) => Front::over(scatter.bounds, settings, noise),
        };
        Self { front, members, settings }
    }

    pub fn len(&self) -> usize {
        match &self.members {
            Members::Sampled(_, samples) => samples.len(),
            Members::Given(scatter) => scatter.points.len(),
        }
    }

    /// A grain at rest, and the random numbers that are left for it.
    pub fn grain(&self, index: usize) -> (Grain, Random) {
        let mut random = Random::new(self.settings.seed, index as u64);
        let (chance, biased) = (random.unit(), |share: f32| share.powf(self.settings.grain_bias));
        let (origin, colour, rank, letter) = match &self.members {
            Members::Sampled(figure, samples) => {
                let Sample { position, weight } = samples[index];
                let (origin, pixel) = (figure.place(position), figure.ink.pixel_near(position));
                // Inside a logo, partial coverage is translucency; on a letter's edge it is only anti-aliasing.
                let alpha = if pixel.colour.is_some() { f32::from(pixel.coverage) / 255.0 } else { 1.0 };
                let rank = biased(weight.map_or(chance, |depth| depth.sqrt().lerp(chance, 0.3)));
                (origin, figure.colour(pixel, origin).extend(alpha), rank, pixel.letter)
            }
            Members::Given(scatter) => {
                let (origin, colour, rank) = scatter.at(index);
                (origin, colour, rank.unwrap_or(biased(chance)), 0)
            }
        };
        (Grain { origin, travel: Vec2::ZERO, birth: self.front.turn(origin, letter), rank, colour }, random)
    }

    /// The velocity that a grain has been given, in place of the field's.
    pub fn own_velocity(&self, index: usize) -> Option<Vec2> {
        if let Members::Given(scatter) = self.members { scatter.points[index].velocity } else { None }
    }

    /// No given velocity is faster.
    pub fn own_top_speed(&self) -> f32 {
        let Members::Given(scatter) = self.members else { return 0.0 };
        scatter.points.iter().filter_map(|point| point.velocity).map(Vec2::length).fold(0.0, f32::max)
    }
}
