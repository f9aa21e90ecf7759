//! What a title looks like, from its first frame to its last.

use super::*;
use crate::core::math::colour::contrast;
use crate::show::tests::presets;

/// Nothing but white letters and particles, so that alpha is the ink.
const BARE: &str = "preset=dots background=transparent";

fn bare(more: &str) -> Harness {
    Harness::of_title(&format!("{BARE} {more}"))
}

#[test]
fn in_every_preset_the_first_frame_is_the_text_and_the_last_is_empty() {
    let letters = bare("crisp=true").still(0.0);
    for preset in presets() {
        let mut harness = Harness::of_title(&format!("preset={preset} background=transparent"));
        let first = harness.still(0.0);
        let inside: Vec<_> = letters.pixels.iter().zip(&first.pixels).filter(|(letter, _)| letter.w == 255.0).collect();
        let cover = inside.iter().map(|(_, own)| own.w / 255.0).sum::<f32>() / inside.len() as f32;
        // Neon draws outlines, and leaves the inside of its letters open.
        let is_covered = if preset == "neon" { (0.25..0.6).contains(&cover) } else { cover > 0.6 };
        assert!(is_covered && first.centre().abs_diff_eq(letters.centre(), 0.01), "{preset}: {cover}");
        assert!(harness.still(1.8).difference(&first) > 100.0, "{preset}");
        assert_eq!(harness.still(119.0 / 30.0).ink(), 0.0, "{preset}");
    }
    assert_eq!(bare("afterimage=0.99 glow=3 duration=1").still(29.0 / 30.0).ink(), 0.0);
}

#[test]
fn the_tail_leaves_first_in_either_direction_of_reading() {
    for (text, head) in [("EMBER", -1.0), ("مرحبا", 1.0)] {
        let mut harness = bare(&format!("text={text} crisp=true opacity=0"));
        let [whole, half] = [0.0, 1.4].map(|time| harness.still(time));
        assert!((0.3..0.7).contains(&(half.ink() / whole.ink())), "{text}");
        assert!((half.centre().x - whole.centre().x) * head > 0.04, "{text}");
    }
}

#[test]
fn letters_crumble_without_a_seam() {
    // Particles that stand still and barely age must cover whatever the letters give up.
    let mut harness = bare("crisp=true speed=0 lifetime=600 sample-step=1.5 grain-min=3 grain-max=3");
    let whole = harness.still(0.0);
    for time in [1.2, 1.4, 1.6] {
        let frame = harness.still(time);
        let inside = whole.pixels.iter().zip(&frame.pixels).filter(|(whole, _)| whole.w == 255.0);
        let thinnest = inside.fold(255.0, |least, (_, pixel)| pixel.w.min(least));
        assert!(thinnest > 170.0 && frame.difference(&whole) > 0.0, "{time}: {thinnest}");
    }
}

#[test]
fn letters_are_as_sharp_under_any_budget() {
    let sharp = bare("crisp=true particles=100000").still(0.5);
    assert_eq!(bare("crisp=true particles=200 profile=mobile-low").still(0.5).difference(&sharp), 0.0);
    let is_edge = |pixel: &&Vec4| (1.0..255.0).contains(&pixel.w);
    assert!((sharp.pixels.iter().filter(is_edge).count() as f32) < 0.4 * sharp.ink());
}

#[test]
fn brightness_holds_as_the_count_changes() {
    let ink = |particles| bare(&format!("size=960x540 opacity=0.2 particles={particles}")).still(1.6).ink();
    let ratios = [4000, 400_000].map(|particles| ink(particles) / ink(40_000));
    assert!(ratios.iter().all(|ratio| (0.93..1.07).contains(ratio)), "{ratios:?}");
}

#[test]
fn frames_of_720p_and_4k_look_alike() {
    for preset in ["dots", "drift"] {
        let [small, large] = [("1280x720", 10), ("3840x2160", 30)].map(|(size, side)| {
            Harness::of_title(&format!("preset={preset} size={size} fps=10")).still(1.6).shrunk(side)
        });
        let sum: f32 = small.pixels.iter().zip(&large.pixels).map(|(a, b)| (*a - *b).abs().max_element()).sum();
        let (mean, most) = (sum / small.pixels.len() as f32, small.difference(&large));
        assert!(mean < 1.0 && most < 32.0, "{preset}: {mean}, {most}");
    }
}

