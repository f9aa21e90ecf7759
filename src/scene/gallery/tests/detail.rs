use glam::{dvec2, vec2};

use super::*;
use crate::scene::gallery::detail::{DetailLayout, DetailView};

#[test]
fn a_click_grows_the_photo_out_of_its_node_while_the_camera_stands_still() {
    let mut visit = Visit::new(NEAR);
    let (node, at) = visit.central_node();
    visit.click(at).wait(1.1);
    let view = visit.send([Event::Wheel { lines: -9.0 }]).drag(MIDDLE, vec2(0.5, 0.9), 0.2).send([RELEASE]).wait(1.0);
    let top = view.nodes.last().unwrap();
    assert_eq!((view.selected, top.cell, top.detail, top.visibility), (Some(node.photo), node.cell, 1.0, 1.0));
    for (before, after) in visit.steps() {
        assert_eq!((after.eye, after.eye_relative_to_clip), (before.eye, before.eye_relative_to_clip));
        assert_eq!(after.afterimage, 0.0);
        assert_near(find(after, node.cell).unwrap().detail - find(before, node.cell).unwrap().detail, 0.025, 0.026);
    }
}

#[test]
fn escape_a_click_or_the_cross_returns_the_photo_to_a_light() {
    let ways: [fn(&mut Visit, Vec2) -> &mut Visit; 3] =
        [|visit, _| visit.stroke(Key::Escape), |visit, at| visit.click(at), |visit, _| visit.press("close")];
    for close in ways {
        let mut visit = Visit::new(NEAR);
        let (node, at) = visit.central_node();
        visit.click(at).wait(1.1);
        assert!(!close(&mut visit, at).gallery.open_detail().is_some());
        let closing = *visit.wait(0.4).nodes.last().unwrap();
        assert_eq!((closing.cell, closing.hover), (node.cell, 1.0));
        assert_near(closing.detail, 0.5, 1e-6);
        assert_eq!(GalleryView { time: 0.0, ..visit.wait(1.5) }, visit.frames[0]);
    }
}

#[test]
fn a_double_click_leaves_the_photo_open() {
    let mut visit = Visit::new(NEAR);
    let (node, at) = visit.central_node();
    visit.click(at).wait(0.2);
    assert_eq!(visit.click(at).wait(1.0).selected, Some(node.photo));
}

#[test]
fn a_photo_asked_for_at_the_start_is_open_in_the_first_frame_wherever_the_camera_is() {
    for step in 0..40 {
        let at = Some(dvec2(f64::from(step) * 430.0, 0.0));
        let zoom = [None, Some(0.0), Some(1.0)][step as usize % 3];
        let mut visit = Visit::new(Setup { open: Some(42), at, zoom, ..FLYING });
        for view in [visit.view(), visit.wait(0.1)] {
            assert_eq!((view.selected, view.details[0].photo, view.details[0].formed), (Some(42), 42, 1.0));
        }
    }
    let top = *Setup { open: Some(42), ..FLYING }.start().view().nodes.last().unwrap();
    assert_eq!((top.photo, top.detail), (42, 1.0));
    assert!(!Setup { open: Some(0), photos: 0, ..FLYING }.start().open_detail().is_some());
}

#[test]
fn keys_choose_every_node_on_screen_and_open_it() {
    let mut visit = Visit::new(NEAR);
    let count = on_screen(&visit.view()).len();
    let mut choose = |key| *visit.stroke(key).wait(1.1).nodes.last().unwrap();
    let round: Vec<_> = (0..=count).map(|_| choose(Key::Next)).collect();
    assert!(round.iter().all(|node| node.hover == 1.0));
    assert_eq!(round[count].cell, round[0].cell);
    assert_eq!(round.windows(2).filter(|pair| pair[1].screen.x > pair[0].screen.x).count(), count - 1);
    assert_eq!(choose(Key::Previous).cell, round[count - 1].cell);
    let open = choose(Key::Open);
    assert_eq!((open.cell, open.detail), (round[count - 1].cell, 1.0));
    assert_eq!(visit.stroke(Key::Open).view().selected, None);
}

#[test]
fn next_goes_through_every_photo_and_each_closes_into_a_node_of_its_own() {
    let mut visit = Visit::new(Setup { photos: 40, open: Some(0), ..NEAR });
    for photo in (1..40).chain([0]) {
        let view = visit.stroke(Key::Right).wait(0.9);
        let top = on_screen(&view).pop().unwrap();
        assert_eq!((view.selected, top.photo, top.detail), (Some(photo), photo, 1.0));
    }
    assert!(
        visit.steps().all(|(before, after)| before.eye == after.eye || before.darkness > 0.99),
        "the camera jumps unseen"
    );
    assert_eq!(visit.stroke(Key::Left).view().selected, Some(39));
}

fn resting(frame: UVec2) -> DetailView {
    Setup { open: Some(0), frame, ..NEAR }.start().view().details[0]
}

#[test]
fn the_whole_photo_is_as_large_as_its_caption_and_the_controls_allow() {
    for frame in [FRAME, PORTRAIT, uvec2(5760, 1080)] {
        for (aspect, caption) in [(1.5, 0.0), (1.5, 120.0), (0.6, 120.0), (10.0, 60.0), (0.1, 400.0)] {
            let (layout, stage) = (DetailLayout::new(frame, aspect, caption, &resting(frame)), resting(frame).stage);
            assert_near(layout.photo.size().x / layout.photo.size().y, aspect.into(), 1e-3);
            assert_near((layout.photo.min - stage.min).min_element(), 0.0, 0.01);
            let bottom = if caption > 0.0 { layout.caption_top.y + caption } else { layout.photo.max.y };
            assert_near(stage.max.y - bottom, (layout.photo.min.y - stage.min.y).into(), 0.01);
            assert!(
                stage.min.min_element() >= 54.0 && stage.max.y < frame.y as f32 - 84.0 && layout.caption_opacity == 1.0
            );
        }
    }
}

#[test]
fn a_pinch_magnifies_the_photo_under_the_fingers_and_a_drag_then_pans_within_its_edges() {
    let mut visit = Visit::new(Setup { open: Some(5), ..NEAR });
    let rect = |visit: &Visit| DetailLayout::new(FRAME, 1.5, 0.0, &visit.view().details[0]).photo;
    let (between, before) = (vec2(0.45, 0.4), rect(&visit));
    let fingers =
        |share: f32| [(1, -1.0), (2, 1.0)].map(|(id, side)| (id, between + Vec2::X * side * (0.05 + 0.1 * share)));
    visit.send(fingers(0.0).map(|(id, at)| Event::TouchStart { id, at }));
    visit.during(0.3, |share| fingers(share).map(|(id, at)| Event::TouchMove { id, at }));
    visit.send([1, 2].map(|id| Event::TouchEnd { id })).wait(1.0);
    assert_near(rect(&visit).size().x / before.size().x, 3.0, 1e-3);
    let pixel = between * FRAME.as_vec2();
    assert_near(rect(&visit).share_of(pixel).distance(before.share_of(pixel)), 0.0, 1e-3);

    let view = visit.swipe(1, vec2(0.1, 0.1), vec2(2.0, 2.0)).wait(1.0);
    assert!(view.selected == Some(5) && rect(&visit).min.abs_diff_eq(before.min, 0.01));
}
