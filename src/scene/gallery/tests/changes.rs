use super::*;

const NEGLECTED: Setup = Setup { neglect: Some(Neglect { seconds: 3600.0, floor: 0.2 }), ..NEAR };

#[test]
fn an_added_photo_is_the_tours_next_choice() {
    for photos in [0, 3, 20_000] {
        let mut visit = Visit::new(Setup { photos, attracts: true, ..FLYING });
        visit.wait(6.0);
        visit.library.pretend(0..=photos, "", &[]);
        visit.frames.clear();
        visit.wait(28.0);
        let opened = visit.steps().find_map(|(before, after)| after.selected.filter(|_| before.selected.is_none()));
        assert_eq!(opened, Some(photos));
    }
}

#[test]
fn a_removed_photo_closes_fades_and_cannot_be_opened_again() {
    let mut visit = Visit::new(NEAR);
    let (node, at) = visit.central_node();
    assert_eq!(visit.click(at).wait(1.0).selected, Some(node.photo));
    visit.library.pretend((0..100).filter(|&photo| photo != node.photo), "", &[]);
    assert_eq!(visit.wait(0.1).selected, None);
    assert!(visit.wait(2.0).nodes.iter().all(|it| it.photo != node.photo));
    visit.library.pretend(0..0, "", &[]);
    assert_eq!(visit.wait(2.0).nodes[..], []);
    assert_no_popping(&visit);
}

#[test]
fn the_next_appearance_is_as_faded() {
    let mut first = NEGLECTED.start();
    first.advance(1800.0);
    let later = NEGLECTED.start_with(&NEGLECTED.library(), first.history()).view();
    assert!(later.integrity < 0.7 && later.integrity == first.view().integrity);
}

#[test]
fn integrity_fades_with_neglect_and_returns_with_attention_and_photos() {
    let mut visit = Visit::new(Setup { attracts: true, ..NEGLECTED });
    visit.gallery.advance(1700.0);
    assert_near(visit.wait(100.0).integrity, 0.6, 0.001);
    visit.gallery.advance(1e6);
    assert_near(visit.view().integrity, 0.2, 1e-6);
    visit.frames.clear();
    visit.library.pretend(0..102, "", &[]);
    assert_near(visit.wait(6.0).integrity, 0.6, 0.005);
    assert_near(visit.during(18.0, |_| [Event::Wheel { lines: 0.0 }]).view().integrity, 1.0, 0.005);
    assert!(visit.steps().all(|(before, after)| (after.integrity - before.integrity).abs() < 0.01));

    let mut unaffected = NEAR.start();
    unaffected.advance(1e6);
    assert_eq!(unaffected.view().integrity, 1.0);
}

#[test]
fn opening_a_photo_restores_a_quarter() {
    let mut visit = Visit::new(NEGLECTED);
    visit.gallery.advance(1e6);
    assert_near(visit.stroke(Key::Open).wait(6.0).integrity, 0.2 + 0.8 * (0.25 + 5.0 / 30.0), 0.02);
}
