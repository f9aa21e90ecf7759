//! The library's examples, run as their first lines say.

use std::process::Command;

use crate::support::{Desktop, Process, Run, Sandbox, Weston, wait_for, wait_until};

const CYAN: [u8; 4] = [0x22, 0xD3, 0xEE, 255];

fn example(sandbox: &Sandbox, name: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    let built = cargo.args(["build", "--offline", "--message-format=json", "--example", name]).succeeds().out;
    let reports = built.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let program = reports.rev().find_map(|report| report["executable"].as_str().map(String::from));
    sandbox.isolated(&program.unwrap(), "")
}

#[test]
fn a_title_becomes_an_image_in_ten_lines() {
    let sandbox = Sandbox::new();
    example(&sandbox, "title").succeeds();
    assert!(sandbox.picture("title.png") == sandbox.render("title EMBER --preset embers --size 1280x720 --time 1.5"));
    assert!(include_str!("../../examples/title.rs").lines().count() <= 10);
}

#[test]
fn a_galaxy_of_points_has_a_warm_core_and_a_blue_rim_and_flies_apart() {
    let sandbox = Sandbox::new();
    example(&sandbox, "points").succeeds();
    let [still, later] = ["points.png", "points-later.png"].map(|name| sandbox.picture(name));
    let [red, _, blue, _] = still.at([640, 345].into());
    assert!(red > 200 && red > blue, "{red} and {blue}");
    assert!(still.pixels().filter(|&[red, _, blue, _]| blue > 120 && red < blue / 2).count() > 1000);
    assert!(still.difference(&later) > 150);
}

#[test]
fn a_callers_window_follows_its_size_takes_input_and_changes_scene() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::start());
    let window = desktop.open(&mut example(&sandbox, "window"));
    window.press("g");
    window.resize(320, 200);
    let is_terrain = |[red, _, blue, _]: [u8; 4]| red > blue;
    window
        .shows("terrain", |shown| shown.size().x == 320 && shown.pixels().filter(|&it| is_terrain(it)).count() > 5000);
    window.press("t");
    window.shows("the title", |shown| shown.count(CYAN) > 500);
    window.press("p");
    window.shows("a pink title", |shown| shown.count([0xF4, 0x72, 0xB6, 255]) > 500);
    window.closes();
}

/// The example drops its player after its event loop, which on Wayland would close the display under the surface.
#[test]
fn on_wayland_a_player_may_outlive_the_event_loop() {
    let (sandbox, weston) = (Sandbox::new(), Weston::start());
    let mut program = Process::start(weston.host(&mut example(&sandbox, "window")));
    wait_until("the title", || weston.screen().count(CYAN) > 50);
    assert!(wait_for("the title to end", || program.0.try_wait().unwrap()).success());
}
