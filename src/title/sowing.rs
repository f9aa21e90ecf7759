//! Where a title's grains are born, and everything besides the ink that decides it.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::figure::Figure;
use super::sample::{Sample, sample, step_for_count};
use crate::cloud::ensure_room_for;
use crate::show::{Profile, TitleSettings};

/// The same recipe on the same ink gives the same grains, so baked ones are used wherever theirs is asked for.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Recipe {
    sampling: String,
    seed: u64,
    least_step: f32,
    most_grains: usize,
    /// Each figure's.
    scales: Vec<f32>,
}

#[derive(Clone)]
pub struct Sowing {
    pub recipe: Recipe,
    /// The distance between grains, in design pixels.
    pub step: f32,
    /// For each figure.
    pub samples: Vec<Vec<Sample>>,
}

/// The ink is so small or thin that every grain misses it.
#[derive(Debug)]
pub enum NoGrain {
    ThinInk,
    NarrowFrame(glam::UVec2),
}

impl std::fmt::Display for NoGrain {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::ThinInk => write!(
                formatter,
                "no grain falls on the ink: use a smaller --sample-step, more --particles, or fewer words to a line"
            ),
            Self::NarrowFrame(size) => write!(
                formatter,
                "a frame of {}x{} is too narrow for the title, which shrinks to nothing: use a wider --size",
                size.x, size.y
            ),
        }
    }
}

impl Sowing {
    pub fn new(figures: &[Figure], settings: &TitleSettings, profile: &Profile, baked: Option<&Self>) -> Result<Self> {
        let &TitleSettings { sampling, seed, particles, sample_step, .. } = settings;
        let recipe = Recipe {
            sampling: sampling.to_string(),
            seed,
            least_step: if particles.is_some() { 0.0 } else { sample_step },
            most_grains: particles.unwrap_or(profile.particles),
            scales: figures.iter().map(|figure| figure.scale).collect(),
        };
        if let Some(baked) = baked.filter(|baked| baked.recipe == recipe) {
            return Ok(baked.clone());
        }
        if let Some(each) = particles {
            ensure_room_for(each * figures.len())?;
        }
        let steps = figures.iter().map(|figure| step_for_count(&figure.ink, sampling, recipe.most_grains, seed));
        let step = steps.fold(recipe.least_step, f32::max);
        let samples: Vec<_> = figures.iter().map(|figure| sample(&figure.ink, sampling, step, seed)).collect();
        ensure!(samples.iter().all(|samples| !samples.is_empty()), NoGrain::ThinInk);
        Ok(Self { recipe, step, samples })
    }
}
