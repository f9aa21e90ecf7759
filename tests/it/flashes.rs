//! No default flashes more than three times a second, as WCAG 2.3.1 counts flashes.

use image::{Rgba, RgbaImage};

use crate::support::{Picture, Run, Sandbox};

const FPS: usize = 20;
/// A quarter of a ten-degree field, where the screen is three such fields each way.
const HARMLESS_SHARE: f32 = 1.0 / 36.0;

/// Relative luminance and saturated red, each in units of the change that makes half a flash.
fn stimuli([red, green, blue, _]: [u8; 4]) -> [f32; 2] {
    let linear = |byte: u8| ((f32::from(byte) / 255.0 + 0.055) / 1.055).powf(2.4);
    let [red, green, blue] = [red, green, blue].map(linear);
    [(0.2126 * red + 0.7152 * green + 0.0722 * blue) / 0.1, (red - green - blue).max(0.0) * 320.0 / 20.0]
}

/// The frames at which a signal has turned, and moved by at least 1 the other way.
fn reversals(signal: impl Iterator<Item = f32>) -> Vec<usize> {
    let (mut lowest, mut highest, mut is_rising, mut frames) = (f32::MAX, f32::MIN, None, Vec::new());
    for (frame, value) in signal.enumerate() {
        (lowest, highest) = (lowest.min(value), highest.max(value));
        let (rose, fell) = (value - lowest >= 1.0, highest - value >= 1.0);
        if rose && is_rising != Some(true) || fell && is_rising != Some(false) {
            (lowest, highest, is_rising) = (value, value, Some(is_rising.map_or(rose, |was| !was)));
            frames.push(frame);
        }
    }
    frames
}

/// The largest share of the frame that flashes more than three times within one and the same second.
fn flashing_share(frames: &[Picture]) -> f32 {
    let frames: Vec<Vec<[f32; 2]>> = frames.iter().map(|frame| frame.pixels().map(stimuli).collect()).collect();
    let mut flashing = vec![0u32; frames.len()];
    for pixel in 0..frames[0].len() {
        let turns = [0, 1].map(|kind| reversals(frames.iter().map(|frame| frame[pixel][kind])));
        let bursts = turns.iter().flat_map(|turns| turns.windows(7)).filter(|burst| burst[6] - burst[0] < FPS);
        let during: std::collections::BTreeSet<_> = bursts.flat_map(|burst| burst[0]..=burst[6]).collect();
        during.into_iter().for_each(|frame| flashing[frame] += 1);
    }
    flashing.into_iter().max().unwrap() as f32 / frames[0].len() as f32
}

#[track_caller]
fn assert_safe(arguments: &str) {
    let sandbox = Sandbox::new();
    sandbox.emberfield(&format!("{arguments} --size 160x90 --fps {FPS} --out frames/%04d.png")).succeeds();
    let frames: Vec<_> = sandbox.list("frames").iter().map(|name| sandbox.picture(&format!("frames/{name}"))).collect();
    assert!(frames.windows(2).filter(|pair| pair[0] != pair[1]).count() > FPS, "{arguments} does not move");
    let share = flashing_share(&frames);
    assert!(share < HARMLESS_SHARE, "{share} of the frame flashes in {arguments}");
}

#[test]
fn the_measure_catches_four_flashes_a_second_but_not_three() {
    let strobe = |hertz: usize, lit: [u8; 4]| {
        let colour = |frame: usize| if (2 * hertz * frame / FPS).is_multiple_of(2) { lit } else { [0, 0, 0, 255] };
        let frames = (0..3 * FPS).map(|frame| Picture(RgbaImage::from_pixel(2, 2, Rgba(colour(frame)))));
        flashing_share(&frames.collect::<Vec<_>>())
    };
    let (grey, dim, red) = ([100, 100, 100, 255], [80, 80, 80, 255], [100, 0, 0, 255]);
    assert_eq!([strobe(4, grey), strobe(3, grey), strobe(4, dim), strobe(4, red)], [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn no_preset_flashes() {
    for preset in ["drift", "dots", "burst", "smoke", "embers", "sand", "neon"] {
        assert_safe(&format!("title EMBERFIELD --preset {preset} --assemble"));
    }
}

#[test]
fn the_opening_flight_and_a_round_of_the_attract_tour_do_not_flash() {
    assert_safe("gallery --attract --duration 46 --profile mobile-low");
}

#[test]
fn a_visit_does_not_flash() {
    assert_safe("gallery --tour --profile mobile");
}
