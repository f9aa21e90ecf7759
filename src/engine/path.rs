//! What `--path auto` does: a fixed rule where pictures must repeat, and a race where speed is all that matters.

use std::time::{Duration, Instant};

use anyhow::Result;
use glam::UVec2;

use super::scene::Scene;
use super::{Canvas, RenderMode};
use crate::gpu::Queue;
use crate::render::Renderer;
use crate::render::params::RenderPath;

const TIMED_FRAMES: usize = 3;
/// The rule's choice stands unless the other path takes less than this share of its time.
const WINNING_SHARE: f64 = 0.95;
/// Past this many particles, trying the raster path would take seconds.
const TOO_MANY_TO_RACE: usize = 2_000_000;

/// Draws a scene as it stands, off screen.
pub struct PathAutotuner<'a> {
    pub queue: &'a mut Queue,
    pub scene: &'a mut dyn Scene,
    pub frame: UVec2,
    pub particle_scale: f32,
}

impl PathAutotuner<'_> {
    /// `earlier` is the choice that was made when this scene last played.
    pub fn choose(&mut self, purpose: RenderMode, earlier: Option<RenderPath>) -> Result<RenderPath> {
        let prepare =
            |commands: &mut _| self.scene.prepare(commands).map(|subject| (subject.params(), subject.capacity()));
        let ((look, particles), _) = self.queue.submit(prepare)?;
        if !Renderer::can_splat(self.queue.gpu(), self.frame, self.particle_scale, &look) {
            return Ok(RenderPath::Raster);
        }
        // Tile-based GPUs blend on the chip, for far less than atomics in memory cost them.
        let (ruled, rival) = if self.queue.gpu().adapter.tiler {
            (RenderPath::Raster, RenderPath::Compute)
        } else {
            (RenderPath::Compute, RenderPath::Raster)
        };
        match (earlier, purpose) {
            (Some(path), _) => Ok(path),
            (None, RenderMode::Export) => Ok(ruled),
            // Drawing now spares the first particles a wait for their pipelines.
            (None, RenderMode::Preview) => self.best_time(ruled, Duration::ZERO).map(|_| ruled),
            (None, _) if particles >= TOO_MANY_TO_RACE => Ok(RenderPath::Compute),
            (None, RenderMode::Live | RenderMode::Benchmark) => {
                let to_beat = self.best_time(ruled, Duration::MAX)?.mul_f64(WINNING_SHARE);
                Ok(if self.best_time(rival, to_beat * 2)? < to_beat { rival } else { ruled })
            }
        }
    }

    /// The quickest of a few frames. Gives up once that is longer than `hopeless`.
    fn best_time(&mut self, path: RenderPath, hopeless: Duration) -> Result<Duration> {
        let canvas = Canvas::new(self.queue.gpu(), self.frame)?;
        let mut renderer = Renderer::new(self.frame, self.particle_scale, path);
        let mut draw = || {
            let start = Instant::now();
            let ((), submission) = self.queue.submit(|commands| {
                let subject = self.scene.prepare(commands)?;
                renderer.draw(commands, subject, &subject.params(), 1.0 / 60.0, Some((&canvas.image, &[])))
            })?;
            self.queue.wait(submission).map(|()| start.elapsed())
        };
        // The first compiles pipelines.
        draw()?;
        let mut best = Duration::MAX;
        for _ in 0..TIMED_FRAMES {
            best = best.min(draw()?);
            if best > hopeless {
                break;
            }
        }
        Ok(best)
    }
}
