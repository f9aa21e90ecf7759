//! The panel, in a real window.

use std::fs;

use glam::UVec2;

use crate::support::{Desktop, Picture, Sandbox, wait_until};

const SHOW: &str =
    "[[scene]]\nkind = 'title'\ntext = 'EMBER'\ncolor = 'lime'\nhold = 600\nfont-size = 200 # for the foyer\n";
const GROUND: [u8; 4] = [19, 18, 21, 255];
const ACCENT: [u8; 4] = [249, 146, 66, 255];

#[test]
fn a_slider_changes_the_scene_and_saves_to_its_file() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::start());
    sandbox.write("show.toml", SHOW);
    let window = desktop.open(&mut sandbox.emberfield("play show.toml --size 800x480 --fps 15 --validate"));
    let has_panel = |shown: &Picture| shown.at(UVec2::new(795, 5)) == GROUND;
    let letters = |shown: &Picture| shown.count([0, 255, 0, 255]);
    window.shows("the title alone", |shown| letters(shown) > 3000 && !has_panel(shown));
    window.press("p");
    window.shows("the panel", |shown| has_panel(shown) && letters(shown) > 2000);

    // The middle of the first slider, which is the font's size.
    window.point(645, 302);
    desktop.xdotool("sleep 0.3 click 1");
    window.shows("smaller letters, and a Save button", |shown| {
        letters(shown) < 2000 && shown.at(UVec2::new(782, 456)) == ACCENT
    });
    window.point(760, 456);
    desktop.xdotool("sleep 0.3 click 1");
    wait_until("a save", || window.notes().contains("saved show.toml"));
    let saved = fs::read_to_string(sandbox.path("show.toml")).unwrap();
    let size = saved.split(' ').rev().nth(4).unwrap();
    assert!(size.parse::<f32>().unwrap() < 150.0 && saved == SHOW.replace("200", size), "{saved}");

    window.press("p");
    window.shows("the smaller title alone", |shown| (100..2500).contains(&letters(shown)) && !has_panel(shown));
    window.press("Escape");
    window.closes();
}
