//! Runs scenes on this machine's device, and either times them or estimates their times on another.

use crate::scene::terrain::TerrainSettings;
use std::rc::Rc;
use std::time::Instant;

use anyhow::{Context, Result};

use super::bench_scene::{BenchScene, Sample};
use super::estimate::DeviceFile;
use super::report::{Device, Lap, Pass, Run, Sustained};
use super::scenes::Case;
use super::work::{self, Work};
use super::{html, picture};
use crate::app::measure::work::Provenance;
use crate::core::math::statistics::{Percentiles, median};
use crate::engine::device_options;
use crate::gpu::{DeviceOptions, Gpu};
use crate::render::RenderPath;
use crate::show::Show;

/// How many frames have their work counted, in a scene that changes and in one that does not.
const COUNTED_FRAMES: u32 = 12;
const COUNTED_STEADY_FRAMES: u32 = 2;

/// How to run a scene.
#[derive(Clone, Copy, Default)]
pub struct Plan {
    pub warm_up: u32,
    pub frames: u32,
    /// Repeats the frames for this many seconds.
    pub sustain: Option<f64>,
    /// Whether to keep a picture for the HTML page.
    pub illustrate: bool,
}

#[derive(Default)]
pub struct BenchRunner {
    /// The device that times are estimated for, in place of being measured here.
    absent: Option<DeviceFile>,
    /// Kept open from scene to scene, with its compiled pipelines.
    open: Option<(DeviceOptions, Rc<Gpu>)>,
}

impl BenchRunner {
    pub fn new(absent: Option<DeviceFile>) -> Self {
        Self { absent, open: None }
    }

    pub fn source(&self) -> Provenance {
        if self.absent.is_some() { Provenance::Estimated } else { Provenance::Measured }
    }

    /// The device that the times are of.
    pub fn device(&self) -> Result<Device> {
        let here = || self.open.as_ref().map(|(_, gpu)| Device::from(&gpu.adapter));
        self.absent.as_ref().map(|file| file.device.clone()).or_else(here).context("there is no scene to time")
    }

    /// Drop one scene before asking for the next: they share the device's queue.
    pub fn bench_scene(&mut self, show: &Show) -> Result<BenchScene> {
        let options = DeviceOptions { shader_stats: self.absent.is_none(), ..device_options(show) };
        let kept = self.open.take().filter(|(open, _)| *open == options).map(|(_, gpu)| gpu);
        let gpu = kept.map_or_else(|| Gpu::open(&options, None), Ok)?;
        BenchScene::new(&self.open.insert((options, gpu)).1, show)
    }

    /// Draws a frame, and measures or estimates it.
    pub fn sample(&self, bench_scene: &mut BenchScene, time: f64) -> Result<Sample> {
        match &self.absent {
            Some(file) => Ok(file.estimate(&bench_scene.count(time)?)),
            None => bench_scene.time(time),
        }
    }

