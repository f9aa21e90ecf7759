//! Finds the best-looking profile whose 95th percentile frame is within a budget.

mod probe;
mod report;
mod search;
mod space;
#[cfg(test)]
mod tests;

use anyhow::Result;
use glam::UVec2;
use indicatif::ProgressBar;

use self::probe::Prober;
pub use self::report::{Candidate, Tuning};
use self::report::{Downgrade, Exhibit};
use self::search::{Levels, Search, with};
use self::space::{Knob, Space};
use super::html;
use super::picture::{self, Window};
use super::report::Run;
use super::runner::{BenchRunner, Plan};
use super::scenes::Case;
use super::stored::Stamp;
use crate::core::math::statistics::greatest;
use crate::scene::Profile;
use crate::settings::NameOrFile;

/// The share of the budget that is aimed for, so that the next run is within it too.
const AIM: f64 = 0.92;
/// A confirming run within these shares of the budget ends the search.
const NEAR_ENOUGH: std::ops::RangeInclusive<f64> = 0.88..=0.96;
/// A frame that takes this many times as long as the heaviest moment was held up by something else.
const STALL: f64 = 1.15;
const MOST_CONFIRMATIONS: usize = 5;
/// The part of a frame that the page shows pixel for pixel.
const DETAIL_SIZE: UVec2 = UVec2::new(360, 240);

/// A choice of levels, and a whole fresh run of each scene at them.
struct Confirmed {
    levels: Levels,
    /// The time that the search was given.
    target_ms: f64,
    error: f64,
    runs: Vec<Run>,
}

/// `cases` are the scenes of one show, whose own profile is the full quality and sets the budget.
pub fn tune(
    runner: &mut BenchRunner,
    name: &str,
    cases: &[Case],
    plan: Plan,
    progress: &ProgressBar,
) -> Result<Tuning> {
    let (illustrate, plan) = (plan.illustrate, Plan { illustrate: false, ..plan });
    let surveys = run_all(runner, cases, &cases[0].show.profile, plan)?;
    let (space, budget_ms) = (space_of(cases, &surveys), cases[0].show.budget_ms());
    let mut search = Search::new(space.ladders(), Prober::new(runner, space.clone(), cases, &surveys, progress)?);
    let full = vec![0; space.knobs.len()];

    let Confirmed { levels, target_ms, runs, .. } = confirm(&mut search, &space, cases, plan, &surveys)?;

    let tuned_ms = search.outcome(&levels)?.ms();
    let uniform = uniform_within(&mut search, &space, target_ms.max(tuned_ms))?;
    let downgrades = downgrades(&mut search, &space, &levels)?;
    let tried = Vec::from_iter(search.tried.iter().map(|(levels, outcome)| Candidate {
        ms: outcome.ms(),
        error: outcome.error,
        changes: report::changes(&space.full, &space.profile(levels)),
        is_uniform: *levels == space.uniform(levels.iter().copied().max().unwrap_or(0)),
    }));
    let shown = [&full, &levels, &uniform];
    let candidate = |levels| tried[search.tried.iter().position(|(it, _)| it == levels).unwrap_or(0)].clone();
    let [full, tuned, uniform] = shown.map(candidate);
    let profiles = shown.map(|levels| space.profile(levels));
    let exhibits = cases.iter().filter(|_| illustrate).map(|case| exhibit(runner, case, &profiles));
    Ok(Tuning {
        stamp: Stamp::current(),
        exhibits: exhibits.collect::<Result<_>>()?,
        device: runner.device()?,
        scene: name.to_owned(),
        source: runner.source(),
        budget_ms,
        within_budget: slowest(&runs) <= budget_ms,
        full_p95_ms: slowest(&surveys),
        p95_ms: slowest(&runs),
        profile: Profile { budget_ms: Some(budget_ms), ..space.profile(&levels) },
        full,
        tuned,
        uniform,
        downgrades,
        runs,
        tried,
    })
}

/// Searches, runs what was found in full, and searches again with what that run showed.
fn confirm(
    search: &mut Search<Prober>,
    space: &Space,
    cases: &[Case],
    plan: Plan,
    surveys: &[Run],
) -> Result<Confirmed> {
    let (full, budget_ms) = (vec![0; space.knobs.len()], surveys[0].budget_ms);
    // A probe takes the quickest of a few frames, so its time is scaled by what whole runs are found to take.
    let aim = |probed_ms: f64, runs: &[Run]| {
        let p95_ms = greatest(runs.iter().map(|run| run.frame_ms.p95.min(STALL * run.heaviest()[1].max(probed_ms))));
        let most_ms = if slowest(runs) > budget_ms { 0.99 * probed_ms } else { f64::INFINITY };
        (probed_ms * AIM * budget_ms / p95_ms).min(most_ms)
    };
    let full_ms = search.outcome(&full)?.ms();
    let mut target_ms = if slowest(surveys) <= budget_ms { full_ms } else { aim(full_ms, surveys) };
    let mut confirmed: Vec<Confirmed> = Vec::new();
    while confirmed.len() < MOST_CONFIRMATIONS {
        // Tried first, so that the search never ends worse than this.
        uniform_within(search, space, target_ms)?;
        let levels = search.best_within(target_ms)?;
        if confirmed.iter().any(|earlier| earlier.levels == levels) {
            break;
        }
        let (outcome, profile) = (search.outcome(&levels)?, space.profile(&levels));
        let mut runs = run_all(search.prober.runner, cases, &profile, plan)?;
        // One busy period must not cost a whole step of quality, so a miss is run again before it is believed.
        if slowest(&runs) > NEAR_ENOUGH.end() * budget_ms {
            let again = run_all(search.prober.runner, cases, &profile, plan)?;
            runs = std::cmp::min_by(runs, again, |a, b| slowest(a).total_cmp(&slowest(b)));
        }
        let (share, next_ms) = (slowest(&runs) / budget_ms, aim(outcome.ms(), &runs));
        confirmed.push(Confirmed { levels, target_ms, error: outcome.error, runs });
        if NEAR_ENOUGH.contains(&share) {
            break;
        }
        target_ms = next_ms;
    }
    Ok(choose(confirmed, budget_ms))
}

