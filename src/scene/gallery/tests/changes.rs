use super::*;
use crate::scene::gallery::idle_decay::Neglect;

const NEGLECTED: Setup = Setup { neglect: Some(Neglect { seconds: 3600.0, floor: 0.2 }), ..NEAR };

fn photos_on_screen(view: &GalleryView) -> Vec<usize> {
    on_screen(view).iter().filter(|node| node.opacity > 0.9).map(|node| node.photo).collect()
}

#[test]
fn added_photos_come_into_a_resting_view_without_crowding_it() {
    for (photos, frame) in [(0, FRAME), (3, FRAME), (20_000, FRAME), (20_000, PORTRAIT)] {
        let mut visit = Visit::new(Setup { photos, frame, ..NEAR });
        for added in photos..photos + 40 {
            visit.gallery.replace_photos(0..=added, Vec::new());
            let view = visit.wait(2.0);
            assert!(photos_on_screen(&view).contains(&added), "{added} of {photos}");
            assert!(on_screen(&view).len() <= 14);
        }
        assert_no_popping(&visit);
    }
}

#[test]
fn a_removed_photo_closes_fades_and_cannot_be_opened_again() {
    let mut visit = Visit::new(NEAR);
    let (node, at) = visit.central_node();
    assert_eq!(visit.click(at).wait(1.0).selected, Some(node.photo));
    visit.gallery.replace_photos((0..100).filter(|&photo| photo != node.photo), Vec::new());
    assert_eq!(visit.click(at).view().selected, None);
    assert!(visit.wait(2.0).nodes.iter().all(|it| it.photo != node.photo));
    visit.gallery.replace_photos(0..0, Vec::new());
    assert_eq!(visit.wait(2.0).nodes[..], []);
    assert_no_popping(&visit);
}

#[test]
fn the_next_appearance_goes_on_to_other_photos_and_is_as_faded() {
    let mut first = GalleryState::new(NEGLECTED, None);
    first.advance(1800.0);
    let (earlier, later) = (first.view(), GalleryState::new(NEGLECTED, Some(first.history())).view());
    assert!(
        later.nodes.len() >= 12 && later.nodes.iter().all(|it| earlier.nodes.iter().all(|old| old.photo != it.photo))
    );
    assert_eq!(later.integrity, earlier.integrity);
}

#[test]
fn integrity_fades_with_neglect_and_returns_with_attention_and_photos() {
    let mut visit = Visit::new(Setup { attracts: true, ..NEGLECTED });
    visit.gallery.advance(1700.0);
    assert_near(visit.wait(100.0).integrity, 0.6, 0.001);
    visit.gallery.advance(1e6);
    assert_near(visit.view().integrity, 0.2, 1e-6);
    visit.frames.clear();
    visit.gallery.replace_photos(0..102, Vec::new());
    assert_near(visit.wait(6.0).integrity, 0.6, 0.005);
    assert_near(visit.during(18.0, |_| [Event::Wheel { lines: 0.0 }]).view().integrity, 1.0, 0.005);
    assert!(visit.steps().all(|(before, after)| (after.integrity - before.integrity).abs() < 0.01));

    let mut unaffected = GalleryState::new(NEAR, None);
    unaffected.advance(1e6);
    assert_eq!(unaffected.view().integrity, 1.0);
}

#[test]
fn opening_a_photo_restores_a_quarter() {
    let mut visit = Visit::new(NEGLECTED);
    visit.gallery.advance(1e6);
    assert_near(visit.stroke(Key::Open).wait(6.0).integrity, 0.2 + 0.8 * (0.25 + 5.0 / 30.0), 0.02);
}
