//! The search, on made-up scenes whose best answer is found by trying everything.

use anyhow::Result;

use super::search::{Ladder, Outcome, Probe, Search};
use super::space::{Knob, Space};
use crate::app::measure::scenes::Case;
use crate::scene::Profile;
use crate::settings::Assignment;

const COUNT: Ladder = Ladder { last: 16, stride: 4 };
const SWITCH: Ladder = Ladder { last: 1, stride: 1 };
const LADDERS: [Ladder; 4] = [COUNT, COUNT, SWITCH, SWITCH];

impl Probe for fn(&[u8]) -> Outcome {
    fn probe(&mut self, levels: &[u8]) -> Result<Outcome> {
        Ok(self(levels))
    }
}

fn search(scene: fn(&[u8]) -> Outcome) -> Search<fn(&[u8]) -> Outcome> {
    Search::new(LADDERS.to_vec(), scene)
}

fn share(level: u8) -> f64 {
    0.5f64.powf(f64::from(level) / 4.0)
}

/// Particles, pixels, a glow that is dear and hardly seen, and a path that is far slower.
fn one_scene(levels: &[u8]) -> Outcome {
    let [particles, pixels, no_glow, slow_path] = [0, 1, 2, 3].map(|knob| f64::from(levels[knob]));
    let resampling = if pixels > 0.0 { 4.0 } else { 0.0 };
    let ms = 2.0 + 20.0 * share(levels[0]) + 10.0 * share(levels[1]) + resampling + 8.0 * (1.0 - no_glow);
    Outcome { scene_ms: vec![ms * (1.0 + 9.0 * slow_path)], error: 2.0 * particles + 5.0 * pixels + 3.0 * no_glow }
}

#[test]
fn finds_the_least_error_within_a_time_in_few_tries() {
    let all =
        (0..17 * 17 * 2u16).map(|index| one_scene(&[index % 17, index / 17 % 17, index / 289, 0].map(|it| it as u8)));
    for target_ms in [39.0, 30.0, 20.0, 15.0, 10.0] {
        let least = all.clone().filter(|it| it.ms() <= target_ms).map(|it| it.error).fold(f64::INFINITY, f64::min);
        let mut search = search(one_scene);
        let found = one_scene(&search.best_within(target_ms).unwrap());
        assert!(
            found.ms() <= target_ms && found.error <= 1.1 * least + 1.0,
            "{found:?} in {target_ms} ms, where {least} is best"
        );
        assert!(search.tried.len() < 60, "{} tries", search.tried.len());
        assert!(search.tried.iter().filter(|(levels, _)| levels[3] == 1).count() <= 1);
    }
}

#[test]
fn gives_up_nothing_that_it_need_not() {
    assert_eq!(search(one_scene).best_within(40.0).unwrap(), [0; 4]);
}

#[test]
fn an_impossible_time_gives_about_the_fastest() {
    let (found, fastest) = (one_scene(&search(one_scene).best_within(1.0).unwrap()), one_scene(&[16, 16, 1, 0]));
    assert!(found.ms() <= 1.03 * fastest.ms() && found.error < fastest.error, "{found:?}");
}

#[test]
fn lowers_two_scenes_that_are_equally_slow() {
    let two_scenes = |levels: &[u8]| Outcome {
        scene_ms: vec![20.0 * share(levels[0]), 20.0 * share(levels[1])],
        error: levels.iter().copied().map(f64::from).sum(),
    };
    assert_eq!(search(two_scenes).best_within(10.0).unwrap(), [4, 4, 0, 0]);
}

#[test]
fn only_settings_that_a_scene_heeds_are_lowered() {
    let knobs = |scene, flags: &[_]| {
        let space = Space::new(Profile::default(), &Case::named(scene, flags).unwrap(), 9000);
        Vec::from_iter(space.knobs.iter().map(Knob::to_string)).join(" ")
    };
    assert_eq!(knobs("sparse", &[]), "particles render-scale path");
    assert_eq!(knobs("gallery", &[]), "render-scale terrain-grains terrain-reach afterimage glow path");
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
