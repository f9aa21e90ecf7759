use glam::{Vec3Swizzles, dvec2, vec2};

use super::super::tour::Tour;
use super::*;
use crate::core::input::TimedEvent;

const TOURING: Setup = Setup { zoom: Some(Tour::START_ZOOM), ..FLYING };
const NINETY_DAYS: f64 = 90.0 * 86_400.0;

/// The views of a tour, and what its visitor did.
fn tour(setup: Setup, fps: f64) -> (Visit, Vec<TimedEvent>) {
    let (mut visit, mut tour, mut done) = (Visit::new(setup), Tour::default(), Vec::new());
    for _ in 0..(Tour::SECONDS * fps) as u32 {
        let view = visit.view();
        let events = tour.events(&view);
        done.extend(events.iter().map(|&event| TimedEvent { time: view.time, event }));
        visit.send(events).gallery.advance(1.0 / fps);
        visit.frames.push(visit.view());
    }
    (visit, done)
}

/// Six views a second of a replay that begins after a wait.
fn replay(setup: Setup, events: &[TimedEvent], wait: f64, fps: u32) -> Vec<GalleryView> {
    let mut gallery = setup.start();
    gallery.advance(wait);
    let mut recording = events.iter().map(|&timed| TimedEvent { time: timed.time + wait, ..timed }).collect();
    let sixth = |_| {
        (0..fps / 6).for_each(|_| gallery.replay(&mut recording, 1.0 / f64::from(fps)));
        gallery.view()
    };
    (0..72).map(sixth).collect()
}

#[track_caller]
fn assert_same_motion(ours: &[GalleryView], theirs: &[GalleryView]) {
    for (ours, theirs) in ours.iter().zip(theirs) {
        assert_near(ours.eye.distance(theirs.eye), 0.0, 0.01);
        let state = |view: &GalleryView| (view.selected, view.afterimage, view.nodes.len());
        assert_eq!(state(ours), state(theirs));
        for (a, b) in ours.nodes.iter().zip(&theirs.nodes) {
            assert_eq!((a.cell, a.photo), (b.cell, b.photo));
            assert_near(a.radius_px - b.radius_px, 0.0, 0.01);
            assert_near(Vec2::new(a.opacity - b.opacity, a.detail - b.detail).length(), 0.0, 1e-4);
        }
    }
}

#[test]
fn the_tour_drags_zooms_hovers_opens_and_closes_at_any_size_and_rate() {
    for (frame, fps, photos) in [(FRAME, 60.0, 100), (PORTRAIT, 30.0, 3), (uvec2(320, 180), 5.0, 1)] {
        let (visit, _) = tour(Setup { frame, photos, ..TOURING }, fps);
        let at = |seconds: f64| &visit.frames[(seconds * fps) as usize];
        let top = |seconds| *at(seconds).nodes.last().unwrap();
        assert!(at(2.0).target.distance(at(0.0).target) > 100.0 && at(2.0).nodes.is_empty());
        assert!(at(4.0).zoom > 0.85 && on_screen(at(6.0)).len() >= 8);
        assert!(top(7.0).hover > 0.99 && top(8.0).hover > 0.99 && top(7.0).cell != top(8.0).cell);
        assert_eq!((at(9.5).selected, top(9.5).detail), (Some(top(8.0).photo), 1.0));
        assert!(at(12.0).selected.is_none() && at(12.0).zoom < 0.7);
    }
}

#[test]
fn thirty_and_144_frames_a_second_give_the_same_motion() {
    let (_, events) = tour(TOURING, 50.0);
    let keys = [(0.3, Key::Up), (0.5, Key::TurnLeft), (0.9, Key::ZoomIn), (6.0, Key::Next), (7.0, Key::Open)];
    let keys = keys.map(|(time, key)| TimedEvent { time, event: Event::KeyDown { key } });
    for (setup, events) in
        [(TOURING, &events[..]), (FLYING, &[]), (NEAR, &keys), (Setup { attracts: true, ..FLYING }, &[])]
    {
        assert_same_motion(&replay(setup, events, 0.0, 30), &replay(setup, events, 0.0, 144));
    }
}

#[test]
fn after_ninety_days_the_motion_is_that_of_the_first_minute() {
    let (_, events) = tour(TOURING, 50.0);
    let late = replay(TOURING, &events, NINETY_DAYS, 60);
    assert_same_motion(&late, &replay(TOURING, &events, 60.0, 60));
    assert_near(late[71].time, NINETY_DAYS + 12.0, 1e-5);
    assert!(late.iter().any(|view| view.selected.is_some()));
}

#[test]
fn a_slow_drag_a_million_units_out_is_as_even_as_at_the_origin() {
    for at in [DVec2::ZERO, dvec2(1e6, -1e6), dvec2(-0.99 * WORLD_RADIUS, 0.99 * WORLD_RADIUS)] {
        let mut visit = Visit::new(Setup { at: Some(at), ..NEAR });
        let point = visit.view().target;
        // A hundredth of a pixel a frame, which is far below what an f32 position could show out there.
        visit.drag(MIDDLE, MIDDLE + vec2(0.6 / 1920.0, 0.0), 1.0);
        for (before, after) in visit.steps() {
            assert_near(project(after, point).x - project(before, point).x, 0.01, 0.001);
        }
    }
}

#[test]
fn the_camera_stays_within_reach() {
    let view = Visit::new(Setup { at: Some(dvec2(1e300, f64::NEG_INFINITY)), ..NEAR }).hold(Key::Right, 0.5).view();
    assert_eq!(view.target.xz(), dvec2(WORLD_RADIUS, -WORLD_RADIUS));
}
