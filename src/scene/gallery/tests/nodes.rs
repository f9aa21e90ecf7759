use glam::vec2;

use super::super::terrain::{density, fog, position};
use super::*;

#[test]
fn idle_nodes_are_lights_on_the_first_particle_of_a_dense_cell() {
    let view = Visit::new(NEAR).view();
    assert_eq!((on_screen(&view).len(), view.afterimage, view.selected), (12, 0.8, None));
    for node in &view.nodes {
        assert!(density(node.cell) > 0.75);
        assert_eq!(node.world, position(node.cell));
        assert_eq!((node.opacity, node.hover, node.detail), (1.0, 0.0, 0.0));
        assert_eq!(node.visibility, fog(node.depth, 1.0));
    }
    assert!(view.nodes.is_sorted_by(|far, near| far.depth >= near.depth));
}

#[test]
fn nodes_stay_within_their_sizes_and_grow_with_the_frame() {
    let radii = |zoom, frame| -> Vec<f32> {
        let view = Visit::new(Setup { zoom: Some(zoom), frame, ..FLYING }).view();
        view.nodes.iter().map(|node| node.radius_px).collect()
    };
    for (zoom, range) in [(0.74, 6.99..18.01), (1.0, 6.99..18.01)] {
        assert!(radii(zoom, FRAME).iter().all(|radius| range.contains(radius)), "{:?}", radii(zoom, FRAME));
    }
    assert_eq!(radii(0.9, FRAME * 2), radii(0.9, FRAME).iter().map(|radius| radius * 2.0).collect::<Vec<_>>());
}

#[test]
fn opacity_is_the_reveal_by_zoom_times_the_integrity() {
    let view = |zoom, integrity| Visit::new(Setup { zoom: Some(zoom), integrity, ..FLYING }).view();
    assert_eq!(view(0.7, 1.0).nodes[..], []);
    for (zoom, integrity, opacity) in [(0.71, 1.0, 0.15625), (0.72, 1.0, 0.5), (0.74, 1.0, 1.0), (0.72, 0.5, 0.25)] {
        assert_near(view(zoom, integrity).nodes[0].opacity, opacity, 1e-4);
    }
}

#[test]
fn a_node_keeps_its_place_in_the_world_through_a_drag() {
    let mut visit = Visit::new(NEAR);
    let (node, at) = visit.central_node();
    let dragged = find(&visit.drag(at, at + vec2(0.2, 0.0), 1.0).wait(1.0), node.cell).unwrap();
    assert_eq!((dragged.world, dragged.photo, dragged.hover), (node.world, node.photo, 0.0));
    assert_near(dragged.screen.distance(node.screen + vec2(384.0, 0.0)), 0.0, 25.0);
}

#[test]
fn hovering_grows_a_node_into_its_photo_on_top_and_leaving_undoes_it() {
    let mut visit = Visit::new(Setup { integrity: 0.1, ..NEAR });
    let (idle, at) = visit.central_node();
    let begun = visit.point(at).wait(1.0 / 60.0);
    assert_eq!((begun.nodes.last().unwrap().cell, begun.afterimage), (idle.cell, 0.0));
    // Two half-lives of 0.08 s, after the first tick.
    assert_near(visit.wait(0.15).nodes.last().unwrap().hover, 0.75, 0.01);

    let hovered = *visit.wait(1.0).nodes.last().unwrap();
    assert_eq!((hovered.hover, hovered.visibility, hovered.screen), (1.0, 1.0, idle.screen));
    assert_near(hovered.radius_px, 110.0, 0.01);

    assert_eq!(visit.send([Event::PointerLeave]).wait(0.2).afterimage, 0.0);
    assert_eq!(GalleryView { time: 0.0, ..visit.wait(1.0) }, visit.frames[0]);
}

