//! Chooses the points of the ink where particles are born.
//!
//! Every sampler first describes its points as straight runs. There are far fewer runs than points, so counting is
//! cheap, and the points can then be written in parallel.

mod contours;
mod depth;
mod fit;
mod lattice;
#[cfg(test)]
mod tests;

use glam::Vec2;
use rayon::prelude::*;

use crate::media::text::Ink;
use crate::show::Sampling;
use contours::Contours;
use depth::DepthField;
use lattice::Lattice;

/// Coverage above this is inside the ink. No pixel has exactly this value.
const HALF_COVERED: f32 = 127.5;

/// Where one particle is born.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// In the ink's pixels.
    pub position: Vec2,
    /// For [`Sampling::Sdf`] only: 0 at the edge, 1 at the deepest point of the ink.
    pub weight: Option<f32>,
}

/// Points `step_px` apart, which may be far below a pixel; none if the step is not above zero.
///
/// Nothing limits their number: [`step_for_count`] gives the smallest step that a budget allows.
pub fn sample(ink: &Ink, sampling: Sampling, step_px: f32, seed: u64) -> Vec<Sample> {
    if !(step_px.is_normal() && step_px > 0.0) {
        return Vec::new();
    }
    let runs = Sampler::new(ink, sampling, seed).runs(step_px);
    if sampling == Sampling::Sdf {
        let depth = DepthField::new(ink);
        expand(&runs, seed, |home, random| depth.scatter(home, step_px, random))
    } else {
        expand(&runs, seed, |position, _| Sample { position, weight: None })
    }
}

/// The step that gives as nearly `count` samples as can be found, and never more.
///
/// Above 1,000 it falls short by under 1%, except for a grid on a plain rectangle, which gains a row at a time.
pub fn step_for_count(ink: &Ink, sampling: Sampling, count: usize, seed: u64) -> f32 {
    let sampler = Sampler::new(ink, sampling, seed);
    let (extent, dimensions) = match &sampler {
        Sampler::Area(lattice) => (lattice.area_px(), 2.0),
        Sampler::Edge(contours) => (contours.length_px(), 1.0),
    };
    fit::step(count, extent, dimensions, |step_px| total(&sampler.runs(step_px)))
}

enum Sampler<'a> {
    Area(Lattice<'a>),
    Edge(Contours),
}

impl<'a> Sampler<'a> {
    fn new(ink: &'a Ink, sampling: Sampling, seed: u64) -> Self {
        match sampling {
            Sampling::Grid => Self::Area(Lattice::square(ink)),
            Sampling::Outline => Self::Edge(Contours::trace(ink)),
            Sampling::Sdf => Self::Area(Lattice::staggered(ink, seed)),
        }
    }

    fn runs(&self, step_px: f32) -> Vec<Run> {
        match self {
            Self::Area(lattice) => lattice.runs(step_px.into()),
            Self::Edge(contours) => contours.runs(step_px.into()),
        }
    }
}

/// Evenly spaced points on a straight line.
struct Run {
    first: Vec2,
    stride: Vec2,
    count: usize,
}

fn total(runs: &[Run]) -> usize {
    runs.iter().map(|run| run.count).sum()
}

/// Each run has its own random numbers, so the result does not depend on the threads.
fn expand(runs: &[Run], seed: u64, place: impl Fn(Vec2, &mut fastrand::Rng) -> Sample + Sync) -> Vec<Sample> {
    let mut samples: Vec<_> = rayon::iter::repeat_n(Sample::default(), total(runs)).collect();
    let mut rest = &mut samples[..];
    let mut random = fastrand::Rng::with_seed(seed);
    let jobs: Vec<_> =
        runs.iter().filter_map(|run| Some((run, rest.split_off_mut(..run.count)?, random.fork()))).collect();
    jobs.into_par_iter().for_each(|(run, samples, mut random)| {
        for (index, sample) in samples.iter_mut().enumerate() {
            *sample = place(run.first + run.stride * index as f32, &mut random);
        }
    });
    samples
}