#[test]
fn a_duration_stretches_time_and_keeps_the_distance() {
    let more = "swirl=200 gravity=100";
    assert!(bare(&format!("{more} duration=8")).still(3.2).difference(&bare(more).still(1.6)) <= 1.0);
}

#[test]
fn particles_assemble_into_the_text() {
    for crisp in [true, false] {
        let mut harness = bare(&format!("crisp={crisp} assemble=true swirl=300 gravity=200"));
        let text = bare(&format!("crisp={crisp}")).still(0.0);
        assert_eq!(harness.still(0.0).ink(), 0.0);
        assert!(harness.still(1.8).difference(&text) > 200.0);
        assert!(harness.still(2.8).difference(&text) <= 1.0, "crisp: {crisp}");
    }
}

#[test]
fn a_morph_lands_on_the_next_text() {
    let mut harness = bare("crisp=true font-size=200 then=记忆 swirl=300");
    let [first, second] =
        ["EMBER", "记忆"].map(|text| bare(&format!("crisp=true font-size=200 text={text}")).still(0.0));
    assert_eq!((harness.still(0.5).difference(&first), harness.still(3.6).difference(&second)), (0.0, 0.0));
    assert!(harness.still(2.2).ink() > 0.3 * second.ink(), "the particles show on the way");

    // Just before its clip ends every particle has landed, so the next clip takes over without a jump.
    let mut harness = bare("font-size=200 text=记忆 then=EMBERFIELD swirl=300");
    let jump = harness.still(3.499).difference(&harness.still(3.501));
    assert!(jump <= 6.0, "{jump}");
}

#[test]
fn colours_run_across_the_text_and_over_a_particles_life() {
    let tint = |frame: &Frame, columns: std::ops::Range<u32>| {
        let sum: Vec4 = frame.placed().filter(|(place, _)| columns.contains(&place.x)).map(|(_, pixel)| pixel).sum();
        sum / sum.w
    };
    for crisp in [true, false] {
        let frame = bare(&format!("color=red,blue crisp={crisp}")).still(0.0);
        assert!(tint(&frame, 0..160).x > 0.8 && tint(&frame, 320..480).z > 0.8);
    }
    let mut harness = bare("color=red life-color=lime sweep-from=all grain-min=6");
    let halfway = tint(&harness.still(0.8 + 0.75), 0..480);
    assert!(halfway.abs_diff_eq(Vec4::new(0.5, 0.5, 0.0, 1.0), 0.02), "{halfway}");
}

#[test]
fn a_moving_background_keeps_70_percent_of_the_contrast() {
    for colours in ["palette=white", "palette=pink", "color=#222 background=#DEF", "color=#999 background=#335"] {
        let title = |motion| {
            Harness::of_title(&format!(
                "preset=dots crisp=true hold=60 size=240x136 {colours} background-motion={motion}"
            ))
        };
        let plain = title("none").still(0.0);
        let ink = *plain.pixels.iter().max_by_key(|pixel| pixel.distance(plain.pixels[0]) as u32).unwrap();
        let ratio = |a: Vec4, b: Vec4| contrast(a.truncate() / 255.0, b.truncate() / 255.0);
        for (motion, times) in [("breathe", [0.9, 1.8]), ("hue-shift", [3.5, 10.5]), ("noise", [0.0, 1.0])] {
            let mut harness = title(motion);
            for frame in times.map(|time| harness.still(time)) {
                let like = |colour| frame.pixels.iter().zip(&plain.pixels).filter(move |(_, it)| **it == colour);
                let lifted = *like(ink).next().unwrap().0;
                let least =
                    like(plain.pixels[0]).fold(f32::MAX, |least, (behind, _)| least.min(ratio(lifted, *behind)));
                assert!(least >= 0.7 * ratio(ink, plain.pixels[0]), "{colours} {motion}: {least}");
                assert!(like(plain.pixels[0]).any(|(behind, plain)| behind != plain), "{colours} {motion} is still");
            }
        }
    }
}
