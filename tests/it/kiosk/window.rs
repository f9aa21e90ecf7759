//! What happens to windows: on X11 with and without a window manager, and on Wayland.

use std::thread::sleep;
use std::time::Duration;

use image::imageops::{rotate90, rotate180, rotate270};

use super::*;
use crate::support::{Picture, Weston};

#[test]
fn visitors_cannot_close_shrink_or_hide_it_and_staff_can_close_it() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::bare(SCREEN).managed());
    save(&sandbox, &[&title(RED)]);
    let kiosk = Kiosk::start(&sandbox, &desktop, "");
    fills(&desktop, RED);
    desktop.xdotool("key Escape f F11 q ctrl+q alt+F4");
    kiosk.plays();
    desktop.xdotool("getactivewindow windowminimize --sync");
    fills(&desktop, RED);
    let status = kiosk.plays();
    assert_eq!(status["restarts"], 0);
    assert!(status["renderer"]["fps"].as_f64().unwrap() < 19.0, "{status}");
    Kiosk::command(&sandbox, "").fails(1, &["another kiosk", "--state"]);

    wait_until("the keyboard", || desktop.tool("xdotool", "getactivewindow").output().unwrap().status.success());
    desktop.xdotool("key ctrl+alt+q");
    kiosk.ends();
    assert!(is_gone(&status["renderer_pid"]));
}

#[test]
fn a_bare_x_server_is_filled_kept_awake_and_its_monitor_is_switched_on_again() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::bare(SCREEN));
    let is_awake = || desktop.screen().count(GREEN) > 0;
    save(&sandbox, &[&title(GREEN)]);
    let mut plain = sandbox.emberfield("play show.toml");
    let plain = Process::start(plain.env("DISPLAY", &desktop.display).stderr(Stdio::null()));
    wait_until("a plain window", is_awake);
    desktop.tool("xset", "s noblank s 3").succeeds();
    wait_until("the screen saver to cover it", || !is_awake());
    drop(plain);

    let kiosk = Kiosk::start(&sandbox, &desktop, "--monitor screen");
    fills(&desktop, GREEN);
    let start = kiosk.plays()["renderer"]["played_seconds"].as_f64().unwrap();
    wait_until("a long quiet", || {
        assert!(is_awake(), "the screen went to sleep");
        sleep(Duration::from_millis(300));
        kiosk.status()["renderer"]["played_seconds"].as_f64() > Some(start + 4.0)
    });

    desktop.tool("xrandr", &format!("--fb {SCREEN} --output screen --off")).succeeds();
    kiosk.logs("switched on the monitor screen");
    fills(&desktop, GREEN);
    for step in
        ["--newmode small 1 200 201 202 203 100 101 102 103", "--addmode screen small", "--output screen --mode small"]
    {
        desktop.tool("xrandr", step).succeeds();
    }
    kiosk.vitals_where("the new monitor's size", |renderer_status| {
        renderer_status["size"] == serde_json::json!([200, 100])
    });
    fills(&desktop, GREEN);
    assert_eq!(kiosk.plays()["restarts"], 0);
    desktop.xdotool("key ctrl+alt+q");
    kiosk.ends();
}

#[test]
fn a_turned_window_shows_the_upright_picture_and_turns_the_pointer_back() {
    let sandbox = Sandbox::new();
    let title = "title EMBER --hold 600 --glow 0 --fps 10 --size 120x200 --position 0.5,0.3";
    let upright = sandbox.render(title).0;
    for (degrees, turned) in [(90, rotate90(&upright)), (180, rotate180(&upright)), (270, rotate270(&upright))] {
        let desktop = Desktop::start();
        let window = desktop.open(&mut sandbox.emberfield(&format!("{title} --rotate {degrees} --validate")));
        let turned = Picture(turned);
        window.shows("the turned title", |shown| shown.difference(&turned) <= 1);
        window.press("Escape");
        window.closes();
    }
    let desktop = Desktop::start();
    let gallery = "gallery --size 100x200 --particles 100 --fps 10 --rotate 90 --record visit --trace trace";
    let window = desktop.open(&mut sandbox.emberfield(gallery));
    wait_until("a frame", || !sandbox.json_lines("trace").is_empty());
    // The picture's top left corner is at the window's top right.
    window.point(150, 10);
    wait_until("the pointer", || {
        let mut places = sandbox.json_lines("visit").into_iter().map(|event| event["at"].clone());
        places.any(|at| serde_json::from_value(at).is_ok_and(|at: glam::Vec2| at.distance([0.1, 0.25].into()) < 1e-3))
    });
}

#[test]
fn a_hundred_resizes_and_minimising_bring_no_black_frame_busy_loop_or_flood() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::start());
    save(&sandbox, &[&title(RED)]);
    let window = desktop.open(&mut sandbox.emberfield("play show.toml --size 160x100 --validate"));
    let is_whole = |shown: &Picture| shown.count(RED) > 12_000 && shown.count([0, 0, 0, 255]) == 0;
    window.shows("the title", is_whole);
    let notes = window.notes();
    (0..100).for_each(|step| window.resize(1 + step * 37 % 200, 1 + step * 53 % 150));
    for (width, height) in [(1, 1), (161, 101)] {
        window.resize(width, height);
        let size = format!(" {width}x{height}");
        wait_until("the size", || desktop.xdotool(&format!("getwindowgeometry {}", window.id)).ends_with(&size));
        sleep(Duration::from_millis(200));
    }
    window.shows("the title again", is_whole);

    desktop.xdotool(&format!("windowminimize --sync {}", window.id));
    let before = window.busy_ticks();
    sleep(Duration::from_secs(2));
    assert!(window.busy_ticks() - before < 50, "it is busy while minimised");
    desktop.xdotool(&format!("windowactivate --sync {}", window.id));
    wait_until("the title once more", || desktop.screen().count(RED) > 12_000);
    assert_eq!(window.notes(), notes);
    window.press("Escape");
    window.closes();
}

#[test]
fn on_wayland_a_window_has_the_size_asked_for() {
    let (sandbox, weston) = (Sandbox::new(), Weston::start());
    save(&sandbox, &[&title(RED)]);
    let _window = Process::start(
        weston.host(&mut sandbox.emberfield("play show.toml --size 161x91 --validate")).stderr(Stdio::null()),
    );
    wait_until("the title", || {
        let screen = weston.screen().0;
        let red = || screen.enumerate_pixels().filter(|pixel| pixel.2.0 == RED).map(|(x, y, _)| glam::UVec2::new(x, y));
        red()
            .reduce(glam::UVec2::min)
            .zip(red().reduce(glam::UVec2::max))
            .is_some_and(|(min, max)| max - min == [160, 90].into())
    });
}

#[test]
fn on_wayland_a_kiosk_fills_the_output_and_outlives_losses() {
    let (sandbox, weston) = (Sandbox::new(), Weston::start());
    save(&sandbox, &[&title(RED)]);
    let drills = "--drill-failures present=surface-lost,present=out-of-date,submit=device-lost";
    let kiosk =
        Kiosk::spawn(&sandbox, weston.host(&mut Kiosk::command(&sandbox, &format!("--rotate 90 --validate {drills}"))));
    let renderer_status = kiosk.vitals_where("two recoveries", |renderer_status| renderer_status["recoveries"] == 2);
    assert_eq!(renderer_status["size"], serde_json::json!([300, 480]));
    wait_until("the title", || weston.screen().count(RED) > 480 * 300 * 9 / 10);
    assert_eq!(kiosk.plays()["restarts"], 0);
    kiosk.stop();
}
