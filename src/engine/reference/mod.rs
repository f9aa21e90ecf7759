//! Small scenes with known pictures, which tell whether a device draws right.

mod compare;
mod draw;
mod scenes;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result};

pub use self::compare::Comparison;
use self::draw::ReferenceRun;
pub use self::scenes::{QUICK_SCENES, REFERENCE_SCENES, ReferenceScene};
use crate::gpu::Queue;
use crate::render::RenderPath;

/// How a scene came out, over several attempts.
pub struct Outcome {
    pub wrong_attempts: u32,
    pub worst: Comparison,
}

impl ReferenceScene {
    pub fn check(&self, queue: &mut Queue, path: RenderPath, attempts: u32) -> Result<Outcome> {
        let expected = image::load_from_memory(self.expected)?.into_rgb8();
        let (mut run, mut wrong_attempts, mut worst) = (ReferenceRun::new(queue, self, path)?, 0, None);
        let badness = |it: &Comparison| (!it.is_right(), it.mean_difference);
        for _ in 0..attempts {
            let comparison = Comparison::new(expected.clone(), compare::halved(&run.draw()?));
            wrong_attempts += u32::from(!comparison.is_right());
            worst = worst.filter(|worst| badness(worst) >= badness(&comparison)).or(Some(comparison));
        }
        Ok(Outcome { wrong_attempts, worst: worst.context("nothing was drawn")? })
    }
}
