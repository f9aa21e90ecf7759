//! The search, on made-up scenes whose best answer is found by trying everything.

mod grid;

use anyhow::Result;

use super::search::{Cost, Outcome, Probe, Search};
use super::space::{Knob, Space};
use crate::app::measure::scenes::Case;
use crate::scene::Profile;
use crate::settings::Assignment;

const LOWEST: [u8; 4] = [16, 16, 1, 1];

type Scene = fn(&[u8]) -> Outcome;

impl Probe for Scene {
    fn probe(&mut self, levels: &[u8]) -> Result<Outcome> {
        Ok(self(levels))
    }
}

fn explored(scene: Scene, target_ms: Option<f64>) -> Search<Scene> {
    let mut search = Search::new(LOWEST.to_vec(), target_ms, scene);
    for seed in [[0; 4], [8, 8, 0, 0], [16, 16, 0, 0], [4, 0, 0, 0], [0, 4, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]] {
        search.try_out(&seed).unwrap();
    }
    search.explore().unwrap();
    search
}

fn least_error(scene: Scene, ms: f64) -> f64 {
    let all = (0..17 * 17 * 4u16)
        .map(|index| scene(&[index % 17, index / 17 % 17, index / 289 % 2, index / 578].map(|it| it as u8)));
    all.filter(|it| it.cost.fits(ms)).map(|it| it.error).fold(f64::INFINITY, f64::min)
}

fn share(level: u8) -> f64 {
    0.5f64.powf(f64::from(level) / 4.0)
}

/// Particles, pixels whose first step costs time, a glow that is dear, and a path that is far slower.
fn one_scene(levels: &[u8]) -> Outcome {
    let [particles, pixels, no_glow, slow_path] = [0, 1, 2, 3].map(|knob| f64::from(levels[knob]));
    let resampling = if pixels > 0.0 { 4.0 } else { 0.0 };
    let ms = 2.0 + 20.0 * share(levels[0]) + 10.0 * share(levels[1]) + resampling + 8.0 * (1.0 - no_glow);
    let error = (2.0 * particles).hypot(5.0 * pixels).hypot(12.0 * no_glow);
    Outcome { cost: Cost { ms: ms * (1.0 + 9.0 * slow_path), load: 0.0 }, error }
}

fn two_equally_slow_scenes(levels: &[u8]) -> Outcome {
    let ms = 20.0 * share(levels[0].min(levels[1]));
    Outcome { cost: Cost { ms, load: 0.0 }, error: levels.iter().copied().map(f64::from).sum() }
}

/// Its pixels move twice as many bytes as they may.
fn over_a_counted_budget(levels: &[u8]) -> Outcome {
    let outcome = one_scene(levels);
    Outcome { cost: Cost { load: 1.99 * share(levels[1]), ..outcome.cost }, ..outcome }
}

#[test]
fn nothing_within_a_time_has_a_tenth_less_error_and_more_time_never_looks_worse() {
    for scene in [one_scene, two_equally_slow_scenes, over_a_counted_budget] {
        let (search, mut last_error) = (explored(scene, None), f64::INFINITY);
        for ms in (2..90).map(|halves| f64::from(halves) / 2.0) {
            let (found, least) =
                (scene(&search.best_within(ms).unwrap_or_else(|| search.nearest())), least_error(scene, ms));
            assert!(
                least.is_infinite() || found.cost.fits(ms) && least >= 0.9 * found.error,
                "{found:?} in {ms} ms, where {least} is best"
            );
            assert!(found.error <= last_error && found.cost.load <= 1.0, "{found:?} in {ms} ms, after {last_error}");
            last_error = found.error;
        }
    }
}

#[test]
fn one_time_is_searched_in_few_tries() {
    for ms in [39.0, 30.0, 20.0, 15.0, 10.0] {
        let search = explored(one_scene, Some(ms));
        let (found, least) = (one_scene(&search.best_within(ms).unwrap()), least_error(one_scene, ms));
        assert!(least >= 0.9 * found.error, "{found:?} in {ms} ms, where {least} is best");
        assert!(search.outcomes().count() < 40, "{} tries", search.outcomes().count());
    }
}

#[test]
fn an_impossible_time_gives_about_the_fastest() {
    let found = one_scene(&explored(one_scene, Some(1.0)).nearest());
    assert!(found.cost.ms <= 1.03 * one_scene(&[16, 16, 1, 0]).cost.ms, "{found:?}");
}

#[test]
fn a_pick_that_a_whole_run_finds_too_slow_gives_way() {
    let mut search = explored(one_scene, None);
    let first = search.best_within(20.0).unwrap();
    search.confirm(&first, Cost { ms: 21.0, load: 0.0 });
    assert!(search.best_within(20.0).is_some_and(|next| next != first));
    assert_eq!(search.outcomes().find(|(levels, _)| **levels == first).unwrap().1.cost.ms, 21.0);
}

#[test]
fn only_settings_that_a_scene_heeds_are_lowered() {
    let knobs = |scene, flags: &[_]| {
        let space = Space::new(Profile::default(), &Case::named(scene, flags).unwrap(), 9000);
        Vec::from_iter(space.knobs.iter().map(Knob::to_string)).join(" ")
    };
    assert_eq!(knobs("sparse", &[]), "particles render-scale path");
    assert_eq!(knobs("gallery", &[]), "render-scale terrain-grains terrain-reach afterimage glow motion-blur path");
    assert_eq!(
        knobs("sparse", &[Assignment::flag("particles", 500), Assignment::flag("path", "raster")]),
        "render-scale"
    );
}

#[test]
fn four_levels_halve_the_particles_that_a_title_really_has_and_the_pixels() {
    let space = Space::new(Profile::default(), &Case::named("sparse", &[]).unwrap(), 9000);
    let halved = Profile { particles: 4500, largest_grain: 9.0, render_scale: 0.71, ..Profile::default() };
    assert_eq!(space.profile(&space.uniform(4)), halved);
}
