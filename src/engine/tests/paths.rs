//! The raster and compute paths draw the same picture, with 64-bit atomics and without.

use super::*;
use crate::scene::RenderMode;
use crate::show::Show;
use crate::show::ShowSource;

/// The raster path's frame and the compute path's.
fn both(show: impl Fn(&str) -> Show, time: f64) -> [Frame; 2] {
    let still = |path, baseline| Harness::open(show(path), RenderMode::Export, baseline).still(time);
    let [raster, compute] = [still("path=raster", true), still("path=compute", false)];
    assert_eq!(compute.difference(&still("path=compute", true)), 0.0, "the width of the atomics shows");
    let lit = raster.pixels.iter().filter(|pixel| pixel.truncate().max_element() > 30.0).count();
    assert!(lit > raster.pixels.len() / 100, "there is too little to compare");
    [raster, compute]
}

fn dots(more: &'static str) -> impl Fn(&str) -> Show {
    move |path| title(&format!("preset=dots size=960x540 background=transparent {more} {path}"))
}

#[test]
fn one_colour_agrees_pixel_by_pixel() {
    for more in ["color=#22D3EE", "particles=40000 swirl=300 shutter=360 twinkle=0.5 afterimage=0.6 glow=1"] {
        let [raster, compute] = both(dots(more), 1.6);
        assert!(raster.difference(&compute) <= 2.0, "{more}: {}", raster.difference(&compute));
    }
}

#[test]
fn added_light_agrees_pixel_by_pixel() {
    let [raster, compute] = both(dots("blend=add color=red,blue opacity=0.5"), 1.6);
    assert!(raster.difference(&compute) <= 2.0, "title: {}", raster.difference(&compute));
    let [raster, compute] = both(|path| gallery(&format!("zoom=0.5 fps=10 {path}")), 0.5);
    assert!(raster.difference(&compute) <= 3.0, "terrain: {}", raster.difference(&compute));
}

#[test]
fn mixed_colours_agree_in_alpha_and_once_blurred() {
    let confetti = |path: &str| {
        ShowSource::lone(
            crate::scene::kind_named("confetti").unwrap(),
            None,
            &flags(&format!("seed=1 size=960x540 {path}")),
        )
        .read()
        .unwrap()
    };
    let [raster, compute] = both(confetti, 0.5).map(|frame| frame.shrunk(20));
    assert!(raster.difference(&compute) <= 3.0, "{}", raster.difference(&compute));
    let [raster, compute] = both(dots("color=red,lime,blue life-color=white,black"), 1.6);
    assert!(raster.pixels.iter().zip(&compute.pixels).all(|(a, b)| (a.w - b.w).abs() <= 2.0));
}

#[test]
fn particles_past_what_a_mali_takes_in_one_pass_are_drawn_in_several() {
    let heap = |path: &str| title(&format!("preset=dots particles=2400000 sweep=0 background=transparent {path}"));
    let [(raster, calls), (compute, _)] = ["path=raster", "path=compute"].map(|path| {
        let mut harness = Harness::open(heap(&format!("size=1920x1080 {path}")), RenderMode::Export, false);
        harness.draw(1.4);
        let calls = harness.playback.tasks().iter().find(|task| task.name == "sprite.frag").map(|task| task.calls);
        (harness.last().shrunk(20), calls)
    });
    assert_eq!(calls, Some(3));
    assert!(compute.ink() > 20.0 && raster.difference(&compute) < 6.0, "{}", raster.difference(&compute));
}

#[test]
fn large_particles_are_spread_over_submissions_and_none_is_lost() {
    let heap = "preset=dots particles=20000 grain-min=10 grain-max=100 sweep=0 opacity=0.02 background=transparent";
    let [(raster, _), (compute, calls)] = ["raster", "compute"].map(|path| {
        let mut harness = Harness::of_title(&format!("{heap} size=1920x1080 path={path}"));
        harness.draw(1.3);
        let calls =
            harness.playback.tasks().iter().find(|task| task.name.starts_with("title.comp")).map(|task| task.calls);
        (harness.last().shrunk(20), calls)
    });
    assert!(calls > Some(1), "{calls:?}");
    assert!((raster.ink() / compute.ink() - 1.0).abs() < 0.05, "{} and {}", raster.ink(), compute.ink());
}
