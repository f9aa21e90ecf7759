//! Each mix of effects is a shader of its own, which no test of one effect draws.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::stirring::Stroked;
use super::*;
use crate::core::quality::Quality;
use crate::core::testing::seeded;

/// Few particles: the raster path rounds after each, which adds up where very many share a pixel.
const BRIEF: &str = "particles=6000 hold=0.1 sweep=0.4 lifetime=0.8";
const PRESETS: &[&str] = &["drift", "dots", "burst", "smoke", "embers", "sand", "neon"];
const EFFECTS: &[&str] = &[
    "then=ASH",
    "assemble=true",
    "by-letter=true",
    "crisp=false",
    "color=red,cyan",
    "life-color=white,blue",
    "blend=add",
    "swirl=0",
    "twinkle=0",
    "defocus=30",
    "shutter=360",
    "afterimage=0.8",
    "glow=2",
    "profile=mobile-low",
];

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn both_paths_cover_alike_under_any_mix(
        preset in select(PRESETS),
        effects in subsequence(EFFECTS, 0..=8),
        (width, height) in (300..600, 400..500),
        level in prop_oneof![Just(0.0), 0.0..12.0f32],
        seconds in 0.2..0.7,
    ) {
        let look = format!("{BRIEF} preset={preset} {} size={width}x{height}", effects.join(" "));
        let [raster, compute] = ["raster", "compute"].map(|path| {
            let mut stroked = Stroked::new(&format!("{look} path={path}"), 15.0);
            stroked.harness.playback.overrides = ViewOverrides { quality: Quality { level }, shows_overdraw: false };
            stroked.until(seconds).shrunk(4)
        });
        let furthest = raster.pixels.iter().zip(&compute.pixels).map(|(a, b)| (a.w - b.w).abs()).fold(0.0, f32::max);
        prop_assert!(furthest <= 3.0 && raster.ink() > 1.0, "{furthest} apart, with {} of ink", raster.ink());
    }
}
