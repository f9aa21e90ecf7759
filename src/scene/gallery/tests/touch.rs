use glam::{Vec3Swizzles, vec2};

use super::*;
use crate::scene::gallery::camera::HOME;

fn swipe(visit: &mut Visit, id: u64, from: Vec2, to: Vec2) -> GalleryView {
    visit.send([Event::TouchStart { id, at: from }]);
    visit.during(0.3, |share| [Event::TouchMove { id, at: from.lerp(to, share) }]).view()
}

#[test]
fn a_tap_opens_with_no_hover_even_when_it_wobbles_and_just_misses() {
    let mut visit = Visit::new(Setup { zoom: Some(0.75), ..FLYING });
    let (node, at) = visit.central_node();
    let beside = at + vec2(0.0, (node.radius_px + 12.0) / 1080.0);
    swipe(&mut visit, 3, beside, beside + 0.003);
    assert_eq!(visit.send([Event::TouchEnd { id: 3 }]).view().selected, Some(node.photo));
}

#[test]
fn a_drag_or_a_cancelled_touch_opens_nothing() {
    let mut visit = Visit::new(NEAR);
    let (_, at) = visit.central_node();
    assert_eq!(visit.send([Event::TouchStart { id: 1, at }, Event::TouchCancel { id: 1 }]).wait(1.0).selected, None);
    swipe(&mut visit, 1, at, at + 0.1);
    assert_eq!(visit.send([Event::TouchEnd { id: 1 }]).wait(1.0).selected, None);
}

#[test]
fn two_fingers_magnify_and_turn_the_ground_between_them() {
    let mut visit = Visit::new(Setup { zoom: Some(0.5), ..FLYING });
    let (start, between) = (visit.view(), vec2(0.4, 0.6));
    let point = visit.gallery.camera.camera_view().ground_at(between);
    // The fingers spread to 1.5 times their distance while they turn 30° anticlockwise.
    let arm = |share: f32| Vec2::from_angle(-30f32.to_radians() * share) * (200.0 + 100.0 * share) / FRAME.as_vec2();
    let fingers = |share| [(1, between - arm(share)), (2, between + arm(share))];
    visit.send(fingers(0.0).map(|(id, at)| Event::TouchStart { id, at }));
    let end = visit.during(0.5, |share| fingers(share).map(|(id, at)| Event::TouchMove { id, at })).view();

    let magnification = |view: &GalleryView| f64::from(view.focal_px) / view.eye.distance(view.target);
    assert_near(magnification(&end) / magnification(&start), 1.5, 1e-3);
    assert_near(yaw_degrees(&end), 30.0, 0.01);
    assert_near(project(&end, point).distance(between * FRAME.as_vec2()), 0.0, 0.05);

    let lifted = visit.send([Event::TouchEnd { id: 1 }, Event::TouchEnd { id: 2 }]).wait(1.0);
    assert_eq!((lifted.target.xz(), lifted.zoom, lifted.selected), (end.target.xz(), end.zoom, None));
}

#[test]
fn after_touches_that_never_end_the_next_tap_still_works() {
    for (lost, pause, id) in [(1, 0.0, 50), (1, 5.0, 50), (1, 0.0, 0), (12, 0.0, 50)] {
        let mut visit = Visit::new(NEAR);
        let (node, at) = visit.central_node();
        visit.send((0..lost).map(|id| Event::TouchStart { id, at: Vec2::splat(0.01) })).wait(pause);
        assert_eq!(visit.tap(id, at).wait(0.5).selected, Some(node.photo));
        assert_eq!(visit.click(at).wait(0.5).selected, None);
    }
}

#[test]
fn after_a_touch_that_never_ends_one_finger_still_drags() {
    let drag = |ghosts: &[Event]| {
        let mut visit = Visit::new(NEAR);
        visit.send(ghosts.iter().copied()).wait(2.0);
        swipe(&mut visit, 2, MIDDLE, vec2(0.8, 0.5))
    };
    assert_eq!(drag(&[Event::TouchStart { id: 1, at: Vec2::ZERO }]), drag(&[]));
    assert_eq!(drag(&[PRESS]), drag(&[]));
    assert!(drag(&[]).target.x < HOME.x - 100.0);
}

#[test]
fn a_finger_that_only_rested_joins_the_pinch_when_it_moves() {
    let mut visit = Visit::new(Setup { zoom: Some(0.5), ..FLYING });
    visit.send([Event::TouchStart { id: 1, at: vec2(0.4, 0.5) }]).wait(3.0);
    visit.send([Event::TouchStart { id: 2, at: vec2(0.6, 0.5) }]);
    assert!(
        visit.during(0.5, |share| [Event::TouchMove { id: 1, at: vec2(0.4 - 0.2 * share, 0.5) }]).view().zoom > 0.8
    );
}

#[test]
fn taps_that_arrive_as_mouse_events_open_close_and_open_again() {
    let mut visit = Visit::new(NEAR);
    let (node, at) = visit.central_node();
    // The release of this one is lost.
    visit.point(at).send([PRESS]).wait(1.0);
    for selected in [Some(node.photo), None, Some(node.photo)] {
        assert_eq!(visit.click(at).wait(1.0).selected, selected);
    }
}

#[test]
fn a_tap_that_arrives_as_both_touch_and_mouse_counts_once() {
    let mut visit = Visit::new(NEAR);
    let (node, at) = visit.central_node();
    let (start, end, moved) = (Event::TouchStart { id: 1, at }, Event::TouchEnd { id: 1 }, Event::PointerMove { at });
    for order in
        [[start, end, moved, PRESS, RELEASE], [start, moved, PRESS, end, RELEASE], [moved, PRESS, start, RELEASE, end]]
    {
        assert_eq!(visit.send(order).wait(1.0).selected, Some(node.photo));
        assert_eq!(visit.send(order).wait(1.0).selected, Some(node.photo));
        let closed = visit.press("close").wait(2.0);
        assert_eq!((closed.selected, closed.afterimage), (None, 0.8));
    }
}
