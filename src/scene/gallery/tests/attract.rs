use glam::{Vec3Swizzles, vec2};

use super::*;

const ATTRACTING: Setup = Setup { attracts: true, ..FLYING };

/// The photos that were opened, in order.
fn opened(visit: &Visit) -> Vec<usize> {
    visit.steps().filter_map(|(before, after)| after.selected.filter(|_| before.selected != after.selected)).collect()
}

#[test]
fn a_photo_that_is_left_open_closes_after_the_quiet_spell_and_the_tour_leaves() {
    for attracts in [true, false] {
        let mut visit = Visit::new(Setup { attracts, ..NEAR });
        let left = visit.stroke(Key::Open).wait(44.9);
        assert!(left.selected.is_some());
        assert_eq!(visit.wait(0.2).selected.is_none(), attracts);
        assert_eq!(visit.wait(16.0).target.distance(left.target) > 600.0, attracts);
        assert!(!visit.gallery.is_in_use());
    }
}

#[test]
fn the_tour_never_jolts_and_opens_every_photo_in_turn() {
    for frame in [FRAME, PORTRAIT] {
        let mut visit = Visit::new(Setup { photos: 7, frame, ..ATTRACTING });
        visit.gallery.replace_photos(0..7, vec![3]);
        visit.wait(400.0);
        assert_no_popping(&visit);
        for three in visit.frames[6 * 60..].windows(3) {
            let acceleration = (three[0].eye + three[2].eye - 2.0 * three[1].eye).length() * 3600.0;
            assert!(acceleration < 100.0, "{acceleration} units/s² at {}", three[1].time);
        }
        let opened = opened(&visit);
        let times = Vec::from_iter((0..7).map(|photo| opened.iter().filter(|it| **it == photo).count()));
        assert!(times.iter().enumerate().all(|(photo, &times)| (times >= 2) == (photo != 3)), "{times:?}");
        assert!(times[3] == 0 && opened.len() >= 20, "{times:?}");
    }
}

#[test]
fn an_hour_of_touring_keeps_finding_photos() {
    let mut gallery = GalleryState::new(Setup { photos: 20_000, ..ATTRACTING }, None);
    let mut seen = std::collections::HashSet::new();
    for _ in 0..720 {
        gallery.advance(5.0);
        seen.extend(gallery.view().selected);
    }
    assert!(seen.len() >= 185, "{} of the 190 that fit an hour", seen.len());
}

#[test]
fn a_hand_takes_the_ground_at_once_whatever_the_tour_is_doing() {
    for seconds in [9.0, 11.0, 14.0, 36.0, 44.0] {
        let mut visit = Visit::new(ATTRACTING);
        visit.wait(seconds);
        let (from, to) = (vec2(0.5, 0.7), vec2(0.6, 0.8));
        let ground = visit.gallery.camera.camera_view().ground_at(from);
        let view = visit.send([Event::TouchStart { id: 1, at: from }, Event::TouchMove { id: 1, at: to }]).wait(5.0);
        assert!(visit.gallery.is_in_use() && view.selected.is_none());
        assert_near(project(&view, ground).distance(to * FRAME.as_vec2()), 0.0, 1.0);
    }
}

#[test]
fn pointing_stops_the_tour_and_leaves_its_photo_but_trembling_does_not() {
    let mut visit = Visit::new(ATTRACTING);
    let tremble = |share: f32| [Event::PointerMove { at: MIDDLE + 0.002 * (share * 999.0).sin() }];
    let photo = visit.during(14.0, tremble).view().selected;
    assert!(photo.is_some() && !visit.gallery.is_in_use());
    assert_eq!(visit.point(vec2(0.6, 0.5)).wait(40.0).selected, photo);
    assert_eq!(visit.wait(6.0).selected, None);
}

#[test]
fn a_key_that_is_never_released_does_not_steer_the_tour() {
    let mut visit = Visit::new(Setup { attracts: true, ..NEAR });
    visit.send([Event::KeyDown { key: Key::Left }]).wait(70.0);
    assert!(visit.view().selected.is_some() && visit.view().target.xz() == visit.wait(1.0).target.xz());
}

#[test]
fn with_reduced_motion_the_camera_moves_only_in_the_dark_or_by_hand() {
    let mut visit = Visit::new(Setup { reduces_motion: true, ..ATTRACTING });
    visit.wait(120.0);
    let moves: Vec<_> = visit.steps().filter(|(before, after)| before.eye != after.eye).collect();
    assert!(moves.len() == 4 && moves.iter().all(|(before, after)| before.darkness == 1.0 && after.darkness > 0.9));
    assert!(opened(&visit).len() >= 8 && visit.frames.iter().all(|view| view.afterimage == 0.0));
    let released = visit.drag(MIDDLE, vec2(0.8, 0.8), 0.3).send([RELEASE]).view();
    assert_eq!(visit.wait(2.0).target.xz(), released.target.xz());
}