fn run_all(runner: &mut BenchRunner, cases: &[Case], profile: &Profile, plan: Plan) -> Result<Vec<Run>> {
    let run = |case: &Case| {
        let mut case = case.with_profile(profile.clone());
        case.show.stage.profile = NameOrFile::Name("tuned".into());
        Ok(runner.run(&case, plan)?.0)
    };
    cases.iter().map(run).collect()
}

fn slowest(runs: &[Run]) -> f64 {
    greatest(runs.iter().map(|run| run.frame_ms.p95))
}

/// Full quality is the show's profile at the show's size and rate, on the path of its slowest scene.
fn space_of(cases: &[Case], surveys: &[Run]) -> Space {
    let show = &cases[0].show;
    let largest_grain = show.profile.largest_grain * show.size().y as f32 / show.profile.size.y as f32;
    let full = Profile {
        size: show.size(),
        fps: show.fps(),
        largest_grain: largest_grain.clamp(1.0, 200.0),
        path: surveys.iter().max_by(|a, b| a.frame_ms.p95.total_cmp(&b.frame_ms.p95)).map(|run| run.path),
        ..show.profile.clone()
    };
    for case in cases {
        let is_fixed = !Knob::Particles.affects(case) && !Knob::TerrainParticles.affects(case);
        if is_fixed && matches!(case.scene().kind.name, "title" | "gallery") {
            log::warn!("{} sets its own particles, which no profile can lower: remove that to tune them", case.name);
        }
    }
    let titles = cases.iter().zip(surveys).filter(|(case, _)| Knob::Particles.affects(case));
    Space::new(full, cases, titles.map(|(_, run)| run.particles).max().unwrap_or(0))
}

fn uniform_within(search: &mut Search<Prober>, space: &Space, target_ms: f64) -> Result<Levels> {
    let last = space.uniform(u8::MAX).into_iter().max().unwrap_or(0);
    let is_full_enough = search.outcome(&space.uniform(0))?.ms() <= target_ms;
    search.first_within(if is_full_enough { 1 } else { last + 1 }, target_ms, |level| space.uniform(level))
}

/// The best-looking of those with room to spare, or else the fastest.
fn choose(mut confirmed: Vec<Confirmed>, budget_ms: f64) -> Confirmed {
    let tightness = |it: &Confirmed| match slowest(&it.runs) / budget_ms {
        share if share <= *NEAR_ENOUGH.end() || (share <= 1.0 && it.error == 0.0) => 0.0,
        share => share,
    };
    confirmed.sort_by(|a, b| tightness(a).total_cmp(&tightness(b)).then(a.error.total_cmp(&b.error)));
    confirmed.swap_remove(0)
}

/// Takes back each downgrade alone, to see what it saves and costs.
fn downgrades(search: &mut Search<Prober>, space: &Space, levels: &[u8]) -> Result<Vec<Downgrade>> {
    let (tuned, mut downgrades) = (search.outcome(levels)?, Vec::new());
    for (index, knob) in space.knobs.iter().enumerate().filter(|&(index, _)| levels[index] > 0) {
        let (without, setting) = (search.outcome(&with(levels, index, 0))?, knob.to_string());
        let [from, to] = [&space.full, &space.profile(levels)].map(|profile| report::value_of(profile, &setting));
        // In a show, a setting saves time in its own scenes, which need not be the slowest.
        let savings = without.scene_ms.iter().zip(&tuned.scene_ms).map(|(without, with)| without - with);
        let saved_ms = savings.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0);
        downgrades.push(Downgrade { setting, from, to, saved_ms, added_error: tuned.error - without.error });
    }
    Ok(downgrades)
}

fn exhibit(runner: &mut BenchRunner, case: &Case, profiles: &[Profile; 3]) -> Result<Exhibit> {
    let (mut pictures, mut detail) = (Vec::new(), None);
    for profile in profiles {
        let mut bench_scene = runner.bench_scene(&case.with_profile(profile.clone()).show)?;
        let reference_frame = bench_scene.reference_frame()?;
        let detail = *detail.get_or_insert_with(|| Window::around_content(&reference_frame).narrowed(DETAIL_SIZE));
        pictures.push([
            picture::jpeg_uri(&reference_frame, html::PICTURE_WIDTH)?,
            picture::png_uri(&detail.cut(&reference_frame))?,
        ]);
    }
    Ok(Exhibit { scene: case.name.clone(), pictures })
}
