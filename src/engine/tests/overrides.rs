use super::*;
use crate::core::layout::{OVERDRAW_BLUES, OVERDRAW_GREENS, OVERDRAW_REDS, OVERDRAW_STEPS};
use crate::core::quality::Quality;
use crate::scene::RenderMode;

fn brightness(frame: &Frame) -> f32 {
    frame.pixels.iter().map(|pixel| pixel.truncate().element_sum()).sum()
}

#[test]
fn the_quality_curve_keeps_the_brightness_and_has_no_jump() {
    for (show, time) in [(title("background=black glow=0"), 1.7), (gallery("profile=desktop"), 0.0)] {
        let mut harness = Harness::open(show, RenderMode::Live, false);
        let mut at = |level| {
            harness.playback.overrides = ViewOverrides { quality: Quality { level }, shows_overdraw: false };
            // Going back in time forgets the trails.
            harness.playback.preroll(time, f64::INFINITY, None).unwrap();
            harness.next(time).shrunk(10)
        };
        // Falling at 30 frames a second.
        let frames: Vec<_> = (0..=60).map(|step| at(step as f32 / 5.0)).collect();
        let shares: Vec<_> = frames.iter().map(|frame| brightness(frame) / brightness(&frames[0])).collect();
        assert!(shares[..=45].iter().all(|share| (0.75..1.25).contains(share)), "{shares:?}");
        assert!(shares.windows(2).all(|two| (two[1] - two[0]).abs() < 0.06), "{shares:?}");
        assert!(frames[60].difference(&frames[0]) > 0.0 && at(0.0).difference(&frames[0]) == 0.0);
    }
}

#[test]
fn the_overdraw_view_doubles_its_counts_when_the_particles_double() {
    let palette = |step: u32| {
        [OVERDRAW_REDS, OVERDRAW_GREENS, OVERDRAW_BLUES].map(|ramp| (ramp >> (4 * step) & 15) as f32 * 17.0)
    };
    for path in ["raster", "compute"] {
        let layers = |particles: u32| {
            // The particles' area is fixed, and so small that each shades the least that any does.
            let look = format!("preset=dots grain-min=0.3 grain-max=0.3 particles={particles} path={path}");
            let mut harness = Harness::open(title(&look), RenderMode::Live, false);
            harness.playback.overrides = ViewOverrides { shows_overdraw: true, ..ViewOverrides::default() };
            let lit = harness
                .next(0.0)
                .pixels
                .into_iter()
                .map(|pixel| pixel.truncate().to_array())
                .filter(|pixel| *pixel != [0.0; 3]);
            let steps = lit
                .map(|pixel| (0..OVERDRAW_STEPS).find(|&step| palette(step) == pixel).expect("a colour of the legend"));
            steps.map(|step| 1 << step).sum::<u32>() as f32
        };
        let ratio = layers(8000) / layers(4000);
        assert!((1.6..2.4).contains(&ratio), "{path}: {ratio}");
    }
}
