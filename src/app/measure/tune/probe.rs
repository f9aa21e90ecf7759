//! A quick look at a candidate: a few frames in a row at a few moments give both its time and its pictures.

use anyhow::Result;
use image::RgbImage;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::search::{Outcome, Probe};
use super::space::Space;
use crate::app::measure::bench_scene::BenchScene;
use crate::app::measure::picture::{self, Window};
use crate::app::measure::report::Run;
use crate::app::measure::runner::BenchRunner;
use crate::app::measure::scenes::Case;
use crate::scene::Profile;

/// These are spread over a scene, and its slowest moment is added to them.
const SPREAD_MOMENTS: u32 = 3;
/// Enough for trails to show, and for one frame to escape a stall.
const FRAMES_IN_A_ROW: u32 = 3;

pub struct Prober<'a> {
    pub runner: &'a mut BenchRunner,
    space: Space,
    scenes: Vec<Scene<'a>>,
    progress: &'a ProgressBar,
}

struct Scene<'a> {
    case: &'a Case,
    moments: Vec<f64>,
    /// At each moment, the content of the full-quality frame.
    references: Vec<(Window, RgbImage)>,
    /// The time and error of each profile so far.
    known: Vec<(Profile, [f64; 2])>,
}

impl<'a> Prober<'a> {
    /// `surveys` are the cases' runs at full quality.
    pub fn new(
        runner: &'a mut BenchRunner,
        space: Space,
        cases: &'a [Case],
        surveys: &[Run],
        progress: &'a ProgressBar,
    ) -> Result<Self> {
        let mut scenes = Vec::new();
        for (case, survey) in cases.iter().zip(surveys) {
            let bench_scene = runner.bench_scene(&case.show)?;
            let mut moments = bench_scene.moments(if bench_scene.is_steady() { 0 } else { SPREAD_MOMENTS }, 0);
            drop(bench_scene);
            moments.push(survey.heaviest()[0]);
            moments.sort_by(f64::total_cmp);
            let (ms, pictures) = draw(runner, &case.with_profile(space.full.clone()), &moments)?;
            let windows = pictures.iter().map(Window::around_content);
            let references = windows.zip(&pictures).map(|(window, picture)| (window, window.cut(picture))).collect();
            scenes.push(Scene { case, moments, references, known: vec![(space.full.clone(), [ms, 0.0])] });
        }
        Ok(Self { runner, space, scenes, progress })
    }
}

impl Probe for Prober<'_> {
    fn probe(&mut self, levels: &[u8]) -> Result<Outcome> {
        let (mut outcome, count) = (Outcome { scene_ms: Vec::new(), error: 0.0 }, self.scenes.len());
        for scene in &mut self.scenes {
            let [ms, error] = scene.probe(self.runner, self.space.profile_for(scene.case, levels))?;
            outcome.scene_ms.push(ms);
            outcome.error += error / count as f64;
        }
        self.progress.inc(1);
        Ok(outcome)
    }
}

impl Scene<'_> {
    fn probe(&mut self, runner: &mut BenchRunner, profile: Profile) -> Result<[f64; 2]> {
        if let Some((_, found)) = self.known.iter().find(|(known, _)| *known == profile) {
            return Ok(*found);
        }
        let (ms, pictures) = draw(runner, &self.case.with_profile(profile.clone()), &self.moments)?;
        let pairs = self.references.par_iter().zip(&pictures);
        let errors = pairs.map(|((window, reference), picture)| picture::error(reference, &window.cut(picture)));
        let found = [ms, errors.sum::<Result<f64>>()? / pictures.len() as f64];
        self.known.push((profile, found));
        Ok(found)
    }
}

/// The time of the slowest moment, and a picture of each.
fn draw(runner: &mut BenchRunner, case: &Case, moments: &[f64]) -> Result<(f64, Vec<RgbImage>)> {
    let (mut bench_scene, mut times, mut pictures) = (runner.bench_scene(&case.show)?, Vec::new(), Vec::new());
    for &moment in moments {
        times.push((quickest_ms(runner, &mut bench_scene, moment)?, moment));
        pictures.push(bench_scene.picture()?);
    }
    // A moment may only have met a busy period, so the slowest counts once it has been slow twice.
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut slowest_ms = 0.0f64;
    for (ms, moment) in times {
        if ms > slowest_ms {
            slowest_ms = slowest_ms.max(ms.min(quickest_ms(runner, &mut bench_scene, moment)?));
        }
    }
    Ok((slowest_ms, pictures))
}

fn quickest_ms(runner: &BenchRunner, bench_scene: &mut BenchScene, moment: f64) -> Result<f64> {
    let mut row = bench_scene.row(moment, FRAMES_IN_A_ROW).into_iter();
    row.try_fold(f64::INFINITY, |quickest, time| Ok(quickest.min(runner.sample(bench_scene, time)?.frame_ms)))
}
