//! Benchmarks: frames are timed one at a time, from the start of their CPU work until the device has finished them.

mod report;
mod scenes;

use std::time::Instant;

use anyhow::{Context, Result};

use self::report::{Pass, Percentiles};
pub use self::report::{Report, Run};
pub use self::scenes::{BUILT_IN_SCENES, show_for};
use crate::engine::{Canvas, Engine, Programme, Target};

/// How many frames to draw.
#[derive(Clone, Copy)]
pub struct Effort {
    pub warm_up: u32,
    pub frames: u32,
}

/// Times an engine's show, and leaves the last timed frame on the canvas.
pub fn run(name: &str, engine: &mut Engine, canvas: &Canvas, effort: Effort) -> Result<Run> {
    let mut frame_ms = Vec::new();
    let mut passes: Vec<(&str, Vec<f64>)> = Vec::new();
    let (mut last, step) = (f64::NEG_INFINITY, engine.programme().show.fps().time_of(1));
    for (frame, time) in (0..).zip(frame_times(engine.programme(), effort)) {
        // A frame far from the last is timed as it would be in a row: one step after another.
        if !(last..last + 1.5 * step.max(STEADY_STEP)).contains(&time) {
            let ticket = engine.draw((time - step).max(0.0), Target::Trails)?;
            engine.wait(ticket)?;
        }
        last = time;
        let start = Instant::now();
        let ticket = engine.draw(time, Target::Canvas(canvas))?;
        engine.wait(ticket)?;
        if frame < effort.warm_up {
            continue;
        }
        frame_ms.push(start.elapsed().as_secs_f64() * 1e3);
        for pass in engine.pass_times()? {
            match passes.iter_mut().find(|(name, _)| *name == pass.name) {
                Some((_, times)) => times.push(pass.gpu_ms),
                None => passes.push((pass.name, vec![pass.gpu_ms])),
            }
        }
    }
    let (path, particles) = engine.workload().context("no frame was drawn")?;
    let (frame_ms, budget_ms) = (Percentiles::of(frame_ms), step * 1e3);
    Ok(Run {
        scene: name.to_owned(),
        profile: engine.programme().show.stage.profile.to_string(),
        path: path.to_string(),
        particles,
        size: engine.frame_size().to_array(),
        source: "measured",
        frame_ms,
        passes: passes.into_iter().map(|(name, times)| Pass { name, gpu_ms: Percentiles::of(times) }).collect(),
        memory_bytes: engine.gpu().memory_bytes(),
        budget_ms,
        within_budget: frame_ms.p95 <= budget_ms,
    })
}

/// The step of a scene that is the same at all times.
const STEADY_STEP: f64 = 1.0 / 60.0;

/// The warm-up and then the timed frames, each spread evenly over what moves.
fn frame_times(programme: &Programme, effort: Effort) -> Vec<f64> {
    let moving = programme.moving();
    let total: f64 = moving.iter().map(|span| span.end - span.start).sum();
    if total <= 0.0 {
        return (0..effort.warm_up + effort.frames).map(|frame| f64::from(frame) * STEADY_STEP).collect();
    }
    let time_at = |share: f64| {
        let mut left = share * total;
        moving.iter().find_map(|span| {
            left -= span.end - span.start;
            (left <= 0.0).then_some(span.end + left)
        })
    };
    let shares = |frames: u32| (0..frames).map(move |frame| (f64::from(frame) + 0.5) / f64::from(frames));
    shares(effort.warm_up).chain(shares(effort.frames)).filter_map(time_at).collect()
}
