use glam::{Vec3Swizzles, dvec2, vec2};

use super::super::terrain::smooth_height;
use super::*;

#[test]
fn distance_pitch_and_field_of_view_follow_the_zoom() {
    for (zoom, distance, pitch, fov) in [(0.0, 760.0, 18.0, 75.0), (0.5, 465.0, 17.75, 62.5), (1.0, 170.0, 17.5, 50.0)]
    {
        let view = Visit::new(Setup { zoom: Some(zoom), at: Some(dvec2(30.0, -70.0)), ..FLYING }).wait(1.0);
        let back = view.eye - view.target;
        assert_eq!((view.target.xz(), view.target.y), (dvec2(30.0, -70.0), smooth_height(view.target.xz())));
        assert_near(back.length(), distance, 1e-6);
        assert_near(back.y.atan2(back.z).to_degrees(), pitch, 1e-6);
        assert_near((540.0 / view.focal_px).atan().to_degrees() * 2.0, fov, 1e-4);
    }
}

#[test]
fn the_matrix_is_vulkans_and_agrees_with_the_nodes() {
    let view = Visit::new(NEAR).hold(Key::TurnRight, 0.7).wait(1.0);
    for node in on_screen(&view) {
        assert_near(project(&view, node.world).distance(node.screen), 0.0, 0.01);
        let clip = view.eye_relative_to_clip * (node.world - view.eye).as_vec3().extend(1.0);
        assert_near(clip.w - node.depth, 0.0, 1e-3);
        assert!(clip.z > 0.0 && clip.z < clip.w);
    }
    let view = GalleryView::of_terrain(0.0, DVec3::ZERO, 0.35, FRAME);
    assert_near(project(&view, DVec3::X).x - 960.0, f64::from(view.focal_px) / 557.0, 1e-3);
    assert!(project(&view, DVec3::Y).y < 539.0);
}

#[test]
fn the_grabbed_ground_stays_under_the_pointer() {
    for zoom in [0.0, 0.5, 1.0] {
        let mut visit = Visit::new(Setup { zoom: Some(zoom), ..FLYING });
        let ground = visit.view().target.xz() + dvec2(-60.0, -40.0);
        let point = DVec3::new(ground.x, smooth_height(ground), ground.y);
        let (from, to) = (project(&visit.view(), point) / FRAME.as_vec2(), vec2(0.9, 0.85));
        visit.drag(from, to, 0.5).wait(0.5);
        for (frame, view) in visit.frames.iter().enumerate() {
            let pointer = from.lerp(to, (frame as f32 / 30.0).min(1.0)) * FRAME.as_vec2();
            assert_near(project(view, point).distance(pointer), 0.0, 0.05);
        }
    }
}

#[test]
fn a_drag_that_starts_in_the_sky_still_pulls_the_ground() {
    let mut visit = Visit::new(Setup { zoom: Some(0.0), ..FLYING });
    let pulled = visit.drag(vec2(0.5, 0.05), vec2(0.5, 0.15), 0.5).view().target - visit.frames[0].target;
    assert!(pulled.x.abs() < 1e-6 && (-2000.0..-100.0).contains(&pulled.z), "{pulled}");
}

#[test]
fn a_fling_glides_on_at_the_speed_of_the_drag_and_comes_to_rest() {
    let mut visit = Visit::new(NEAR);
    visit.drag(vec2(0.7, 0.5), vec2(0.4, 0.5), 0.5).send([RELEASE]).wait(4.0);
    let speeds: Vec<_> = visit.steps().map(|(before, after)| after.target.x - before.target.x).collect();
    assert_near(speeds[30] / (speeds[22..30].iter().sum::<f64>() / 8.0), 0.95, 0.1);
    assert_near(speeds[45] / speeds[30], 0.5, 1e-6);
    assert_eq!(speeds.last(), Some(&0.0));
    assert_eq!(visit.view().target.y, smooth_height(visit.view().target.xz()));
}

#[test]
fn there_is_no_glide_after_a_pause_or_under_a_new_hand() {
    let mut visit = Visit::new(NEAR);
    let paused = visit.drag(vec2(0.7, 0.5), MIDDLE, 0.3).wait(0.3);
    assert_eq!(visit.send([RELEASE]).wait(1.0).target.xz(), paused.target.xz());

    let gliding = visit.drag(vec2(0.7, 0.5), MIDDLE, 0.3).send([RELEASE]).wait(0.1);
    assert_eq!(visit.send([PRESS]).wait(1.0).target.xz(), gliding.target.xz());
}

#[test]
fn wheel_scroll_and_pinch_magnify_the_ground_under_the_pointer() {
    let magnification = |view: &GalleryView| f64::from(view.focal_px) / view.eye.distance(view.target);
    for event in [Event::Wheel { lines: 1.0 }, Event::Scroll { pixels: 50.0 }, Event::Pinch { scale: 1.2 }] {
        let mut visit = Visit::new(Setup { zoom: Some(0.5), ..FLYING });
        let (start, at) = (visit.view(), vec2(0.8, 0.7));
        let point = visit.gallery.camera.camera_view().ground_at(at);
        let end = visit.point(at).send([event]).wait(2.0);
        assert_near(magnification(&end) / magnification(&start), 1.2, 1e-4);
        assert_near(project(&end, point).distance(at * FRAME.as_vec2()), 0.0, 0.05);
    }
    assert_eq!(Visit::new(NEAR).send([Event::Wheel { lines: 1e30 }]).wait(2.0).zoom, 1.0);
    assert_eq!(Visit::new(NEAR).send([Event::Wheel { lines: -1e30 }]).wait(2.0).zoom, 0.0);
}

