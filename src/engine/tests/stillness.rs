//! Frames in which nothing changes are not drawn, and no other frame is skipped.

use super::*;
use crate::core::input::Event;

/// Which of a show's first frames are kept. Each that is must equal the frame that drawing would give.
fn kept_frames(show: Show, frames: u32) -> Vec<bool> {
    let [mut skipping, mut drawing] = [show.clone(), show].map(|show| Harness::open(show, RenderMode::Export, false));
    let mut shown = skipping.next(0.0);
    drawing.draw(0.0);
    let is_kept = |frame| {
        let time = f64::from(frame) / 10.0;
        skipping.playback.jump_to(time);
        let is_kept = skipping.playback.keeps_last_picture().unwrap();
        if !is_kept {
            shown = skipping.next(time);
        }
        assert_eq!(shown.difference(&drawing.next(time)), 0.0, "at {time} s");
        is_kept
    };
    (1..frames).map(is_kept).collect()
}

#[test]
fn a_held_title_is_drawn_once_and_everything_that_moves_is_drawn() {
    for more in ["", "preset=dots", "preset=embers", "then=ASH", "assemble=true crisp=false"] {
        let kept = kept_frames(title(&format!("size=160x90 particles=3000 hold=2 path=compute {more}")), 70);
        let count = kept.iter().filter(|&&is_kept| is_kept).count();
        assert!((10..60).contains(&count), "{more}: {count}");
    }
    assert!(!kept_frames(title("size=160x90 hold=9 background-motion=breathe"), 9).contains(&true));
}

#[test]
fn a_gallery_stands_still_only_with_reduced_motion() {
    assert!(!kept_frames(gallery("size=160x90 profile=mobile-low"), 5).contains(&true));
    assert!(kept_frames(gallery("size=160x90 profile=mobile-low reduced-motion=true"), 5).contains(&true));
}

#[test]
fn input_ends_the_stillness() {
    let mut harness = Harness::open(title("size=160x90 hold=9 path=compute"), RenderMode::Live, false);
    harness.draw(3.0);
    harness.playback.jump_to(3.1);
    assert!(harness.playback.keeps_last_picture().unwrap());
    harness.playback.handle(Event::PointerMove { at: Vec2::splat(0.5) }).unwrap();
    assert!(!harness.playback.keeps_last_picture().unwrap());
}
