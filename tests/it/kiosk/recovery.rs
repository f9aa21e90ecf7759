//! Lost devices, killed processes and pulled plugs.

use std::time::Duration;

use super::*;
use crate::gallery::with_photos;

const CALLS_OF_A_FRAME: [&str; 8] =
    ["wait-for-fence", "acquire", "reset-pool", "begin-commands", "end-commands", "reset-fence", "submit", "present"];

/// Runs drills under validation, and returns once all have struck and the show has gone on in the same process.
fn drill(sandbox: &Sandbox, drills: &[String], recoveries: usize) -> Value {
    let desktop = Desktop::bare(SCREEN);
    let kiosk = Kiosk::start(sandbox, &desktop, &format!("--validate --fps 60 --drill-failures {}", drills.join(",")));
    let status = kiosk.status_where("the last recovery", |status| {
        assert!(status["restarts"].as_u64() <= Some(0));
        status["renderer"]["recoveries"] == recoveries && kiosk.log().matches("drill: ").count() == drills.len()
    });
    kiosk.plays();
    assert!(desktop.screen().pixels().any(|pixel| pixel[0] > 100));
    let log_path = sandbox.path("state/emberfield/log.txt");
    kiosk.stop();
    let log = fs::read_to_string(log_path).unwrap();
    assert!(!log.contains("error: "), "{log}");
    status
}

#[test]
fn a_failure_at_each_call_of_a_frame_is_mended_in_place() {
    let sandbox = Sandbox::new();
    save(&sandbox, &[&title(RED)]);
    let mut drills = CALLS_OF_A_FRAME.map(|call| format!("{call}=device-lost")).to_vec();
    let others = [
        // A timeout or a swapchain that is out of date is no loss, but the latter leads to the calls that make one.
        "acquire=timeout present=out-of-date query-surface=surface-lost",
        "acquire=out-of-date create-swapchain=out-of-memory",
        "acquire=surface-lost present=surface-lost submit=out-of-memory",
        // The second strikes while the first is being mended.
        "submit=device-lost allocate=out-of-memory",
    ];
    drills.extend(others.iter().flat_map(|drills| drills.split(' ')).map(String::from));
    drill(&sandbox, &drills, 14);
}

#[test]
fn a_gallery_goes_on_from_the_same_time_on_a_new_device() {
    let sandbox = with_photos(3);
    save(&sandbox, &[GALLERY]);
    let renderer_status =
        &drill(&sandbox, &["submit=device-lost".into(), "present=surface-lost".into()], 2)["renderer"];
    assert_eq!(renderer_status["scene_seconds"], renderer_status["played_seconds"]);
}

#[test]
fn a_renderer_that_is_killed_or_frozen_is_replaced() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::bare(SCREEN));
    save(&sandbox, &[&title(RED)]);
    let kiosk = Kiosk::start(&sandbox, &desktop, "");
    for (restarts, (signal, reason)) in (1..).zip([("KILL", "SIGKILL"), ("STOP", "hung for 3 s"), ("TERM", "SIGTERM")])
    {
        let victim = kiosk.plays()["renderer_pid"].take();
        kiosk.signal(signal, &victim);
        let status = kiosk.status_where("a restart", |status| status["restarts"] == restarts);
        assert!(status["last_failure"]["reason"].as_str().unwrap().contains(reason), "{status}");
        assert!(is_gone(&victim));
        fills(&desktop, RED);
    }
    kiosk.logs("restarting in 1 s");
    // Nor does a frozen renderer keep a kiosk from stopping.
    let victim = kiosk.plays()["renderer_pid"].take();
    kiosk.signal("STOP", &victim);
    kiosk.stop();
    assert!(is_gone(&victim));
}

#[test]
fn a_kill_at_any_moment_leaves_nothing_that_stops_the_next_start() {
    let (sandbox, desktop) = (with_photos(3), Desktop::bare(SCREEN));
    save(&sandbox, &[GALLERY]);
    let start = || {
        let mut command = Kiosk::command(&sandbox, "");
        Kiosk::spawn(&sandbox, command.env("DISPLAY", &desktop.display).env("XDG_CACHE_HOME", sandbox.path("cache")))
    };
    for milliseconds in [0, 2, 5, 10, 20, 40, 80, 160, 320, 640] {
        let kiosk = start();
        std::thread::sleep(Duration::from_millis(milliseconds));
        // It may have no renderer yet.
        sandbox.tool("sh", "-c").arg(format!("kill -KILL {}", kiosk.status()["renderer_pid"])).output().unwrap();
    }
    let kiosk = start();
    let orphan = kiosk.plays()["renderer_pid"].take();
    drop(kiosk);
    wait_until("the renderer to follow its supervisor", || is_gone(&orphan));

    // After a power cut, files may hold anything.
    sandbox.tool("find", "state cache/emberfield -type f -exec truncate --size 7 {} +").succeeds();
    fs::remove_file(sandbox.path("state/emberfield/status.json")).unwrap();
    let kiosk = start();
    let status = kiosk.plays();
    assert_eq!((&status["restarts"], &status["renderer"]["skipped_count"]), (&0.into(), &0.into()));
    kiosk.stop();
}

#[test]
fn a_kiosk_refuses_a_wrong_call_but_waits_for_its_display() {
    let sandbox = Sandbox::new();
    save(&sandbox, &[&title(RED)]);
    Kiosk::command(&sandbox, "--rotate 45").fails(2, &["--rotate", "0, 90, 180, 270"]);
    let kiosk = Kiosk::spawn(&sandbox, &mut Kiosk::command(&sandbox, ""));
    let status = kiosk.status_where("a third try", |status| status["restarts"].as_u64() >= Some(3));
    assert!(status["last_failure"]["reason"].as_str().unwrap().contains("no display"));
    kiosk.stop();
}

#[test]
fn a_spoilt_state_folder_stops_no_show_and_lets_in_no_second_kiosk() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::bare(SCREEN));
    save(&sandbox, &[&title(RED)]);
    sandbox.write("state/emberfield/decoding", "a plain file");
    let kiosk = Kiosk::start(&sandbox, &desktop, "");
    kiosk.plays();
    fs::remove_file(sandbox.path("state/emberfield/lock")).ok();
    Kiosk::command(&sandbox, "").fails(1, &["another kiosk is running"]);
    kiosk.stop();

    // Not even root can write here.
    save(&sandbox, &[&title(GREEN)]);
    let _kiosk = Kiosk::start(&sandbox, &desktop, "--state /proc/emberfield");
    fills(&desktop, GREEN);
}
