//! One scene on a device, drawn frame by frame to be timed, counted or looked at.

use std::rc::Rc;
use std::time::Instant;

use anyhow::{Context, Result};
use image::RgbImage;

use super::picture;
use super::work::Counted;
use crate::engine::{Canvas, Engine, Programme, RenderMode, Target};
use crate::gpu::{Gpu, PassTime};
use crate::render::params::RenderPath;
use crate::show::Show;

/// The step of a scene that is the same at all times.
const STEADY_STEP: f64 = 1.0 / 60.0;

/// How long one frame took, or would take.
#[derive(Clone, Debug)]
pub struct Sample {
    /// When in the scene.
    pub time: f64,
    pub frame_ms: f64,
    /// Until it was submitted.
    pub cpu_ms: f64,
    /// Empty on a device without timestamps.
    pub passes: Vec<PassTime>,
}

impl Sample {
    /// Its passes, or else the wait for them.
    pub fn gpu_ms(&self) -> f64 {
        self.passes.iter().map(|pass| pass.gpu_ms).reduce(|sum, ms| sum + ms).unwrap_or(self.frame_ms - self.cpu_ms)
    }
}

pub struct BenchScene {
    engine: Engine,
    canvas: Canvas,
    /// The time of the last frame.
    last: f64,
}

impl BenchScene {
    pub fn new(gpu: &Rc<Gpu>, show: &Show) -> Result<Self> {
        let engine = Engine::new(gpu, Programme::load(show.clone())?, show.size(), RenderMode::Benchmark)?;
        Ok(Self { engine, canvas: Canvas::new(gpu, show.size())?, last: f64::NEG_INFINITY })
    }

    pub fn show(&self) -> &Show {
        &self.engine.programme().show
    }

    /// The path, and the most particles that a frame can simulate.
    pub fn workload(&self) -> Result<(RenderPath, usize)> {
        self.engine.workload().context("no frame was drawn")
    }

    /// Whether the scene is the same at all times.
    pub fn is_steady(&self) -> bool {
        self.engine.programme().moving().iter().all(|span| span.is_empty())
    }

    /// Times spread evenly over what moves; in a steady scene, the frames that follow the first `skipped`.
    pub fn moments(&self, count: u32, skipped: u32) -> Vec<f64> {
        let moving = self.engine.programme().moving().pop().filter(|span| !span.is_empty());
        let moment = |index: u32| match &moving {
            Some(span) => span.start + (span.end - span.start) * (f64::from(index) + 0.5) / f64::from(count),
            None => f64::from(skipped + index) * STEADY_STEP,
        };
        (0..count).map(moment).collect()
    }

    /// The times of some frames in a row, of which the last is at `end`.
    pub fn row(&self, end: f64, frames: u32) -> Vec<f64> {
        (0..frames).rev().map(|before| (end - f64::from(before) * self.step()).max(0.0)).collect()
    }

    /// Draws and times a frame. One that is far from the last is drawn as in a row: after the frame before it.
    pub fn time(&mut self, time: f64) -> Result<Sample> {
        if !(self.last..self.last + 1.5 * self.step().max(STEADY_STEP)).contains(&time) {
            let before = (time - self.step()).max(0.0);
            // The clock has jumped, but photos would have had all that time to load.
            self.engine.settle(before)?;
            self.draw(before)?;
        }
        self.draw(time)
    }

    /// Draws a frame and counts its work.
    pub fn count(&mut self, time: f64) -> Result<Counted> {
        self.time(time)?;
        let (tasks, memory_bytes) = (self.engine.tasks(), self.engine.gpu().memory_bytes());
        Ok(Counted { time, path: self.workload()?.0, tasks, memory_bytes, census: self.engine.census()? })
    }

    /// The last frame: premultiplied RGBA8, row by row.
    pub fn pixels(&mut self) -> Result<Vec<u8>> {
        self.engine.read(&self.canvas)
    }

    /// The last frame, as it is seen.
    pub fn picture(&mut self) -> Result<RgbImage> {
        Ok(picture::flatten(&self.pixels()?, self.engine.frame_size()))
    }

    /// A frame with all its trails, from when a title is half gone and a tour has reached the photos.
    pub fn reference_frame(&mut self) -> Result<RgbImage> {
        let time = self.moments(5, 0)[1];
        self.engine.seek(time, self.step())?;
        self.engine.settle(time)?;
        self.draw(time)?;
        self.picture()
    }

    fn step(&self) -> f64 {
        self.show().fps().time_of(1)
    }

    fn draw(&mut self, time: f64) -> Result<Sample> {
        self.last = time;
        let start = Instant::now();
        let elapsed_ms = || start.elapsed().as_secs_f64() * 1e3;
        let submission = self.engine.draw(time, Target::Canvas(&self.canvas))?;
        let cpu_ms = elapsed_ms();
        self.engine.wait(submission)?;
        Ok(Sample { time, frame_ms: elapsed_ms(), cpu_ms, passes: self.engine.pass_times()? })
    }
}
