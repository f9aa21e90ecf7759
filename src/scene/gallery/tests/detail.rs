use glam::{dvec2, vec2};

use super::*;

#[test]
fn a_click_grows_the_photo_out_of_its_node_while_the_camera_stands_still() {
    let mut visit = Visit::new(NEAR);
    let (node, at) = visit.central_node();
    visit.click(at).wait(1.0);
    let view = visit.send([Event::Wheel { lines: -9.0 }]).drag(MIDDLE, Vec2::ONE, 0.2).send([RELEASE]).wait(1.0);
    let top = view.nodes.last().unwrap();
    assert_eq!((view.selected, top.cell, top.detail, top.visibility), (Some(node.photo), node.cell, 1.0, 1.0));
    for (before, after) in visit.steps() {
        assert_eq!((after.eye, after.eye_relative_to_clip), (before.eye, before.eye_relative_to_clip));
        assert_eq!(after.afterimage, 0.0);
        assert_near(find(after, node.cell).unwrap().detail - find(before, node.cell).unwrap().detail, 0.025, 0.026);
    }
}

#[test]
fn escape_a_click_or_a_tap_returns_the_photo_to_paper() {
    let ways: [fn(&mut Visit, Vec2) -> &mut Visit; 3] =
        [|visit, _| visit.stroke(Key::Escape), |visit, at| visit.click(at), |visit, at| visit.tap(0, at)];
    for close in ways {
        let mut visit = Visit::new(NEAR);
        let (node, at) = visit.central_node();
        visit.click(at).wait(1.0);
        assert!(!close(&mut visit, at).gallery.is_detail_open());
        let closing = *visit.wait(0.25).nodes.last().unwrap();
        assert_eq!((closing.cell, closing.detail, closing.hover), (node.cell, 0.5, 1.0));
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
            let top = view.nodes.last().unwrap();
            assert_eq!((view.selected, top.photo, top.detail, top.visibility), (Some(42), 42, 1.0, 1.0));
        }
    }
    assert!(!GalleryState::new(Setup { open: Some(0), photos: 0, ..FLYING }, None).is_detail_open());
}

#[test]
fn keys_choose_every_node_on_screen_and_open_it() {
    let mut visit = Visit::new(NEAR);
    let mut choose = |key| *visit.stroke(key).wait(1.0).nodes.last().unwrap();
    let round: Vec<_> = (0..13).map(|_| choose(Key::Next)).collect();
    assert!(round.iter().all(|node| node.hover == 1.0));
    assert_eq!(round[12].cell, round[0].cell);
    assert_eq!(round.windows(2).filter(|pair| pair[1].screen.x > pair[0].screen.x).count(), 11);
    assert_eq!(choose(Key::Previous).cell, round[11].cell);

    for (key, node) in [(Key::Open, round[11]), (Key::Right, round[0]), (Key::Left, round[11])] {
        let open = choose(key);
        assert_eq!((open.cell, open.detail), (node.cell, 1.0));
    }
    assert_eq!(visit.stroke(Key::Open).view().selected, None);
}

fn disc(detail: f32) -> NodeView {
    NodeView { screen: vec2(300.0, 700.0), radius_px: 110.0, detail, ..Visit::new(NEAR).view().nodes[0] }
}

#[test]
fn the_layout_starts_as_the_disc() {
    let layout = DetailLayout::new(FRAME, 2.0, 80.0, &disc(0.0));
    assert_eq!((layout.centre, layout.size, layout.corner_radius), (vec2(300.0, 700.0), Vec2::splat(220.0), 110.0));
    assert_eq!((layout.crop(vec2(2.0, 1.0)), layout.caption_opacity), (vec2(0.5, 1.0), 0.0));
}

#[test]
fn the_layout_ends_with_the_whole_photo_as_large_as_its_caption_allows() {
    for frame in [FRAME, PORTRAIT] {
        for (aspect, caption) in [(1.5, 0.0), (1.5, 120.0), (0.6, 120.0), (10.0, 60.0), (0.1, 400.0)] {
            let layout = DetailLayout::new(frame, aspect, caption, &disc(1.0));
            assert_near(layout.size.x / layout.size.y, aspect.into(), 1e-4);
            assert!(layout.crop(vec2(aspect, 1.0)).abs_diff_eq(Vec2::ONE, 1e-6) && layout.caption_opacity == 1.0);

            let top_left = layout.centre - layout.size / 2.0;
            let bottom = if caption > 0.0 { layout.caption_top.y + caption } else { top_left.y + layout.size.y };
            assert_near(top_left.min_element(), 54.0, 0.01);
            assert_near(frame.y as f32 - bottom, top_left.y.into(), 0.01);
            assert_eq!(layout.caption_top.x * 2.0, frame.x as f32);
        }
    }
    assert_eq!([FRAME, PORTRAIT].map(|frame| DetailLayout::caption_widths(frame)[0]), [1188.0, 972.0]);
}

#[test]
fn the_photo_is_never_stretched_on_the_way() {
    for detail in [0.2, 0.5, 0.9] {
        let layout = DetailLayout::new(PORTRAIT, 1.5, 50.0, &disc(detail));
        let whole = layout.size / layout.crop(vec2(1.5, 1.0));
        assert_near(whole.x / whole.y, 1.5, 1e-5);
        assert!(layout.corner_radius < layout.size.min_element() / 2.0);
    }
}
