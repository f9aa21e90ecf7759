use std::f32::consts::{PI, TAU};

use glam::UVec2;
use glam::Vec2;
use proptest::prelude::*;

use super::*;
use crate::media::text::{Artwork, InkPixel, Typography};

const ALL: [Sampling; 3] = [Sampling::Grid, Sampling::Outline, Sampling::Sdf];
const CENTRE: Vec2 = Vec2::new(50.3, 49.6);
const INNER: f32 = 20.0;
const OUTER: f32 = 44.0;

fn ink_from(coverage: impl Fn(Vec2) -> f32) -> Ink {
    let centres = (0..100).flat_map(|y| (0..100).map(move |x| UVec2::new(x, y).as_vec2() + 0.5));
    let pixel = |at| InkPixel { coverage: (coverage(at) * 255.0).round() as u8, ..InkPixel::default() };
    Ink { size: UVec2::splat(100), pixels: centres.map(pixel).collect(), letters: 1 }
}

fn depth_in_ring(position: Vec2) -> f32 {
    (OUTER - position.distance(CENTRE)).min(position.distance(CENTRE) - INNER)
}

fn ring() -> Ink {
    ink_from(|position| depth_in_ring(position) + 0.5)
}

fn title() -> Ink {
    Artwork::from_text("粒子 EMBER", &Typography::default()).unwrap().rasterize(120.0).unwrap()
}

#[test]
fn the_grid_takes_exactly_the_points_over_half_coverage() {
    let ink = ink_from(|at| if at.cmpgt(Vec2::splat(2.0)).all() && at.y < 8.0 { (11.0 - at.x) / 4.0 } else { 0.0 });
    let positions: Vec<_> = sample(&ink, Sampling::Grid, 3.0, 0).iter().map(|it| it.position.to_array()).collect();
    assert_eq!(positions, [[3.5, 3.5], [6.5, 3.5], [3.5, 6.5], [6.5, 6.5]]);
}

#[test]
fn areas_are_filled_to_the_edge_at_steps_far_below_a_pixel() {
    for sampling in [Sampling::Grid, Sampling::Sdf] {
        let samples = sample(&ring(), sampling, 0.1, 7);
        let area = samples.len() as f32 * 0.01;
        assert!((area / (PI * (OUTER * OUTER - INNER * INNER)) - 1.0).abs() < 0.002, "{sampling}: {area}");
        let shallowest = samples.iter().map(|it| depth_in_ring(it.position)).fold(f32::MAX, f32::min);
        assert!((-0.2..0.02).contains(&shallowest), "{sampling}: {shallowest}");
    }
}

#[test]
fn the_outline_steps_evenly_round_both_edges() {
    let samples = sample(&ring(), Sampling::Outline, 2.0, 0);
    assert!(samples.iter().all(|it| depth_in_ring(it.position).abs() < 0.1 && it.weight.is_none()));
    for radius in [INNER, OUTER] {
        let on_edge = |position: &Vec2| (position.distance(CENTRE) - radius).abs() < 1.0;
        let points: Vec<_> = samples.iter().map(|it| it.position).filter(on_edge).collect();
        assert!((points.len() as f32 - TAU * radius / 2.0).abs() <= 1.0, "{} points", points.len());
        for (a, b) in points.iter().zip(points.iter().cycle().skip(1)) {
            assert!((a.distance(*b) - 2.0).abs() < 0.04, "{a} to {b}");
        }
    }
}

#[test]
fn sdf_weights_are_the_depth_over_the_greatest_depth() {
    for Sample { position, weight } in sample(&ring(), Sampling::Sdf, 1.5, 3) {
        let expected = depth_in_ring(position) / ((OUTER - INNER) / 2.0);
        assert!((weight.unwrap() - expected).abs() < 0.06, "{weight:?} at {position} is not {expected}");
    }
}

/// A lattice repeats the same few offsets between neighbours.
#[test]
fn sdf_points_form_no_lattice() {
    let commonest_offset = |sampling| {
        let samples = sample(&ring(), sampling, 2.0, 3);
        let offsets: Vec<_> = samples.windows(2).map(|pair| pair[1].position - pair[0].position).collect();
        let repeats = |offset: &Vec2| offsets.iter().filter(|other| other.distance(*offset) < 0.2).count();
        offsets.iter().map(repeats).max().unwrap() as f32 / offsets.len() as f32
    };
    assert!(commonest_offset(Sampling::Grid) > 0.9);
    assert!(commonest_offset(Sampling::Sdf) < 0.1);
}

#[test]
fn the_seed_alone_decides_the_scatter() {
    let ink = ring();
    let on_threads = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| sample(&ink, Sampling::Sdf, 0.5, seed))
    };
    assert!(on_threads(1, 5) == on_threads(4, 5));
    assert!(on_threads(1, 5) != on_threads(1, 6));
}

#[test]
fn every_sample_finds_ink_beside_it() {
    let ink = title();
    for sampling in ALL {
        assert!(sample(&ink, sampling, 0.7, 1).iter().all(|it| ink.pixel_near(it.position).coverage > 127));
    }
}

#[test]
fn a_budget_of_twenty_million_is_filled() {
    let ink = title();
    for sampling in ALL {
        let count = sample(&ink, sampling, step_for_count(&ink, sampling, 20_000_000, 1), 1).len();
        assert!((19_900_000..=20_000_000).contains(&count), "{sampling}: {count}");
    }
}

#[test]
fn tiny_budgets_are_never_passed() {
    for (sampling, budget) in ALL.into_iter().flat_map(|sampling| [0, 1, 2, 10].map(|budget| (sampling, budget))) {
        let ink = ring();
        let count = sample(&ink, sampling, step_for_count(&ink, sampling, budget, 1), 1).len();
        assert!((budget / 2..=budget).contains(&count), "{sampling}: {count} of {budget}");
    }
}

#[test]
fn faint_ink_and_senseless_steps_give_no_samples() {
    let faint = ink_from(|position| depth_in_ring(position).min(0.4));
    for sampling in ALL {
        assert_eq!(sample(&faint, sampling, step_for_count(&faint, sampling, 1000, 0), 0), []);
        for step in [0.0, -1.0, f32::NAN, f32::INFINITY, f32::MAX] {
            assert_eq!(sample(&ring(), sampling, step, 0), [], "{sampling} at {step}");
        }
    }
}

proptest! {
    #![proptest_config(crate::core::testing::seeded(60))]

    #[test]
    fn budgets_are_met_within_a_hundredth(power in 3.0_f64..5.6, seed: u64) {
        let (ink, budget) = (title(), 10_f64.powf(power) as usize);
        for sampling in ALL {
            let count = sample(&ink, sampling, step_for_count(&ink, sampling, budget, seed), seed).len();
            prop_assert!(count <= budget && count * 100 >= budget * 99, "{sampling}: {count} of {budget}");
        }
    }
}
