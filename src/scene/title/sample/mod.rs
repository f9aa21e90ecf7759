//! Chooses the points of the ink where particles are born.
//!
//! Every sampler first describes its points as straight runs. There are far fewer runs than points, so counting is
//! cheap, and the points can then be written in parallel.

mod contours;
mod depth;
mod fit;
mod lattice;
mod runs;
#[cfg(test)]
mod tests;

pub use runs::Sample;
use runs::{HALF_COVERED, Run, expand, total};

use crate::media::text::Ink;
use crate::scene::title::settings::Sampling;
use contours::Contours;
use depth::DepthField;
use lattice::Lattice;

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
