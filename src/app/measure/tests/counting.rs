//! Counted work, against what is really drawn.

use super::{BRIEF, case, flags, run};
use crate::app::measure::{BenchRunner, Case, Plan};

#[test]
fn the_census_covers_the_pixels_that_are_lit_and_few_more() {
    let mut bench_scene = BenchRunner::default().bench_scene(&case("dust", "particles=500 path=raster").show).unwrap();
    let (stats, picture) = (bench_scene.count(0.5).unwrap().stats, bench_scene.picture().unwrap());
    let lit = picture.pixels().filter(|&&pixel| pixel != picture[(0, 0)]).count() as u64;
    assert_eq!(stats.simulated, 500);
    assert!((495..=500).contains(&stats.drawn), "{stats:?}");
    // Boxes have corners that discs lack, and the faintest particles round to nothing.
    assert!(lit <= stats.covered && stats.covered < lit * 8 / 5, "{lit} lit, {stats:?}");
    assert!(stats.covered <= stats.fragments && stats.fragments < stats.covered * 51 / 50, "{stats:?}");
}

#[test]
fn both_paths_draw_the_same_particles_and_only_one_has_their_vertices() {
    let [raster, compute] =
        ["raster", "compute"].map(|path| run("dust", &format!("size=320x180 particles=3000 path={path}")).work);
    assert_eq!((raster.simulated, raster.drawn, raster.overdraw), (3000, compute.drawn, compute.overdraw));
    assert!(raster.vertices >= 3 * raster.drawn && compute.vertices < 100, "{raster:?} {compute:?}");
    assert!(compute.moved_bytes > 320 * 180 * 4 + 3000 * 16, "{compute:?}");
}

#[test]
fn terrain_reports_its_cells_and_how_few_of_them_show() {
    let run = run("terrain", "size=160x90 particles=40000 path=compute");
    assert_eq!(run.particles, 40_000);
    // Over half of the square is behind or beside the camera, and 42% of the rest is holes. Neither is simulated.
    assert!(run.work.simulated < 20_000 && (run.work.simulated * 2 / 3..run.work.simulated).contains(&run.work.drawn));
}

#[test]
fn the_storm_is_overdrawn_and_the_dense_title_fills_its_profile() {
    let [sparse, dense, storm] = ["sparse", "dense", "storm"].map(|it| run(it, "profile=mobile path=compute"));
    assert!(sparse.work.overdraw < 3.0 && storm.work.overdraw > 30.0);
    assert!((14_900..=15_000).contains(&dense.work.simulated) && sparse.particles < 10_000);
}

#[test]
fn each_budget_has_its_own_verdict() {
    let run = run("dust", "size=160x90 particles=1000 path=raster budget-ms=60000 budget-vertices=2000");
    let verdicts = Vec::from_iter(run.budgets.iter().map(|verdict| (verdict.name, verdict.within)));
    assert_eq!(verdicts, [("time", true), ("memory", true), ("moved", true), ("vertices", false), ("fragments", true)]);
    assert_eq!((run.within_budget, run.verdict().as_str()), (false, "over: vertices"));
}

#[test]
fn timed_frames_span_the_tour_and_find_its_photo_loaded() {
    let mut bench_scene = BenchRunner::default()
        .bench_scene(&case("gallery", "profile=mobile-low size=160x90 path=compute").show)
        .unwrap();
    assert_eq!(bench_scene.moments(4, 0), [1.5, 4.5, 7.5, 10.5]);
    assert!(bench_scene.count(9.5).unwrap().tasks.iter().any(|task| task.name == "photo.frag"));
}

#[test]
fn a_sustained_run_repeats_its_frames() {
    let plan = Plan { sustain: Some(0.0), ..BRIEF };
    let (run, _) = BenchRunner::default().run(&case("dust", "size=64x36 particles=100"), plan).unwrap();
    assert_eq!((run.sustained.unwrap().laps.len(), run.frames.len()), (4, 3));
}

#[test]
fn sweeps_multiply_and_reach_the_profile() {
    let sweeps = ["particles=100, 200", "render-scale=1,0.5"].map(|sweep| sweep.parse().unwrap());
    let cases = Case::swept("sparse", &flags("size=64x36"), &sweeps).unwrap();
    let seen = cases.iter().map(|case| (case.swept["particles"].as_str(), case.show.profile.render_scale));
    assert_eq!(Vec::from_iter(seen), [("100", 1.0), ("100", 0.5), ("200", 1.0), ("200", 0.5)]);
    assert!("partcles=1".parse::<crate::app::measure::Sweep>().err().unwrap().ends_with("did you mean particles?"));
}

#[test]
fn the_real_scenes_keep_to_their_counted_work() {
    let work = |scene, path: &str| {
        let case = Case::named(scene, &[crate::settings::Assignment::flag("path", path)]).unwrap().remove(0);
        BenchRunner::default()
            .run(&case, Plan { frames: if path == "raster" { 1 } else { 12 }, ..Plan::default() })
            .unwrap()
            .0
            .work
    };
    let (title, gallery, raster) = (work("title", "compute"), work("gallery", "compute"), work("gallery", "raster"));
    assert!(title.moved_bytes <= 20_000_000 && gallery.moved_bytes <= 80_000_000, "{title:?} {gallery:?}");
    assert!(2 * gallery.simulated <= 3 * gallery.drawn, "{gallery:?}");
    assert!(raster.vertices < 3 * raster.drawn + 1000, "{raster:?}");
}
