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
        assert_eq!(visit.wait(8.0).target.distance(left.target) > 80.0, attracts);
        assert!(!visit.gallery.is_in_use());
    }
}

#[test]
fn the_tour_never_jolts_and_opens_every_photo_in_turn() {
    for frame in [FRAME, PORTRAIT] {
        let mut visit = Visit::new(Setup { photos: 7, frame, ..ATTRACTING });
        visit.library.pretend(0..7, "", &[3]);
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
    let mut gallery = Setup { photos: 20_000, ..ATTRACTING }.start();
    let mut seen = std::collections::HashSet::new();
    for _ in 0..720 {
        gallery.advance(5.0);
        seen.extend(gallery.view().selected);
    }
    assert!(seen.len() >= 235, "{} of about 250 that fit an hour", seen.len());
}

#[test]
fn a_hand_takes_the_ground_at_once_whatever_the_tour_is_doing() {
    for seconds in [4.2, 5.0, 9.0, 14.0, 36.0] {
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
    let photo = visit.during(8.0, tremble).view().selected;
    assert!(photo.is_some() && !visit.gallery.is_in_use());
    assert_eq!(visit.point(vec2(0.6, 0.5)).wait(40.0).selected, photo);
    assert_eq!(visit.wait(6.0).selected, None);
}

#[test]
fn a_key_that_is_never_released_does_not_steer_the_tour() {
    let mut visit = Visit::new(Setup { attracts: true, ..NEAR });
    visit.send([Event::KeyDown { key: Key::Left }]).wait(46.0);
    while visit.wait(0.5).selected.is_none() {}
    assert!(visit.view().target.xz() == visit.wait(1.0).target.xz());
}

#[test]
fn the_tour_shows_a_photo_within_seconds_and_most_of_the_time_and_never_stands_still() {
    let mut visit = Visit::new(Setup { reveal: Reveal::Auto, sways: true, ..ATTRACTING });
    visit.wait(300.0);
    let shows_one =
        |view: &&GalleryView| view.selected.is_some() || on_screen(view).iter().any(|it| it.photo_share() > 0.9);
    let share = |count: usize| count as f64 / visit.frames.len() as f64;
    let open = visit.frames.iter().filter(|view| view.selected.is_some()).count();
    assert!(visit.frames.iter().find(shows_one).unwrap().time < 4.0);
    assert!(share(visit.frames.iter().filter(shows_one).count()) > 0.8 && share(open) > 0.45, "{}", share(open));
    assert!(visit.steps().all(|(before, after)| before.eye != after.eye));
}

#[test]
fn each_appearance_starts_somewhere_new_among_nodes() {
    let (library, mut history, mut places) = (ATTRACTING.library(), History::default(), Vec::<DVec2>::new());
    for _ in 0..8 {
        let mut gallery = ATTRACTING.start_with(&library, history);
        gallery.advance(6.0);
        let view = gallery.view();
        assert!(view.selected.is_some() && on_screen(&view).len() >= 7, "{}", on_screen(&view).len());
        assert!(places.iter().all(|place| place.distance(view.target.xz()) > 30.0));
        places.push(view.target.xz());
        history = gallery.history();
    }
}

#[test]
fn with_reduced_motion_the_camera_moves_only_in_the_dark_or_by_hand() {
    let mut visit = Visit::new(Setup { reduces_motion: true, ..ATTRACTING });
    visit.wait(120.0);
    let moves: Vec<_> = visit.steps().filter(|(before, after)| before.eye != after.eye).collect();
    assert!(moves.len() >= 8 && moves.iter().all(|(before, after)| before.darkness > 0.99 && after.darkness > 0.9));
    assert!(opened(&visit).len() >= 8 && visit.frames.iter().all(|view| view.afterimage == 0.0));
    let released = visit.drag(MIDDLE, vec2(0.8, 0.8), 0.3).send([RELEASE]).view();
    assert_eq!(visit.wait(2.0).target.xz(), released.target.xz());
}
