use glam::vec2;

use super::*;
use crate::core::input::Event;
use crate::scene::RenderMode;

const HELD: &str = "hold=600 background=transparent glow=0 afterimage=0 path=compute";

/// A live title, across whose middle a finger is drawn between 0.1 and 0.6 seconds.
pub(super) struct Stroked {
    pub harness: Harness,
    fps: f64,
    frames: u32,
    moves: u32,
}

impl Stroked {
    pub fn new(written: &str, fps: f64) -> Self {
        Self {
            harness: Harness::open(title(&format!("{HELD} {written}")), RenderMode::Live, true),
            fps,
            frames: 0,
            moves: 0,
        }
    }

    pub fn until(&mut self, seconds: f64) -> Frame {
        loop {
            let time = f64::from(self.frames) / self.fps;
            // A hundred reports a second, each handed over at its own time as a window does.
            while let (due @ ..=0.6, share) = (0.1013 + f64::from(self.moves) / 100.0, self.moves as f32 / 50.0)
                && due <= time
            {
                let (playback, at) = (&mut self.harness.playback, vec2(0.3 + 0.2 * share, 0.5));
                playback.jump_to(due);
                playback
                    .handle(if share == 0.0 { Event::TouchStart { id: 1, at } } else { Event::TouchMove { id: 1, at } })
                    .unwrap();
                self.moves += 1;
            }
            self.frames += 1;
            if time >= seconds - 1e-9 {
                return self.harness.next(time);
            }
            self.harness.draw(time);
        }
    }

    fn memory(&self) -> u64 {
        self.harness.playback.gpu().memory_bytes()
    }
}

/// The ink between two shares of the frame's width, in the band that the letters stand in.
fn ink_between(frame: &Frame, from: f32, to: f32) -> f32 {
    let is_inside = |at: Vec2| (from..to).contains(&at.x) && (0.45..0.55).contains(&at.y);
    frame
        .placed()
        .filter(|(place, _)| is_inside(place.as_vec2() / frame.size.as_vec2()))
        .map(|(_, pixel)| pixel.w)
        .sum()
}

#[test]
fn letters_give_way_where_they_are_stirred_and_form_again_exactly() {
    for look in ["crisp=true", "preset=dots", "then=ASH", "path=raster"] {
        let mut stroked = Stroked::new(look, 30.0);
        let (before, during) = (stroked.until(0.0), stroked.until(0.6));
        let left = |from, to| ink_between(&during, from, to) / ink_between(&before, from, to);

        assert!(left(0.4, 0.45) < 0.5 && left(0.64, 1.0) == 1.0, "{look}: {} {}", left(0.4, 0.45), left(0.64, 1.0));
        // Under the finger lie the particles that it has swept along. Those of `dots` are the largest.
        assert!(left(0.45, 0.5) < if look == "preset=dots" { 0.7 } else { 0.55 }, "{look}: {}", left(0.45, 0.5));
        assert!(during.ink() > 0.7 * before.ink() && stroked.harness.playback.is_in_use(), "{look}");
        assert!(stroked.until(3.0).shrunk(2).difference(&before.shrunk(2)) < 12.0, "{look} has all but settled");
        assert_eq!(stroked.until(4.0).difference(&before), 0.0, "{look}");
        assert!(!stroked.harness.playback.is_in_use(), "a finger that never lifts holds nothing");
    }
}

#[test]
fn a_ribbon_of_a_frame_is_stirred_too() {
    // The letters stand where the finger comes to rest.
    let mut stroked = Stroked::new("size=4096x16 position=0.496,0.5", 30.0);
    let before = stroked.until(0.0);
    assert!(stroked.until(1.0).difference(&before) > 0.0);
    assert_eq!(stroked.until(5.0).difference(&before), 0.0);
}

#[test]
fn particles_move_alike_at_30_and_144_frames_a_second() {
    let [mut slow, mut fast] = [30.0, 144.0].map(|fps| Stroked::new("", fps));
    for seconds in [0.5, 1.0] {
        assert!(slow.until(seconds).difference(&fast.until(seconds)) <= 2.0);
    }
}

#[test]
fn state_takes_16_bytes_a_particle_and_only_while_it_is_stirred() {
    let mut stroked = Stroked::new("particles=200000", 10.0);
    let [before, during, after] = [0.1, 2.0, 4.5].map(|seconds| (stroked.until(seconds), stroked.memory()).1);
    let particles = stroked.harness.playback.workload().unwrap().1 as f64;
    assert!((16.0..17.0).contains(&((during - before) as f64 / particles)), "{before} {during} {particles}");
    assert_eq!(after, before);
}

#[test]
fn nothing_stirs_with_reduced_motion_or_a_radius_of_zero() {
    for setting in ["reduced-motion=true", "stir=0"] {
        let mut stroked = Stroked::new(setting, 10.0);
        assert_eq!(stroked.until(0.0).difference(&stroked.until(0.6)), 0.0);
    }
}

/// Dead and living particles then share a group of threads, which has crashed a driver.
#[test]
fn particles_are_stirred_while_others_die_around_them() {
    for look in ["", "path=raster", "preset=dots", "then=ASH"] {
        let dying = format!("{look} hold=0 sweep=0.3 lifetime=0.6");
        let [stirred, calm] = ["", "stir=0"].map(|stir| Stroked::new(&format!("{dying} {stir}"), 30.0).until(0.7));
        assert!(stirred.difference(&calm) > 20.0, "{look}");
    }
}
