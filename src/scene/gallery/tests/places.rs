use std::collections::{HashMap, HashSet};

use glam::{Vec3Swizzles, dvec2, vec2};

use super::*;
use crate::scene::gallery::camera::HOME;
use crate::scene::gallery::sites::Site;

/// Every site within some distance of home, with its photo.
fn places(gallery: &mut GalleryState, radius: DVec2) -> Vec<(Site, usize)> {
    let sites = Vec::from_iter(gallery.pool.sites.within([HOME - radius, HOME + radius]));
    sites
        .into_iter()
        .map(|site| (site, gallery.arranger.arrangement.photo_at(site.plot, &gallery.pool.sites).unwrap()))
        .collect()
}

#[test]
fn a_photo_is_where_it_was_after_a_journey_and_after_a_restart() {
    let mut visit = Visit::new(NEAR);
    visit.hold(Key::Right, 6.0).hold(Key::Left, 6.0).wait(3.0);
    let (mut photos, first) = (HashMap::new(), on_screen(&visit.frames[0]));
    assert!(
        first.iter().filter(|node| (node.screen.x - 960.0).abs() < 500.0).all(|node| find(
            &visit.frames[360],
            node.cell
        )
        .is_none()
            && find(&visit.view(), node.cell).is_some())
    );
    let elsewhere = Setup { at: Some(visit.frames[200].target.xz()), frame: PORTRAIT, ..NEAR }.start().view();
    for node in visit.frames.iter().chain([&elsewhere]).flat_map(|view| &view.nodes) {
        assert_eq!(*photos.entry(node.cell).or_insert(node.photo), node.photo);
    }
    assert_no_popping(&visit);
}

#[test]
fn one_more_photo_moves_few_others() {
    for (photos, arrange) in
        [(300, Arrange::Shuffle), (300, Arrange::Date), (300, Arrange::Tag), (40, Arrange::Shuffle)]
    {
        let of = |photos| places(&mut Setup { photos, table: archive, arrange, ..NEAR }.start(), DVec2::splat(3000.0));
        let albums = Vec::from_iter((photos..photos + 9).map(of));
        let moved = albums.array_windows().flat_map(|[a, b]| a.iter().zip(b)).filter(|(a, b)| a.1 != b.1).count();
        let share = moved as f64 / (8 * albums[0].len()) as f64;
        assert!(share > 0.0 && share < 3.0 / photos as f64, "{share} of {photos} by {arrange}");
    }
}

#[test]
fn every_photo_has_a_place_that_can_be_found() {
    for (photos, arrange, nodes) in [
        (1, Arrange::Shuffle, 12),
        (300, Arrange::Tag, 1),
        (300, Arrange::Date, 200),
        (20_000, Arrange::Shuffle, 12),
        (20_000, Arrange::Date, 12),
    ] {
        let mut gallery = Setup { photos, table: archive, arrange, nodes, ..NEAR }.start();
        let (arrangement, sites) = (&gallery.arranger.arrangement, &mut gallery.pool.sites);
        for photo in (0..photos).step_by(photos / 300 + 1) {
            let site = arrangement.site_of(photo, dvec2(1e5, -3e4), sites).unwrap();
            assert_eq!(arrangement.photo_at(site.plot, sites), Some(photo));
        }
    }
}

#[test]
fn neighbours_differ_and_every_photo_of_three_hundred_lies_near_home() {
    let mut gallery = Setup { photos: 300, ..NEAR }.start();
    let nodes = on_screen(&gallery.view());
    assert_eq!(nodes.iter().map(|node| node.photo).collect::<HashSet<_>>().len(), nodes.len());
    assert_eq!(
        places(&mut gallery, DVec2::splat(9000.0)).iter().map(|&(_, photo)| photo).collect::<HashSet<_>>().len(),
        300
    );
}

#[test]
fn decades_lie_in_order_from_left_to_right_under_their_labels() {
    let mut gallery = Setup { photos: 300, table: archive, arrange: Arrange::Date, ..NEAR }.start();
    let mut places = places(&mut gallery, dvec2(2600.0, 1000.0));
    places.retain(|(site, _)| site.world.x > HOME.x - 100.0);
    places.sort_by_key(|(site, _)| site.plot.x);
    let mut decades = Vec::from_iter(places.iter().map(|&(_, photo)| year_of(photo) / 10));
    decades.dedup();
    assert_eq!(decades[..6], [192, 193, 194, 195, 196, 197]);

    let mut visit = Visit::new(Setup { photos: 300, table: archive, arrange: Arrange::Date, ..NEAR });
    let middle = |view: GalleryView| {
        let label = view
            .labels
            .iter()
            .filter(|it| it.opacity > 0.9)
            .min_by_key(|it| it.screen.distance(vec2(960.0, 400.0)) as u32);
        label.unwrap().text.to_string()
    };
    assert_eq!([middle(visit.view()), middle(visit.hold(Key::Right, 2.0).wait(3.0))], ["1920s", "1930s"]);
}

#[test]
fn about_as_many_nodes_are_in_view_as_were_asked_for() {
    for nodes in [1, 4, 12, 30, 80, 200, 300] {
        let count = on_screen(&Setup { nodes, zoom: Some(0.88), ..FLYING }.start().view()).len() as f32;
        assert!((count - nodes as f32).abs() <= 0.25 * nodes as f32 + 1.0, "{count} for {nodes}");
    }
}

#[test]
fn nodes_fill_a_frame_of_any_shape() {
    let mut thirds = [0; 3];
    for step in 0..30 {
        let at = Some(HOME + dvec2(f64::from(step) * 700.0, 0.0));
        let view = Setup { at, frame: uvec2(5760, 1080), ..NEAR }.start().view();
        on_screen(&view).iter().for_each(|node| thirds[(node.screen.x / 1920.1) as usize] += 1);
    }
    assert!(thirds.iter().all(|&count| count * 4 > thirds.iter().sum()), "{thirds:?}");
    assert!(on_screen(&Setup { frame: PORTRAIT, ..NEAR }.start().view()).len() >= 8);
}
