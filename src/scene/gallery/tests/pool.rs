use std::collections::HashSet;

use glam::{Vec3Swizzles, dvec2, vec2};
use proptest::prelude::*;

use super::super::terrain::{density, position, smooth_height};
use super::*;

#[test]
fn any_number_of_photos_fills_the_ground_and_none_leaves_it_bare() {
    let cells = |photos| Vec::from_iter(Setup { photos, ..NEAR }.start().view().nodes.iter().map(|node| node.cell));
    assert!(cells(1).len() >= 12 && cells(1) == cells(20_000));
    let view = Visit::new(Setup { photos: 0, ..NEAR }).click(MIDDLE).stroke(Key::Next).stroke(Key::Open).wait(1.0);
    assert_eq!((view.nodes.len(), view.selected, view.hints_from), (0, None, None));
}

#[test]
fn the_seed_decides_which_photo_lies_where() {
    let photos = |seed| Vec::from_iter(Setup { seed, ..NEAR }.start().view().nodes.iter().map(|node| node.photo));
    assert_eq!(photos(5), photos(5));
    assert!(photos(5).iter().zip(photos(6)).filter(|(a, b)| *a == b).count() < 3);
}

#[test]
fn on_a_long_journey_nodes_come_one_at_a_time_and_nothing_pops() {
    let mut visit = Visit::new(NEAR);
    visit.hold(Key::Up, 20.0).wait(3.0);
    assert_no_popping(&visit);
    for (before, after) in visit.steps() {
        assert!(after.nodes.iter().filter(|node| find(before, node.cell).is_none()).count() <= 1);
    }
}

#[test]
fn rocking_across_a_boundary_recycles_nothing() {
    let mut visit = Visit::new(NEAR);
    let rock = |share: f32| [Event::PointerMove { at: MIDDLE + 0.01 * (share * 60.0).sin() }];
    visit.point(MIDDLE).send([PRESS]).during(10.0, rock);
    assert!(visit.frames[100].target.distance(visit.frames[130].target) > 5.0);
    for (before, after) in visit.steps() {
        assert!(before.nodes.iter().all(|node| find(after, node.cell).unwrap().opacity >= node.opacity));
    }
}

fn event() -> impl Strategy<Value = Event> {
    let at = || (-0.2..1.2f32, -0.2..1.2f32).prop_map(|(x, y)| vec2(x, y));
    let button = || prop_oneof![3 => Just(Button::Left), 1 => Just(Button::Right)];
    let key = || {
        use Key::*;
        prop::sample::select(&[
            Left, Right, Up, Down, ZoomIn, ZoomOut, TurnLeft, TurnRight, Next, Previous, Open, Escape, Find, Erase,
        ])
    };
    prop_oneof![
        6 => at().prop_map(|at| Event::PointerMove { at }),
        2 => button().prop_map(|button| Event::Press { button }),
        2 => button().prop_map(|button| Event::Release { button }),
        2 => (-2.0..4.0f32).prop_map(|lines| Event::Wheel { lines }),
        1 => (0..3u64, at()).prop_map(|(id, at)| Event::TouchStart { id, at }),
        2 => (0..3u64, at()).prop_map(|(id, at)| Event::TouchMove { id, at }),
        1 => (0..3u64).prop_map(|id| Event::TouchEnd { id }),
        2 => key().prop_map(|key| Event::KeyDown { key }),
        2 => key().prop_map(|key| Event::KeyUp { key }),
        1 => Just(Event::FocusLost),
        1 => prop::char::range('0', 'z').prop_map(|character| Event::Text { character }),
    ]
}

proptest! {
    #![proptest_config(crate::core::testing::seeded(48))]

    #[test]
    fn the_pool_holds_whatever_a_visitor_does(
        photos in prop::sample::select(&[1, 3, 500]),
        (seed, x, z) in (any::<u64>(), -1e6..1e6, -1e6..1e6),
        script in prop::collection::vec((event(), 0.0..0.3), 60),
    ) {
        let mut visit = Visit::new(Setup { photos, seed, table: archive, reveal: Reveal::Auto, at: Some(dvec2(x, z)), ..NEAR });
        for (event, pause) in script {
            visit.send([event]).wait(pause);
        }
        visit.send([Event::FocusLost]).stroke(Key::Escape).stroke(Key::Escape).stroke(Key::Escape).send([Event::Wheel { lines: 20.0 }]).wait(5.0);
        for view in &visit.frames {
            prop_assert!(view.eye.y >= smooth_height(view.eye.xz()) + 40.0);
            let cells: HashSet<_> = view.nodes.iter().map(|node| node.cell).collect();

            prop_assert_eq!(cells.len(), view.nodes.len());

            for node in &view.nodes {
                prop_assert!(node.slot < 48 && node.photo < photos && node.screen.is_finite());
                prop_assert!(density(node.cell) > 0.75 && node.world == position(node.cell));
                prop_assert!((0.0..=1.0).contains(&node.visibility) && (node.hover == 0.0 || view.afterimage == 0.0));
            }
        }
        // Wherever the way has led, every site in view has its node.
        let camera_view = visit.gallery.camera.camera_view();
        let (reach, view) = (visit.gallery.pool.reach(&camera_view), visit.view());
        for site in visit.gallery.pool.sites.within(camera_view.ground_bounds(reach, 0.0)) {
            let (pixel, depth) = camera_view.project(site.world);
            prop_assert!(depth > reach || !camera_view.shows(pixel, 0.0) || find(&view, site.cell).is_some());
        }
    }
}
