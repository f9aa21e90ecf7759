use glam::{dvec2, vec2};

use super::*;
use crate::scene::Notice;

const WALL: Setup = Setup { photos: 300, table: archive, reveal: Reveal::Auto, attracts: true, ..FLYING };

fn says(view: &GalleryView, text: &str) -> bool {
    texts(view).iter().any(|it| it == text)
}

#[test]
fn a_visitor_finds_the_1950s_shows_a_friend_and_leaves_no_trace() {
    let mut visit = Visit::new(WALL);
    assert!(says(&visit.wait(4.0), "Touch a light, or drag to explore"));
    assert_eq!(texts(&visit.tap(1, vec2(0.1, 0.9)).wait(1.0)).last().unwrap(), "Find");
    visit.press("Find").wait(0.5);
    visit.press("1950s").wait(0.2);
    let view = visit.press("Français").wait(1.5);
    assert_eq!(view.matches, (0..300).filter(|&photo| year_of(photo) / 10 == 195).count());
    assert!(on_screen(&view).iter().all(|node| node.reveal == 1.0 && year_of(node.photo) / 10 == 195));

    let node = on_screen(&view).into_iter().rfind(|node| node.screen.y < 500.0).unwrap();
    assert_eq!(visit.tap(1, node.screen / FRAME.as_vec2()).wait(1.5).selected, Some(node.photo));
    for stray in [vec2(0.01, 0.5), MIDDLE] {
        assert_eq!(visit.tap(2, stray).wait(0.5).selected, Some(node.photo));
    }
    let next = visit.swipe(1, vec2(0.6, 0.5), vec2(0.4, 0.5)).wait(1.0).selected.unwrap();
    assert!(next != node.photo && year_of(next) / 10 == 195);
    assert_eq!(visit.press("previous").wait(1.0).selected, Some(node.photo));
    assert_eq!(visit.press("close").wait(1.0).selected, None);
    assert!(visit.gallery.is_in_use() && says(&visit.view(), "1950–59"));
    assert_eq!(visit.gallery.notices[..2], ["1950s", "Français"].map(|name| Notice::Chose(name.into())));

    let left = visit.wait(47.0);
    assert!(left.matches == 300 && left.language.is_empty() && !says(&left, "Find") && !says(&left, "1950s"));
}

#[test]
fn a_strangers_finger_neither_pinches_nor_stops_a_swipe() {
    let mut visit = Visit::new(Setup { open: Some(7), ..WALL });
    visit.send([Event::TouchStart { id: 5, at: vec2(0.01, 0.5) }]).swipe(1, vec2(0.6, 0.5), vec2(0.4, 0.5));
    let view = visit.wait(1.0);
    assert_eq!((view.selected, view.details[0].magnification), (Some(8), 1.0));
    assert!(says(&view, "9 / 300"));
}

#[test]
fn typing_narrows_the_photos_and_escape_closes_the_finder_and_then_forgets() {
    let mut visit = Visit::new(Setup { attracts: false, zoom: Some(0.9), ..WALL });
    let typed = |text: &'static str| text.chars().map(|character| Event::Text { character });
    assert_eq!(visit.send(typed("ecole")).wait(0.1).matches, 300);
    assert_eq!(visit.stroke(Key::Find).send(typed("ECOLEx")).wait(0.1).matches, 0);
    let view = visit.stroke(Key::Erase).wait(3.0);
    assert!(view.matches == 60 && on_screen(&view).len() >= 10 && view.nodes.iter().all(|node| node.photo % 5 == 4));
    assert!(visit.stroke(Key::Escape).wait(0.1).matches == 60 && !visit.gallery.takes_text());
    assert!(visit.stroke(Key::Escape).wait(0.1).matches == 300 && !visit.gallery.takes_escape());
}

#[test]
fn a_mouse_finds_lights_at_rest_and_a_finger_reveals_those_near_it() {
    let mut visit = Visit::new(Setup { attracts: false, zoom: Some(0.9), ..WALL });
    let view = visit.point(vec2(0.1, 0.9)).point(vec2(0.1, 0.95)).wait(2.0);
    assert!(view.nodes.iter().all(|node| node.photo_share() == 0.0));
    let (node, at) = visit.central_node();
    assert!(says(&visit.point(at).wait(1.0), &format!("Photo {}", node.photo)));

    let finger = vec2(0.85, 0.5);
    let view = visit.send([Event::TouchStart { id: 1, at: finger }]).wait(2.0);
    let is_near = |node: &NodeView| node.screen.distance(finger * FRAME.as_vec2()) < 0.42 * 1080.0;
    assert!(view.nodes.iter().filter(|node| is_near(node)).count() >= 2);
    assert!(view.nodes.iter().all(|node| node.reveal == f32::from(is_near(node))));
}

#[test]
fn every_control_is_within_reach_and_every_choice_can_be_paged_to() {
    for (frame, text_size) in [(FRAME, 24.0), (FRAME, 60.0), (PORTRAIT, 40.0), (uvec2(5760, 1080), 24.0)] {
        let style = Style { is_on: true, text_size, reach: dvec2(0.5, 0.85) };
        let mut visit = Visit::new(Setup { frame, style, attracts: false, zoom: Some(0.9), ..WALL });
        visit.tap(1, vec2(0.9, 0.99)).wait(1.0);
        let mut seen = std::collections::BTreeSet::from_iter(texts(&visit.press("Find").wait(1.0)));
        for _ in 0..8 {
            if visit.view().widgets.iter().any(|it| it.action == Some(widget::Action::More)) {
                seen.extend(texts(&visit.press("more").wait(0.1)));
            }
        }
        assert!(TAGS.iter().chain(&["1920s", "1980s", "Français"]).all(|&name| seen.contains(name)), "{seen:?}");
        visit.stroke(Key::Escape).stroke(Key::Open).wait(1.0);
        for widget in visit.frames.iter().flat_map(|view| &view.widgets).filter(|it| it.action.is_some()) {
            let [min, max] = [widget.rect.min, widget.rect.max].map(|corner| corner / frame.as_vec2());
            assert!(min.y >= 0.499 && max.y <= 0.851 && min.x >= 0.0 && max.x <= 1.0, "{widget:?} in {frame}");
        }
    }
}

#[test]
fn on_a_wide_wall_the_photo_opens_where_the_visitor_stands() {
    let frame = uvec2(5760, 1080);
    let mut visit = Visit::new(Setup { frame, ..NEAR });
    let node = on_screen(&visit.view()).into_iter().min_by_key(|node| node.screen.x as u32).unwrap();
    let view = visit.tap(1, node.screen / frame.as_vec2()).wait(1.0);
    assert!(view.details[0].stage.max.x < 2400.0 && view.widgets.iter().all(|it| it.rect.max.x < 1920.0));
}

#[test]
fn without_controls_nothing_is_drawn_and_a_tap_closes() {
    let mut visit = Visit::new(Setup { style: Style { is_on: false, ..WALL.style }, open: Some(3), ..WALL });
    assert_eq!(visit.tap(1, MIDDLE).wait(60.0).widgets, []);
    assert!(visit.frames[1].selected.is_none() && visit.frames.iter().all(|view| view.widgets.is_empty()));
}
