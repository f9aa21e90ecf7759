//! A downgrade keeps the look: text stays legible, brightness holds, and photos stay where they are.

use image::{RgbImage, imageops};

use super::{case, flags};
use crate::app::measure::picture::{self, Window};
use crate::app::measure::{BenchRunner, Case};
use crate::engine::{Journal, Playback, Target};
use crate::scene::RenderMode;
use crate::show::Show;
use crate::show::ShowSource;

const PROFILES: [&str; 4] = ["desktop", "ultra", "mobile", "mobile-low"];
const STAGE: &str = "size=640x360 fps=30 path=compute";

fn frame(runner: &mut BenchRunner, show: &Show, time: f64) -> RgbImage {
    let mut bench_scene = runner.bench_scene(show).unwrap();
    bench_scene.time(time).unwrap();
    bench_scene.picture().unwrap()
}

/// How far the mean pixel is above the darkest.
fn brightness(picture: &RgbImage) -> f64 {
    let levels = || picture.pixels().map(|pixel| pixel.0.map(f64::from).iter().sum::<f64>());
    levels().sum::<f64>() / levels().len() as f64 - levels().fold(f64::INFINITY, f64::min)
}

fn title(profile: &str, preset: &str, size: u32) -> Show {
    let settings = format!("{STAGE} profile={profile} preset={preset} text=EMBER粒子 font-size={size}");
    ShowSource::lone(&crate::scene::title::KIND, None, &flags(&settings)).read().unwrap()
}

#[test]
fn text_stays_legible() {
    // Which pixels are ink, as seen from far enough for dots to merge.
    let ink = |picture: RgbImage| {
        let blurred = imageops::fast_blur(&imageops::grayscale(&picture), 1.5);
        let (darkest, lightest) = (blurred.iter().min().unwrap(), blurred.iter().max().unwrap());
        Vec::from_iter(blurred.iter().map(|&level| level > darkest.midpoint(*lightest)))
    };
    let mut runner = BenchRunner::default();
    for (preset, least) in [("drift", 0.88), ("dots", 0.75)] {
        let [desktop, others @ ..] = PROFILES.map(|it| ink(frame(&mut runner, &title(it, preset, 260), 0.1)));
        for (profile, other) in PROFILES[1..].iter().zip(others) {
            let count =
                |of: fn(bool, bool) -> bool| desktop.iter().zip(&other).filter(|(a, b)| of(**a, **b)).count() as f64;
            let overlap = count(|a, b| a && b) / count(|a, b| a || b);
            assert!(overlap > least, "{preset} under {profile}: {overlap}");
        }
    }
}

#[test]
fn brightness_holds() {
    let (mut runner, mut misses) = (BenchRunner::default(), Vec::new());
    let mut check = |name: &str, time, show: &dyn Fn(&str) -> Show| {
        let [desktop, others @ ..] = PROFILES.map(|profile| brightness(&frame(&mut runner, &show(profile), time)));
        let shares = others.map(|other| other / desktop);
        if !shares.iter().all(|share| (0.8..1.25).contains(share)) {
            misses.push(format!("{name} at {time} s: {shares:.2?}"));
        }
    };
    check("dots", 0.1, &|profile| title(profile, "dots", 260));
    check("drift", 2.0, &|profile| title(profile, "drift", 160));
    check("large drift", 2.0, &|profile| title(profile, "drift", 300));
    for time in [1.8, 6.0] {
        check("gallery", time, &|profile| case("gallery", &format!("{STAGE} profile={profile}")).show);
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn photos_stay_where_they_are() {
    let folder = tempfile::tempdir().unwrap();
    let [desktop, others @ ..] = PROFILES.map(|profile| {
        let Case { show, .. } = case("gallery", &format!("size=160x90 path=compute profile={profile}"));
        let (mut playback, trace) =
            (Playback::headless(show, RenderMode::Export).unwrap(), folder.path().join(profile));
        let canvas = crate::engine::Canvas::new(playback.gpu(), playback.frame_size()).unwrap();
        playback.journal = Journal::create(Some(&trace), None, &Default::default()).unwrap();
        playback.journal.publish().unwrap();
        playback.draw_at(7.0, Target::Canvas(&canvas)).unwrap();
        drop(playback);
        std::fs::read_to_string(trace).unwrap()
    });
    assert!(desktop.matches("\"screen\"").count() >= 10);
    assert_eq!(others, [(); 3].map(|()| desktop.clone()));
}

#[test]
fn the_error_grows_as_resolution_falls_and_ignores_empty_background() {
    let mut runner = BenchRunner::default();
    let [full, softer, softest] = [1.0, 0.7, 0.3]
        .map(|scale| frame(&mut runner, &case("sparse", &format!("{STAGE} render-scale={scale}")).show, 1.2));
    let window = Window::around_content(&full);
    assert!(window.size.x < 400 && window.size.y < 120, "{window:?}");
    let [none, some, most] =
        [&full, &softer, &softest].map(|it| picture::error(&window.cut(&full), &window.cut(it)).unwrap());
    assert!(none == 0.0 && 5.0 < some && some + 5.0 < most, "{none} {some} {most}");
}
