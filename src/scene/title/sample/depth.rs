//! How far inside the ink each point lies.

use glam::{FloatExt, Vec2};
use rayon::prelude::*;

use super::{HALF_COVERED, Sample};
use crate::media::text::Ink;

/// How far a point may stray each way, in steps: enough to hide the lattice, too little to leave holes.
const SCATTER: f32 = 0.42;

/// Signed distance to the edge at each pixel centre, in pixels. Outside the ink only its sign is right.
pub struct DepthField {
    depths: Vec<f32>,
    width: usize,
    last_cell: Vec2,
    deepest: f32,
}

impl DepthField {
    pub fn new(ink: &Ink) -> Self {
        let width = ink.size.x as usize;
        let mut depths = vertical_distances(ink);
        depths.par_chunks_mut(width).zip(ink.pixels.par_chunks(width)).for_each(|(row, pixels)| {
            for ((squared, depth), pixel) in squared_distances(row).into_iter().zip(row).zip(pixels) {
                // Whole pixels reach as far as the last one inside; coverage gives the rest of the way.
                *depth = (squared.sqrt() - 1.0).max(0.0) + (f32::from(pixel.coverage) - HALF_COVERED) / 255.0;
            }
        });
        let deepest = depths.iter().copied().fold(f32::EPSILON, f32::max);
        Self { depths, width, last_cell: ink.size.as_vec2() - 2.0, deepest }
    }

    /// Moves a lattice point at random, but not out of the ink, and weighs it by its depth.
    pub fn scatter(&self, home: Vec2, step_px: f32, random: &mut fastrand::Rng) -> Sample {
        let offset = (Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0) * SCATTER * step_px;
        let weighed = |position| (position, self.depth(position));
        let mut tries = [home + offset, home - offset].into_iter().map(weighed);
        let (position, depth) = tries.find(|&(_, depth)| depth > 0.0).unwrap_or_else(|| weighed(home));
        Sample { position, weight: Some((depth / self.deepest).clamp(0.0, 1.0)) }
    }

    fn depth(&self, position: Vec2) -> f32 {
        let centred = (position - 0.5).max(Vec2::ZERO).min(self.last_cell);
        let cell = centred.as_uvec2();
        let blend = centred - cell.as_vec2();
        let first = cell.y as usize * self.width + cell.x as usize;
        let along = |start: usize| FloatExt::lerp(self.depths[start], self.depths[start + 1], blend.x);
        FloatExt::lerp(along(first), along(first + self.width), blend.y)
    }
}

/// From each pixel to the nearest one outside the ink in its column.
fn vertical_distances(ink: &Ink) -> Vec<f32> {
    let width = ink.size.x as usize;
    let mut distances = vec![0.0_f32; ink.pixels.len()];
    for (index, pixel) in ink.pixels.iter().enumerate().skip(width) {
        if f32::from(pixel.coverage) > HALF_COVERED {
            distances[index] = distances[index - width] + 1.0;
        }
    }
    for index in (width..distances.len()).rev() {
        distances[index - width] = distances[index - width].min(distances[index] + 1.0);
    }
    distances
}

/// Squared Euclidean distances along a row of vertical ones: the lower envelope of a parabola on each pixel
/// (Felzenszwalb and Huttenlocher's method).
fn squared_distances(vertical: &[f32]) -> Vec<f32> {
    let lift = |x: usize| f64::from(vertical[x]).powi(2) + (x as f64).powi(2);
    // Each parabola of the envelope, with the position from which it is the lowest.
    let mut envelope = vec![(0, f64::NEG_INFINITY)];
    for x in 1..vertical.len() {
        while let Some(&(last, from)) = envelope.last() {
            let meeting = (lift(x) - lift(last)) / (2 * (x - last)) as f64;
            if meeting > from {
                envelope.push((x, meeting));
                break;
            }
            envelope.pop();
        }
    }
    let mut lowest = 0;
    let distance = |x: usize| {
        while envelope.get(lowest + 1).is_some_and(|&(_, from)| from < x as f64) {
            lowest += 1;
        }
        let nearest = envelope[lowest].0;
        vertical[nearest].powi(2) + (x.abs_diff(nearest) as f32).powi(2)
    };
    (0..vertical.len()).map(distance).collect()
}
