//! Points as straight runs, and the samples that these expand to.

use glam::Vec2;
use rayon::prelude::*;

/// Coverage above this is inside the ink. No pixel has exactly this value.
pub const HALF_COVERED: f32 = 127.5;

/// Where one particle is born.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// In the ink's pixels.
    pub position: Vec2,
    /// For `sdf` sampling only: 0 at the edge, 1 at the deepest point of the ink.
    pub weight: Option<f32>,
}

/// Evenly spaced points on a straight line.
pub struct Run {
    pub first: Vec2,
    pub stride: Vec2,
    pub count: usize,
}

pub fn total(runs: &[Run]) -> usize {
    runs.iter().map(|run| run.count).sum()
}

/// Each run has its own random numbers, so the result does not depend on the threads.
pub fn expand(runs: &[Run], seed: u64, place: impl Fn(Vec2, &mut fastrand::Rng) -> Sample + Sync) -> Vec<Sample> {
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