    /// Runs a scene. It is left with the last timed frame.
    pub fn run(&mut self, case: &Case, plan: Plan) -> Result<(Run, BenchScene)> {
        let mut bench_scene = self.scene_on_the_faster_path(&case.show)?;
        let counted = plan.frames.min(if bench_scene.is_steady() { COUNTED_STEADY_FRAMES } else { COUNTED_FRAMES });
        let counted = bench_scene.moments(counted, plan.warm_up).into_iter().map(|time| bench_scene.count(time));
        let counted = counted.collect::<Result<Vec<_>>>()?;
        let (work, shaders) = (Work::peak(&counted), bench_scene.shaders_of(&counted));
        let reference_frame = plan.illustrate.then(|| bench_scene.reference_frame()).transpose()?;
        let (samples, sustained) = self.samples(&mut bench_scene, plan)?;

        let mut frame_ms = Percentiles::of(samples.iter().map(|sample| sample.frame_ms));
        if let Some(file) = &self.absent {
            (frame_ms.p95, frame_ms.p99) = (frame_ms.p95 * file.jitter, frame_ms.p99 * file.jitter);
        }
        let (show, (path, capacity)) = (&case.show, bench_scene.workload()?);
        let budgets = work::verdicts(show, frame_ms.p95, self.source(), &work);
        let run = Run {
            scene: case.name.clone(),
            sweep: case.swept.clone(),
            profile: show.stage.profile.to_string(),
            path,
            particles: case.settings::<TerrainSettings>().map_or(capacity, |terrain| terrain.particles),
            size: show.size().to_array(),
            source: self.source(),
            frame_ms,
            cpu_ms: Percentiles::of(samples.iter().map(|sample| sample.cpu_ms)),
            gpu_ms: Percentiles::of(samples.iter().map(Sample::gpu_ms)),
            passes: passes(&samples),
            work_source: Provenance::Counted,
            work,
            shaders,
            budget_ms: show.budget_ms(),
            within_budget: budgets.iter().all(|verdict| verdict.within),
            budgets,
            sustained,
            timeline: samples.iter().map(|sample| [sample.time, sample.frame_ms]).collect(),
            picture: reference_frame
                .map(|reference_frame| picture::jpeg_uri(&reference_frame, html::PICTURE_WIDTH))
                .transpose()?,
        };
        Ok((run, bench_scene))
    }

    /// A device that is not here cannot race the two paths, so their estimates do.
    fn scene_on_the_faster_path(&mut self, show: &Show) -> Result<BenchScene> {
        let mut show = show.clone();
        if self.absent.is_some() && show.path().is_none() {
            let mut total_ms = |path| {
                show.stage.path = Some(path);
                let mut bench_scene = self.bench_scene(&show)?;
                let moments = bench_scene.moments(3, 0).into_iter();
                moments.map(|time| Ok(self.sample(&mut bench_scene, time)?.frame_ms)).sum::<Result<f64>>()
            };
            let raster_ms = total_ms(RenderPath::Raster)?;
            // A frame may be too large for the compute path.
            let is_compute = total_ms(RenderPath::Compute).is_ok_and(|compute_ms| compute_ms < raster_ms);
            show.stage.path = Some(if is_compute { RenderPath::Compute } else { RenderPath::Raster });
        }
        self.bench_scene(&show)
    }

    /// Of a sustained run, the last lap: that is what the device can keep up.
    fn samples(&self, bench_scene: &mut BenchScene, plan: Plan) -> Result<(Vec<Sample>, Option<Sustained>)> {
        for time in bench_scene.moments(plan.warm_up, 0) {
            bench_scene.time(time)?;
        }
        let (mut laps, start) = (Vec::new(), Instant::now());
        let moments = bench_scene.moments(plan.frames, plan.warm_up);
        loop {
            let lap = moments.iter().map(|&time| self.sample(bench_scene, time)).collect::<Result<Vec<_>>>()?;
            let seconds = start.elapsed().as_secs_f64();
            laps.push(Lap { seconds, p50_ms: median(lap.iter().map(|sample| sample.frame_ms)) });
            if plan.sustain.is_none_or(|sustain| seconds >= sustain && laps.len() >= Sustained::LEAST_LAPS) {
                return Ok((lap, plan.sustain.map(|_| Sustained::of(laps))));
            }
        }
    }
}

/// Each pass, over the frames that have it.
fn passes(samples: &[Sample]) -> Vec<Pass> {
    let all = || samples.iter().flat_map(|sample| &sample.passes);
    let mut passes: Vec<Pass> = Vec::new();
    for name in all().map(|pass| pass.name) {
        if passes.iter().all(|pass| pass.name != name) {
            let times = all().filter(|pass| pass.name == name).map(|pass| pass.gpu_ms);
            passes.push(Pass { name, gpu_ms: Percentiles::of(times) });
        }
    }
    passes
}
