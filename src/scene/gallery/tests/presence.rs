use glam::vec2;

use super::*;

#[test]
fn a_gallery_is_in_use_between_gestures_and_while_a_photo_is_read() {
    let mut visit = Visit::new(NEAR);
    visit.point(MIDDLE).wait(1.0);
    assert!(!visit.gallery.is_in_use(), "a window opened under the pointer");
    visit.stroke(Key::Up).wait(7.0);
    assert!(visit.gallery.is_in_use());
    visit.wait(2.0);
    assert!(!visit.gallery.is_in_use());
    visit.stroke(Key::Open).wait(44.0);
    assert!(visit.gallery.is_in_use());
    visit.wait(2.0);
    assert!(!visit.gallery.is_in_use());
}

#[test]
fn a_touch_that_never_ends_cannot_hold_the_gallery() {
    for (wander, seconds_held) in [(0.0, 45.0), (0.004, 45.0), (0.1, 165.0)] {
        let mut visit = Visit::new(NEAR);
        let ghost = |share: f32| [Event::TouchMove { id: 1, at: MIDDLE + vec2(wander, 0.0) * (share * 999.0).sin() }];
        visit.send([Event::TouchStart { id: 1, at: MIDDLE }]).during(seconds_held - 1.0, ghost);
        assert!(visit.gallery.is_in_use(), "{wander}");
        assert!(!visit.during(2.0, ghost).gallery.is_in_use(), "{wander}");
        assert!(visit.tap(2, MIDDLE).gallery.is_in_use(), "the next visitor is noticed");
    }
}
