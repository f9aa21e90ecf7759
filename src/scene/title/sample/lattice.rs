//! The points of a lattice that fall inside the ink, with coverage interpolated between pixel centres.

use glam::{DVec2, Vec2};
use rayon::prelude::*;

use super::{HALF_COVERED, Run};
use crate::media::text::{Ink, InkPixel};

/// One over the golden ratio squared: no two rows shifted by it line up.
const GOLDEN_SHIFT: f64 = 0.381_966_011_250_105;

/// One point for each square step, anchored at the corner of the ink's bounds.
pub struct Lattice<'a> {
    ink: &'a Ink,
    /// Rows are this much closer than a step, and their points this much further apart.
    rows_per_step: f64,
    /// Where the first row's points start, and how far each next row's shift, as shares of their spacing.
    phase: f64,
    shift: f64,
}

impl<'a> Lattice<'a> {
    pub fn square(ink: &'a Ink) -> Self {
        Self { ink, rows_per_step: 1.0, phase: 0.5, shift: 0.0 }
    }

    /// Nearly hexagonal, and tilted, so that no stroke can hide between rows or columns.
    pub fn staggered(ink: &'a Ink, seed: u64) -> Self {
        Self { ink, rows_per_step: 3.0, phase: fastrand::Rng::with_seed(seed).f64(), shift: GOLDEN_SHIFT }
    }

    pub fn area_px(&self) -> f64 {
        self.ink.pixels.iter().filter(|pixel| f32::from(pixel.coverage) > HALF_COVERED).count() as f64
    }

    pub fn runs(&self, step_px: f64) -> Vec<Run> {
        let spacing = DVec2::new(step_px * self.rows_per_step, step_px / self.rows_per_step);
        let margin = f64::from(Ink::MARGIN);
        let rows = ((f64::from(self.ink.size.y) - margin) / spacing.y).ceil() as usize;
        let row_runs = |row: usize| {
            let phase = (self.phase + self.shift * row as f64).fract();
            let origin = margin + DVec2::new(phase, row as f64 + 0.5) * spacing;
            self.spans(origin.y).into_iter().filter_map(move |span| {
                let [first, end] = span.map(|x| ((x - origin.x) / spacing.x).ceil());
                (end > first).then(|| Run {
                    first: (origin + DVec2::X * first * spacing).as_vec2(),
                    stride: Vec2::X * spacing.x as f32,
                    count: (end - first) as usize,
                })
            })
        };
        (0..rows).into_par_iter().flat_map_iter(row_runs).collect()
    }

    /// Where the level line at `y` enters and leaves the ink.
    fn spans(&self, y: f64) -> Vec<[f64; 2]> {
        let width = self.ink.size.x as usize;
        let (row, blend) = ((y - 0.5) as usize, (y - 0.5).fract() as f32);
        let mut rows = self.ink.pixels.chunks_exact(width).skip(row);
        let (Some(upper), Some(lower)) = (rows.next(), rows.next()) else { return Vec::new() };
        let excess = |(above, below): (&InkPixel, &InkPixel)| {
            let (above, below) = (f32::from(above.coverage), f32::from(below.coverage));
            above + (below - above) * blend - HALF_COVERED
        };
        let mut crossings = Vec::new();
        let mut left = -HALF_COVERED;
        for (x, right) in upper.iter().zip(lower).map(excess).enumerate() {
            if (left > 0.0) != (right > 0.0) {
                crossings.push(x as f64 - 0.5 + f64::from(left / (left - right)));
            }
            left = right;
        }
        crossings.as_chunks().0.to_vec()
    }
}
