//! What frames allocate, and what particles occupy.

use super::*;
use crate::core::input::Button;
use crate::core::input::Event;
use crate::scene::RenderMode;

/// Allocations on this thread's heap, and Vulkan objects made.
fn cost(harness: &mut Harness, frames: impl FnOnce(&mut Harness)) -> (u64, u64) {
    let before = harness.playback.gpu().objects_created();
    let heap = allocation_counter::measure(|| frames(harness));
    (heap.count_total, harness.playback.gpu().objects_created() - before)
}

#[test]
fn once_a_title_has_played_its_frames_allocate_nothing() {
    for path in ["raster", "compute"] {
        let mut harness =
            Harness::of_title(&format!("path={path} size=160x90 particles=2000 background-motion=breathe"));
        let play = |harness: &mut Harness| (0..40).for_each(|frame| harness.draw(f64::from(frame) / 10.0));
        assert_ne!(cost(&mut harness, play).1, 0);
        assert_eq!(cost(&mut harness, play), (0, 0), "{path}");
    }
}

#[test]
fn dragging_across_the_gallery_allocates_nothing_once_its_photos_are_in() {
    let mut harness = Harness::open(gallery("size=160x90 profile=mobile-low path=compute"), RenderMode::Live, false);
    let drag = |harness: &mut Harness, frames: std::ops::Range<u32>| {
        for frame in frames {
            let at = Vec2::new(0.1 * (frame % 10) as f32, 0.5);
            let grip = [
                Event::Release { button: Button::Left },
                Event::PointerMove { at },
                Event::Press { button: Button::Left },
            ];
            let events = if frame % 10 == 0 { &grip[..] } else { &grip[1..2] };
            events.iter().for_each(|&event| harness.playback.handle(event).unwrap());
            harness.draw(f64::from(frame) / 30.0);
        }
    };
    // Photos arrive when their threads get to them.
    let mut batches = (0..100).map(|batch| cost(&mut harness, |harness| drag(harness, batch * 20..(batch + 1) * 20)));
    let mut run = 0;
    let is_steady = batches.any(|cost| {
        run = if cost == (0, 0) { run + 1 } else { 0 };
        run == 4
    });
    assert!(is_steady);
}

#[test]
fn a_particle_takes_32_bytes_at_most_or_64_in_a_morph() {
    for (more, most) in [("path=raster", 32), ("path=compute", 16), ("path=raster then=ASH", 64)] {
        let [few, many] = [100_000, 300_000].map(|particles| {
            let mut harness = Harness::of_title(&format!("particles={particles} size=160x90 {more}"));
            (0..4).for_each(|_| harness.draw(0.9));
            (harness.playback.gpu().memory_bytes(), harness.playback.workload().unwrap().1 as u64)
        });
        let bytes = ((many.0 - few.0) as f64 / (many.1 - few.1) as f64).round() as u32;
        assert!((1..=most).contains(&bytes), "{more}: {bytes}");
    }
}

#[test]
fn twenty_million_particles_draw_the_picture_of_one_million() {
    let dots = |more: &str| title(&format!("preset=dots background=transparent size=960x540 {more}"));
    let expected = Harness::open(dots("particles=1000000"), RenderMode::Export, false).still(1.2).shrunk(20);
    let mut harness = Harness::open(dots("particles=20000000"), RenderMode::Export, true);
    let difference = harness.still(1.2).shrunk(20).difference(&expected);
    assert!(harness.playback.workload().unwrap().1 > 19_800_000 && difference < 12.0, "{difference}");
}

#[test]
fn passes_are_timed_only_on_request_and_reading_the_times_never_waits() {
    let mut harness = Harness::of_title("size=160x90 path=compute");
    harness.next(1.5);
    assert!(harness.playback.pass_times().is_empty());
    harness.playback.time_passes(true);
    (0..crate::gpu::FRAMES_IN_FLIGHT).for_each(|_| harness.draw(1.6));
    assert!(harness.playback.pass_times().is_empty());
    harness.draw(1.7);
    assert!(harness.playback.pass_times().iter().any(|pass| pass.name == "compose"));
}

#[test]
fn after_a_live_scenes_first_frame_no_visitor_waits_for_a_pipeline() {
    let shows = [title("then=ASH path=raster"), title("path=compute"), gallery("path=compute tour=true")];
    for show in shows {
        let mut harness = Harness::open(show, RenderMode::Live, false);
        harness.draw(0.0);
        let warmed_up = harness.playback.gpu().pipelines_made().len();
        let is_gallery = harness.playback.show().timeline().length().is_none();
        for frame in 1..40 {
            let time = f64::from(frame) * if is_gallery { 0.7 } else { 0.1 };
            if !is_gallery && frame % 20 < 10 {
                harness.playback.handle(Event::PointerMove { at: Vec2::new(frame as f32 / 40.0, 0.5) }).unwrap();
            }
            harness.playback.finish_loading(time).unwrap();
            harness.draw(time);
        }
        let made = harness.playback.gpu().pipelines_made();
        assert_eq!(made.len(), warmed_up, "{made:?}");
    }
}