#[test]
fn the_right_button_and_the_trackpad_turn_about_the_target() {
    let mut visit = Visit::new(NEAR);
    let button = Button::Right;
    visit.point(MIDDLE).send([Event::Press { button }]).point(vec2(0.75, 0.6)).send([Event::Release { button }]);
    assert_near(yaw_degrees(&visit.wait(1.0)), 45.0, 1e-4);
    let view = visit.send([Event::Rotate { degrees: -15.0 }]).wait(1.0);
    assert_near(yaw_degrees(&view), 30.0, 1e-4);
    assert_eq!(view.target, visit.frames[0].target);
}

#[test]
fn keys_travel_zoom_and_turn() {
    let start = Visit::new(NEAR).view();
    let after = |key| Visit::new(NEAR).hold(key, 0.2).wait(3.0);
    for (key, heading) in [(Key::Left, -DVec2::X), (Key::Right, DVec2::X), (Key::Up, -DVec2::Y), (Key::Down, DVec2::Y)]
    {
        assert_near((after(key).target - start.target).xz().distance(heading * 80.0), 0.0, 10.0);
    }
    assert_near(after(Key::ZoomIn).zoom, 0.99, 1e-4);
    assert_near(after(Key::ZoomOut).zoom, 0.81, 1e-4);
    assert_near(yaw_degrees(&after(Key::TurnLeft)), -13.75, 0.01);

    let turned = Visit::new(NEAR).send([Event::Rotate { degrees: 90.0 }]).stroke(Key::Up).wait(3.0);
    assert_near((turned.target - start.target).xz().distance(DVec2::X * 45.0), 0.0, 10.0);
}

#[test]
fn losing_the_focus_lets_go_of_keys_and_buttons() {
    let mut visit = Visit::new(NEAR);
    visit.point(MIDDLE).send([PRESS, Event::KeyDown { key: Key::Up }]).wait(0.5);
    let rested = visit.send([Event::FocusLost]).wait(4.0);
    assert_eq!(visit.point(Vec2::ONE).wait(1.0).target, rested.target);
}

#[test]
fn the_eye_clears_a_hill_behind_it() {
    let view = GalleryView::of_terrain(0.0, DVec3::new(0.0, -400.0, 0.0), 0.0, FRAME);
    assert_eq!(view.eye.y, smooth_height(view.eye.xz()) + 40.0);
    assert_near(project(&view, view.target).distance(FRAME.as_vec2() / 2.0), 0.0, 0.01);
}

#[test]
fn the_opening_flight_lands_smoothly_among_well_spread_nodes() {
    for frame in [FRAME, PORTRAIT] {
        let mut visit = Visit::new(Setup { frame, ..FLYING });
        assert_eq!((visit.view().zoom, visit.view().nodes.len()), (0.0, 0));
        let nodes = on_screen(&visit.point(Vec2::ZERO).wait(6.5));
        assert!((8..=17).contains(&nodes.len()), "{} nodes", nodes.len());
        for node in &nodes {
            assert!(node.opacity > 0.99);
            assert!(nodes.iter().all(|other| other.slot == node.slot || other.screen.distance(node.screen) > 25.0));
        }
        assert!(visit.steps().all(|(before, after)| before.eye.distance(after.eye) < 15.0));
        assert_no_popping(&visit);
    }
}

#[test]
fn any_deliberate_input_takes_over_the_flight_without_a_jump() {
    let touch = Event::TouchStart { id: 0, at: MIDDLE };
    for event in [PRESS, touch, Event::Wheel { lines: 0.0 }, Event::KeyDown { key: Key::TurnLeft }] {
        let mut visit = Visit::new(FLYING);
        let taken = visit.wait(1.5);
        assert_eq!(visit.send([event]).view().eye, taken.eye);
        assert_near(visit.wait(5.0).zoom - taken.zoom, 0.0, 1e-6);
    }
}

#[test]
fn reaching_for_a_photo_from_afar_descends_to_the_nodes() {
    let far = Setup { zoom: Some(0.2), ..FLYING };
    for view in [Visit::new(far).tap(0, MIDDLE).wait(3.0), Visit::new(far).stroke(Key::Open).wait(3.0)] {
        assert_eq!((view.zoom, view.selected), (0.88, None));
        assert!(on_screen(&view).len() >= 10);
    }
}

#[test]
fn an_empty_frame_and_numbers_that_are_none_change_nothing() {
    let mut visit = Visit::new(NEAR);
    visit.gallery.resize(UVec2::ZERO);
    visit.send([Event::Pinch { scale: f32::NAN }, Event::Rotate { degrees: f32::INFINITY }]).point(Vec2::NAN);
    [f64::NAN, f64::INFINITY, -1.0].into_iter().for_each(|dt| visit.gallery.advance(dt));
    assert_eq!(GalleryView { time: 0.0, ..visit.wait(1.0) }, visit.frames[0]);
    assert_near(visit.view().time, 1.0, 1e-9);
}

#[test]
fn left_alone_it_sways_and_a_hand_stops_it_where_it_is() {
    let mut visit = Visit::new(Setup { sways: true, ..NEAR });
    assert_eq!(visit.wait(2.9).eye, visit.frames[0].eye);
    let swayed = visit.wait(9.0);
    assert!((4.0..7.0).contains(&yaw_degrees(&swayed)) && swayed.target == visit.frames[0].target);
    assert_near(visit.point(Vec2::ONE).send([PRESS]).wait(10.0).eye.distance(swayed.eye), 0.0, 1e-9);
}

#[test]
fn only_a_fast_camera_blurs() {
    let mut visit = Visit::new(Setup { sways: true, ..FLYING });
    assert!(visit.wait(2.0).earlier.is_some() && visit.wait(10.0).earlier.is_none());
}