#[test]
fn picking_takes_discs_not_their_corners_and_the_topmost_first() {
    let mut visit = Visit::new(NEAR);
    let (node, _) = visit.central_node();
    for (offset, hover) in [(vec2(0.8, 0.8), 0.0), (vec2(0.95, 0.0), 1.0)] {
        let view = visit.point((node.screen + offset * node.radius_px.max(16.2)) / FRAME.as_vec2()).wait(1.0);
        assert_eq!(find(&view, node.cell).unwrap().hover, hover);
    }
    let overlapping = [NodeView { slot: 1, ..node }, NodeView { slot: 2, screen: node.screen + 3.0, ..node }];
    assert_eq!(pick::covering(overlapping.into_iter(), node.screen, 0.0).map(|it| it.slot), Some(2));
}

#[test]
fn a_node_that_is_half_out_of_the_frame_can_be_opened() {
    let mut visit = Visit::new(NEAR);
    let (node, at) = visit.central_node();
    visit.drag(at, at.with_y(1.0), 0.5).wait(1.0);
    let short_by = 1085.0 - find(&visit.view(), node.cell).unwrap().screen.y;
    visit.point(at.with_y(1.0 + short_by / 1080.0)).wait(1.0);
    let middle = find(&visit.send([RELEASE]).view(), node.cell).unwrap().screen;
    assert!(middle.y > 1080.0);
    assert_eq!(visit.tap(0, middle.with_y(1079.0) / FRAME.as_vec2()).view().selected, Some(node.photo));
}

#[test]
fn a_node_that_has_barely_appeared_cannot_be_picked() {
    for (zoom, opens) in [(0.71, false), (0.711, true)] {
        let mut visit = Visit::new(Setup { zoom: Some(zoom), ..FLYING });
        let (_, at) = visit.central_node();
        assert_eq!(visit.click(at).gallery.open_detail().is_some(), opens);
    }
}

#[test]
fn nodes_fade_out_with_their_half_life() {
    let mut visit = Visit::new(NEAR);
    let before = visit.send([Event::Wheel { lines: -20.0 }]).wait(0.2).nodes[0];
    assert_near(find(&visit.wait(0.3), before.cell).unwrap().opacity / before.opacity, (-0.3_f64 / 0.18).exp2(), 0.005);
    assert_eq!(visit.wait(2.0).nodes[..], []);
    assert_no_popping(&visit);
}

#[test]
fn a_new_node_grows_from_a_speck() {
    let mut visit = Visit::new(Setup { zoom: Some(0.69), ..FLYING });
    visit.hold(Key::ZoomIn, 0.2).wait(3.0);
    let first = visit.frames.iter().find_map(|view| view.nodes.first()).unwrap();
    assert_near(first.radius_px / find(&visit.view(), first.cell).unwrap().radius_px, 0.08, 0.02);
}

#[test]
fn a_trace_line_has_the_fields_that_scripts_rely_on() {
    let mut view = Visit::new(Setup { open: Some(7), ..NEAR }).wait(1.5);
    view.target = DVec3::new(5.0, 0.0, -2.5);
    let node = NodeView {
        cell: IVec2::new(18, -7),
        world: DVec3::new(176.2, -31.5, -73.9),
        screen: vec2(960.5, 410.2),
        radius_px: 21.0,
        ..*view.nodes.last().unwrap()
    };
    view.nodes = vec![node];
    assert_eq!(
        view.trace_line(|photo| format!("\"夏\"{photo}.jpg")),
        concat!(
            r#"{"time":1.5,"zoom":0.9,"target":[5.0,-2.5],"afterimage":0.0,"selected":"\"夏\"7.jpg","nodes":[{"#,
            r#""cell":[18,-7],"world":[176.2,-31.5,-73.9],"photo":"\"夏\"7.jpg","screen":[960.5,410.2],"#,
            r#""radius":21.0,"opacity":1.0,"hover":1.0,"reveal":0.0}],"matches":100,"magnification":1.0,"labels":[],"controls":[]}"#
        )
    );
}
