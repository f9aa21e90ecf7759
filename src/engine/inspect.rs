//! What benchmarks ask of an engine between the frames that they time.

use anyhow::{Context, Result};

use super::Engine;
use crate::gpu::Task;
use crate::render::ParticleStats;

impl Engine {
    /// Brings the show to a time, and waits for everything that it is loading by then.
    pub fn settle(&mut self, time: f64) -> Result<()> {
        let stage = self.stage_at(self.programme.moment(time))?;
        let scene = &mut self.stage.insert(stage).scene;
        let ((), submission) = self.queue.submit(|commands| scene.finish_loading(commands))?;
        self.queue.wait(submission)
    }

    /// What the last frame asked of the device.
    pub fn tasks(&self) -> Vec<Task> {
        self.queue.tasks()
    }

    /// Counts the particles of the last frame.
    pub fn census(&mut self) -> Result<ParticleStats> {
        let stage = self.stage.as_mut().context("no frame has been drawn")?;
        let (roll, _) = self.queue.submit(|commands| {
            let subject = stage.scene.prepare(commands)?;
            stage.renderer.collect_stats(commands, subject)
        })?;
        roll.count(&mut self.queue)
    }
}
