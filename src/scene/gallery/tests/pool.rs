use std::collections::HashSet;

use glam::{Vec3Swizzles, dvec2, vec2};
use proptest::prelude::*;

use super::super::region::Region;
use super::super::terrain::{cell_at, density, position, smooth_height};
use super::*;
use crate::scene::gallery::camera::Camera;
use crate::scene::gallery::camera::HOME;
use crate::scene::gallery::node::Attention;
use crate::scene::gallery::photo_queue::PhotoQueue;
use crate::scene::gallery::pool::Pool;

fn inner_nodes(visit: &Visit) -> usize {
    let region = Region::seen_by(&visit.gallery.camera.camera_view());
    visit.view().nodes.iter().filter(|node| node.cell.chebyshev_distance(region.centre) <= region.radius).count()
}

fn wanted_nodes(visit: &Visit) -> usize {
    Region::seen_by(&visit.gallery.camera.camera_view()).sites(0).count().min(12)
}

#[test]
fn any_number_of_photos_fills_the_ground_evenly_and_none_leaves_it_bare() {
    for (photos, most_repeats) in [(1, 12), (3, 4), (12, 1), (20_000, 1)] {
        let nodes = Visit::new(Setup { photos, ..NEAR }).wait(1.0).nodes;
        let repeats = nodes.iter().map(|node| nodes.iter().filter(|other| other.photo == node.photo).count());
        assert_eq!((nodes.len(), repeats.max()), (12, Some(most_repeats)));
    }
    let view = Visit::new(Setup { photos: 0, ..NEAR }).click(MIDDLE).stroke(Key::Next).stroke(Key::Open).wait(1.0);
    assert_eq!((view.nodes.len(), view.selected), (0, None));
}

#[test]
fn the_seed_alone_decides_which_cells_get_nodes() {
    let cells = |seed| Visit::new(Setup { seed, ..NEAR }).view().nodes.iter().map(|node| node.cell).collect::<Vec<_>>();
    assert_eq!(cells(5), cells(5));
    assert!(cells(5).iter().filter(|cell| cells(6).contains(cell)).count() < 4);
}

#[test]
fn the_least_recently_shown_photo_goes_next() {
    let mut photo_queue = photo_queue::PhotoQueue::new(4);
    for photo in 0..4 {
        assert_eq!(photo_queue.next(), Some(photo));
        photo_queue.take(photo);
    }
    [2, 0, 3].into_iter().for_each(|photo| photo_queue.give_back(photo));
    for photo in [2, 0, 3, 1] {
        assert_eq!(photo_queue.next(), Some(photo));
        photo_queue.take(photo);
    }
}

#[test]
fn a_long_journey_shows_every_photo_before_any_twice_and_nothing_pops() {
    let mut visit = Visit::new(NEAR);
    visit.hold(Key::Right, 20.0).wait(3.0);
    assert_no_popping(&visit);
    let mut photos = Vec::new();
    for (before, after) in visit.steps() {
        let arrived: Vec<_> = after.nodes.iter().filter(|node| find(before, node.cell).is_none()).collect();
        assert!(arrived.len() <= 1);
        photos.extend(arrived.iter().map(|node| node.photo));
    }
    assert_eq!(photos[..88], Vec::from_iter(12..100));
    assert_eq!(inner_nodes(&visit), wanted_nodes(&visit));
}

#[test]
fn rocking_across_a_boundary_recycles_nothing() {
    for sway in [0.005, 0.1] {
        let mut visit = Visit::new(NEAR);
        let rock = |share: f32| [Event::PointerMove { at: MIDDLE + sway * (share * 60.0).sin() }];
        visit.point(MIDDLE).send([PRESS]).during(10.0, rock);
        let centres: HashSet<_> = visit.frames.iter().map(|view| cell_at(view.target.xz())).collect();
        assert!(centres.len() > 1);
        for (before, after) in visit.steps() {
            assert!(before.nodes.iter().all(|node| find(after, node.cell).unwrap().opacity >= node.opacity));
        }
        assert_eq!(visit.view().nodes.len(), visit.frames[300].nodes.len());
    }
}

#[test]
fn circling_in_a_narrow_frame_leaves_slots_free_for_new_ground() {
    let mut pool = Pool::new(PhotoQueue::new(100), 1);
    let mut most = 0;
    for step in 0..2000 {
        let yaw = f64::from(step) * 0.01;
        let ground = HOME + DVec2::from_angle(yaw * 0.7) * 80.0;
        let target = DVec3::new(ground.x, smooth_height(ground), ground.y);
        pool.tick(&camera_view::CameraView::new(target, 0.74, yaw, uvec2(200, 1920)), 0.35);
        pool.aim(0.74, Attention::default());
        pool.flow(0.35);
        most = (0..POOL).filter_map(|slot| pool.node(slot)).filter(|node| !node.is_leaving).count().max(most);
    }
    assert_eq!(most, POOL - 11);
}

#[test]
fn each_node_is_kept_to_the_outer_radius_and_a_margin_of_its_own() {
    for (radius, outer) in [(24, 39), (12, 19)] {
        let region = Region { centre: cell_at(HOME), radius };
        let furthest_kept = |site: node::Site| {
            (0..)
                .take_while(|&cells| Region { centre: site.cell + IVec2::X * cells, radius }.keeps(&site))
                .last()
                .unwrap()
        };
        assert_eq!(region.sites(1).map(furthest_kept).collect::<HashSet<_>>(), (outer..=outer + 4).collect());
    }
}

#[test]
fn the_inner_radius_narrows_as_the_eye_nears() {
    let radius = |zoom| Region::seen_by(&Camera::resting(HOME, zoom, FRAME).camera_view()).radius;
    assert_eq!([0.0, 0.7, 0.85, 1.0].map(radius), [24, 24, 18, 12]);
}

fn event() -> impl Strategy<Value = Event> {
    let at = || (-0.2..1.2f32, -0.2..1.2f32).prop_map(|(x, y)| vec2(x, y));
    let button = || prop_oneof![3 => Just(Button::Left), 1 => Just(Button::Right)];
    let key = || {
        use Key::*;
        prop::sample::select(&[
            Left, Right, Up, Down, ZoomIn, ZoomOut, TurnLeft, TurnRight, Next, Previous, Open, Escape,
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
        let mut visit = Visit::new(Setup { photos, seed, at: Some(dvec2(x, z)), ..NEAR });
        for (event, pause) in script {
            visit.send([event]).wait(pause);
        }
        visit.send([Event::FocusLost]).stroke(Key::Escape).send([Event::Wheel { lines: 20.0 }]).wait(5.0);

        assert_no_popping(&visit);
        for view in &visit.frames {
            prop_assert!(view.eye.y >= smooth_height(view.eye.xz()) + 40.0);
            let cells: HashSet<_> = view.nodes.iter().map(|node| node.cell).collect();
            let shown: HashSet<_> = view.nodes.iter().map(|node| node.photo).collect();
            prop_assert_eq!(cells.len(), view.nodes.len());
            prop_assert!(photos < POOL || shown.len() == view.nodes.len());
            prop_assert!(view.selected.is_none() || view.selected == view.nodes.last().map(|node| node.photo));
            for node in &view.nodes {
                prop_assert!(node.slot < POOL && node.photo < photos && node.screen.is_finite());
                prop_assert!(density(node.cell) > 0.75 && node.world == position(node.cell));
                prop_assert!((0.0..=1.0).contains(&node.visibility) && (node.hover == 0.0 || view.afterimage == 0.0));
            }
        }
        prop_assert!(inner_nodes(&visit) >= wanted_nodes(&visit));
    }
}
