//! One show across several monitors.

use std::process::Stdio;

use image::imageops::{crop_imm, rotate180};
use image::{RgbaImage, SubImage};

use crate::support::{Desktop, Picture, Process, Run, Sandbox, wait_for, wait_until};

const WALL: &str = "profile = 'mobile'\nsize = '1000x200'\nfps = 10\npath = 'compute'\n\
    [wall]\nmonitors = ['DUMMY2', 'DUMMY0', 'DUMMY1']\nbezel = 20\nrotate = [0, 180, 0]\n";
const TITLE: &str = "[[scene]]\nkind = 'title'\ntext = 'ONE WIDE WALL'\nhold = 600\nfont-size = 600\nstir = 0\n";

/// Outputs of 320x200, side by side in the order of their numbers.
fn desktop_with(outputs: usize) -> Desktop {
    let desktop = Desktop::with_outputs();
    desktop.tool("xrandr", "--newmode small 4 320 321 322 323 200 201 202 203").succeeds();
    (0..outputs).for_each(|output| plug_in(&desktop, output));
    desktop
}

fn plug_in(desktop: &Desktop, output: usize) {
    desktop.tool("xrandr", &format!("--addmode DUMMY{output} small")).succeeds();
    desktop.tool("xrandr", &format!("--output DUMMY{output} --mode small --pos {}x0", 320 * output)).succeeds();
}

fn monitor(picture: &RgbaImage, left: u32) -> SubImage<&RgbaImage> {
    crop_imm(picture, left, 0, 320, 200)
}

fn play(sandbox: &Sandbox, desktop: &Desktop, more: &str) -> Process {
    let log = std::fs::File::create(sandbox.path("log")).unwrap();
    let mut command = sandbox.emberfield(&format!("play show.toml {more}"));
    Process::start(command.env("DISPLAY", &desktop.display).stdout(Stdio::null()).stderr(log))
}

fn logs(sandbox: &Sandbox, words: &str) {
    wait_until(words, || std::fs::read_to_string(sandbox.path("log")).unwrap().contains(words));
}

/// Waits until each of these outputs shows its part of the export.
#[track_caller]
fn shows_export(desktop: &Desktop, export: &Picture, outputs: &[u32]) {
    let parts =
        [rotate180(&*monitor(&export.0, 340)), monitor(&export.0, 680).to_image(), monitor(&export.0, 0).to_image()];
    wait_until("the wall to equal the export", || {
        let screen = desktop.screen().0;
        outputs.iter().all(|&output| {
            320 * output < screen.width() && monitor(&screen, 320 * output).to_image() == parts[output as usize]
        })
    });
}

#[test]
fn three_monitors_and_their_bezels_are_the_one_wide_export_as_one_goes_and_comes() {
    let (sandbox, desktop) = (Sandbox::new(), desktop_with(3).managed());
    sandbox.write("show.toml", [WALL, TITLE].concat());
    let export = sandbox.render("play show.toml");
    assert!(
        [0, 340, 680].iter().all(|&left| monitor(&export.0, left).to_image().pixels().any(|pixel| pixel[0] == 255))
    );
    let _playing = play(&sandbox, &desktop, "--validate");
    shows_export(&desktop, &export, &[0, 1, 2]);

    desktop.tool("xrandr", "--output DUMMY2 --off").succeeds();
    logs(&sandbox, "no monitor is called 'DUMMY2'");
    sandbox.write("show.toml", [WALL, TITLE, "color = 'red'"].concat());
    let red = sandbox.render("play show.toml");
    shows_export(&desktop, &red, &[0, 1]);
    plug_in(&desktop, 2);
    shows_export(&desktop, &red, &[0, 1, 2]);
    logs(&sandbox, "every monitor is back");
}

#[test]
fn on_a_bare_server_a_monitor_that_comes_late_is_switched_on_and_the_pattern_numbers_them() {
    let (sandbox, desktop) = (Sandbox::new(), desktop_with(3));
    desktop.tool("xrandr", "--output DUMMY1 --off --output DUMMY2 --off").succeeds();
    sandbox.write("show.toml", [WALL, TITLE].concat());
    let (export, _playing) = (sandbox.render("play show.toml"), play(&sandbox, &desktop, ""));
    shows_export(&desktop, &export, &[0, 1, 2]);
    logs(&sandbox, "switched on the monitor DUMMY2");

    sandbox.write("show.toml", [WALL, "pattern = true\n", TITLE].concat());
    wait_until("a white edge around each", || {
        let screen = desktop.screen();
        [0, 319, 320, 639, 640, 959].iter().all(|&x| screen.at([x, 10].into()) == [255; 4])
    });
}

#[test]
fn a_click_lands_on_the_node_under_it_on_every_monitor() {
    let (sandbox, desktop) = (crate::gallery::with_photos(1), desktop_with(3));
    let gallery =
        "[[scene]]\nkind = 'gallery'\nphotos = 'photos'\nzoom = 0.9\nattract = false\nsway = false\nparticles = 5000\n";
    sandbox.write("show.toml", [WALL, gallery].concat());
    sandbox.render("gallery photos --zoom 0.9 --size 1000x200 --particles 5000 --trace trace");
    let (frame, _playing) = (sandbox.json_lines("trace").pop().unwrap(), play(&sandbox, &desktop, ""));
    let teal = || desktop.screen().count(crate::gallery::TEAL);
    for (left, output) in [(0.0, 2), (340.0, 0), (680.0, 1)] {
        let mut on_it =
            crate::gallery::nodes(&frame).iter().map(|node| crate::gallery::screen(node) - glam::Vec2::X * left);
        let at = on_it.rfind(|at| (30.0..290.0).contains(&at.x) && (10.0..170.0).contains(&at.y)).unwrap();
        let at = if output == 0 { glam::Vec2::new(320.0, 200.0) - at } else { at }.as_uvec2()
            + glam::UVec2::X * 320 * output;
        wait_for("its photo", || {
            desktop.xdotool(&format!("mousemove {} {} mousemove {} {}", at.x + 9, at.y, at.x, at.y));
            (desktop.screen().at(at) == crate::gallery::TEAL).then_some(())
        });
        desktop.xdotool("click 1");
        wait_until("it to open", || teal() > 20_000);
        desktop.xdotool("sleep 0.4 click 1");
        wait_until("it to close", || teal() == 0);
    }
}

#[test]
fn a_wall_that_does_not_add_up_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (wall, problem) in [
        ("bezel = 2", "needs 1 to 16 monitors"),
        ("columns = 2\nmonitors = ['a', 'b', 'c']", "do not fill rows of 2"),
        ("monitors = ['DP-1', 'dp-1']", "twice"),
        ("rotate = [0, 90]\nmonitors = [0, 1, 2]", "one for each of the 3"),
        ("bezzel = 2\nmonitors = [0]", "bezel"),
    ] {
        sandbox.write("show.toml", format!("[wall]\n{wall}\n{TITLE}"));
        sandbox.emberfield("check show.toml").fails(1, &["show.toml:2", problem]);
    }
}
