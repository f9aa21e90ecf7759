//! The front that sweeps across a shape. Particles and solid letters both take their turn from here.

use glam::{FloatExt, Vec2};

use super::shape::PlacedShape;
use crate::core::math::{NoiseTile, Random, Rect};
use crate::scene::title::TitleSettings;
use crate::scene::title::settings::SweepFrom;

/// The widths of the noise's features, in design pixels.
const BEND_SIZE: f32 = 130.0;
const CHUNK_SIZE: f32 = 31.0;
const FLAKE_SIZE: f32 = 7.0;
const SPECK_SIZE: f32 = 1.5;
/// How much of its slot in the sweep a letter takes, when they go one by one.
const LETTER_SHARE: f32 = 0.45;

pub struct Front<'a> {
    settings: &'a TitleSettings,
    noise: &'a NoiseTile,
    /// What it crosses, in design pixels.
    pub bounds: Rect,
    pub right_to_left: bool,
    /// Each letter's place in the order and its bounds, when they go one by one.
    letters: Vec<(f32, Rect)>,
}

impl<'a> Front<'a> {
    pub fn new(shape: &PlacedShape, settings: &'a TitleSettings, noise: &'a NoiseTile) -> Self {
        let right_to_left = shape.artwork.traits.right_to_left;
        let mut front = Self { right_to_left, ..Self::over(shape.bounds, settings, noise) };
        if settings.by_letter && shape.ink.letters > 1 {
            front.letters = front.ordered(letter_bounds(shape));
        }
        front
    }

    /// For an area with no letters.
    pub fn over(bounds: Rect, settings: &'a TitleSettings, noise: &'a NoiseTile) -> Self {
        Self { settings, noise, bounds, right_to_left: false, letters: Vec::new() }
    }

    /// When a point goes, from 0 at the start of the sweep to 1 at its end.
    pub fn turn(&self, point: Vec2, letter: u16) -> f32 {
        let settings = self.settings;
        if settings.sweep_from == SweepFrom::All {
            return 0.0;
        }
        let bent = |bounds| {
            let bend = settings.bend * self.noise.at(point / BEND_SIZE);
            (self.distance(bounds, point) + bend).clamp(0.0, 1.0)
        };
        let (distance, raggedness) = match self.letters.get(usize::from(letter)) {
            Some(&(place, bounds)) => {
                let slots = (self.letters.len() - 1) as f32 + LETTER_SHARE;
                ((place + LETTER_SHARE * bent(bounds)) / slots, (2.0 * settings.crumble / slots).min(settings.crumble))
            }
            None => (bent(self.bounds), settings.crumble),
        };
        settings.sweep_curve.at(distance).lerp(self.weakness(point), raggedness)
    }

    /// From 0 at the edge where the sweep starts to 1 at the far one.
    fn distance(&self, bounds: Rect, point: Vec2) -> f32 {
        let share = bounds.share_of(point);
        let along_reading = if self.right_to_left { 1.0 - share.x } else { share.x };
        match self.settings.sweep_from {
            SweepFrom::Tail => 1.0 - along_reading,
            SweepFrom::Head => along_reading,
            SweepFrom::Top => share.y,
            SweepFrom::Bottom => 1.0 - share.y,
            SweepFrom::Centre => point.distance(bounds.centre()) / (bounds.size().length() / 2.0),
            SweepFrom::All => 0.0,
        }
    }

    /// In [0, 1], at three scales, so that letters break into chunks, then flakes, then specks.
    fn weakness(&self, point: Vec2) -> f32 {
        let speck = (point / SPECK_SIZE).floor().as_ivec2();
        let speck = Random::new(self.settings.seed, (speck.x as u64) << 32 ^ speck.y as u64).unit() - 0.5;
        let turned = |angle: f32| Vec2::from_angle(angle).rotate(point);
        let (chunk, flake) = (self.noise.at(turned(0.6) / CHUNK_SIZE), self.noise.at(turned(1.9) / FLAKE_SIZE));
        (0.5 + 0.42 * chunk + 0.26 * flake + 0.42 * speck).clamp(0.0, 1.0)
    }

    fn ordered(&self, bounds: Vec<Rect>) -> Vec<(f32, Rect)> {
        let mut order: Vec<_> = (0..bounds.len()).collect();
        let distance = |letter: usize| self.distance(self.bounds, bounds[letter].centre());
        match self.settings.sweep_from {
            SweepFrom::Head => {}
            SweepFrom::Tail => order.reverse(),
            _ => order.sort_by(|&a, &b| distance(a).total_cmp(&distance(b))),
        }
        let mut letters: Vec<_> = bounds.iter().map(|&bounds| (0.0, bounds)).collect();
        order.into_iter().enumerate().for_each(|(place, letter)| letters[letter].0 = place as f32);
        letters
    }
}

fn letter_bounds(shape: &PlacedShape) -> Vec<Rect> {
    let mut bounds = vec![Rect::EMPTY; shape.ink.letters.into()];
    for (y, row) in shape.ink.pixels.chunks(shape.ink.size.x as usize).enumerate() {
        for (x, pixel) in row.iter().enumerate().filter(|(_, pixel)| pixel.coverage > 0) {
            let letter = &mut bounds[usize::from(pixel.letter)];
            *letter = letter.union(Rect::around(shape.place(Vec2::new(x as f32, y as f32) + 0.5), Vec2::ONE));
        }
    }
    // A letter too small to own a pixel here may own one in a larger frame.
    bounds.into_iter().map(|letter| if letter == Rect::EMPTY { shape.bounds } else { letter }).collect()
}
