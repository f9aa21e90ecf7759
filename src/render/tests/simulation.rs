//! The title's simulation, against its formulas.

use super::*;
use crate::scene::title::TitleDrawable;
use crate::scene::title::tests::build;

/// Every particle of a title in dots, in one order at all times; none for those that have gone.
fn follow<const N: usize>(written: &str, times: [f64; N]) -> [Vec<Option<Sprite>>; N] {
    let (mut harness, (title, frame)) = (Harness::new(false), build(written));
    let mut drawable = harness.run(|commands| TitleDrawable::new(commands, title, frame));
    times.map(|seconds| {
        drawable.seconds = seconds;
        let culled = drawable.animation.clips[0].buffer.shown_at(seconds as f32).start;
        let sprites = harness.sprites(&drawable).into_iter().map(|sprite| Some(sprite).filter(|it| it.diameter > 0.0));
        std::iter::repeat_n(None, culled).chain(sprites).collect()
    })
}

#[test]
fn an_instance_is_sixteen_bytes() {
    assert_eq!(size_of::<Instance>(), 16);
}

#[test]
fn particles_wait_fly_shrink_fade_and_die_as_the_formulas_say() {
    const TIME: f32 = 1.7;
    let written = "field=directional bend=0 gravity=200 shutter=180 fps=24";
    let [resting, flying] = follow(written, [0.0, TIME.into()]);
    let ink = build(written).0.clips[0].buffer.motion.origin_rect().grown(-1.0);
    let mut seen = [0; 3];
    for (rest, sprite) in resting.into_iter().map(Option::unwrap).zip(flying) {
        assert!((2.0..=6.0).contains(&rest.diameter) && rest.alpha == 1.0);
        let from_tail = (1.0 - ink.share_of(rest.centre).x).clamp(0.0, 1.0);
        let eased = if from_tail < 0.5 { 2.0 * from_tail.powi(2) } else { 1.0 - 2.0 * (1.0 - from_tail).powi(2) };
        let (age, life) = ((TIME - 0.8 - 1.2 * eased).max(0.0), 1.5 * rest.diameter / 6.0);
        let t = age / life;
        seen[t.ceil().min(2.0) as usize] += 1;
        let Some(sprite) = sprite else {
            assert!(t > 0.998, "{rest:?} went at {t}");
            continue;
        };
        let offset = Vec2::new(120.0 * life * (1.0 - (1.0 - t).powi(2)), 100.0 * age * age);
        let velocity = Vec2::new(240.0 * (1.0 - t), 200.0 * age) * f32::from(age > 0.0);
        assert!(sprite.centre.abs_diff_eq(rest.centre + offset, 0.1), "{sprite:?} from {rest:?} at {t}");
        assert!((sprite.diameter - rest.diameter * (1.0 - t)).abs() < 0.01, "{sprite:?} from {rest:?} at {t}");
        assert!((sprite.alpha - (1.0 - t.powi(3))).abs() < 0.004, "{sprite:?} at {t}");
        assert!(sprite.streak.abs_diff_eq(velocity / 48.0 / 2.0, 0.02) || t < 1e-3, "{sprite:?} at {t}");
    }
    assert!(seen.iter().all(|&count| count > 500), "waiting, flying and gone: {seen:?}");
}

#[test]
fn each_curve_shapes_the_distance() {
    for (curve, share) in [
        ("linear", 0.25),
        ("quad-out", 0.4375),
        ("cubic-in", 0.015625),
        ("quad-in-out", 0.125),
        ("smoothstep", 0.15625),
        ("elastic", 1.17876),
    ] {
        let written = format!("field=directional sweep-from=all grain-min=6 position-curve={curve}");
        let [start, quarter] = follow(&written, [0.0, 0.8 + 1.5 / 4.0]).map(|sprites| sprites[0].unwrap().centre.x);
        assert!((quarter - start - 180.0 * share).abs() < 0.05, "{curve}: {}", quarter - start);
    }
}

#[test]
fn swirling_paths_really_curl() {
    let written = "speed=0 swirl=600 swirl-size=200 sweep-from=all grain-min=6 position-curve=linear particles=500";
    let frames: [_; 14] = follow(written, std::array::from_fn(|step| 0.8 + 0.1 * step as f64));
    let turn = |particle: usize| {
        let path: Vec<_> = frames.iter().filter_map(|sprites| Some(sprites[particle]?.centre)).collect();
        path.array_windows().map(|&[a, b, c]| (b - a).angle_to(c - b)).sum::<f32>().abs().to_degrees()
    };
    let curled = (0..frames[0].len()).filter(|&particle| turn(particle) > 90.0).count();
    assert!(curled > frames[0].len() / 3, "{curled}");
}
