//! The staff page, the statistics and the room's equipment, in a running kiosk.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::room::touch;
use super::*;
use crate::gallery::with_photos;

#[test]
fn the_page_shows_the_picture_and_outlives_the_renderer() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::bare(SCREEN));
    save(&sandbox, &["web = 0\n", &title(RED).replace("EMBER", "<b>E</b>")]);
    let kiosk = Kiosk::start(&sandbox, &desktop, "");
    fills(&desktop, RED);
    let page = wait_for("a picture", || Some(kiosk.get("/").1).filter(|page| page.contains("base64,")));
    let jpeg = BASE64_STANDARD.decode(page.split_once("base64,").unwrap().1.split('"').next().unwrap()).unwrap();
    let picture = image::load_from_memory(&jpeg).unwrap().to_rgb8();
    assert!(picture.dimensions() == (320, 200) && picture[(0, 0)].0.iter().zip(RED).all(|(a, b)| a.abs_diff(b) < 4));
    assert!(page.contains("&lt;b&gt;E&lt;/b&gt;"));
    assert_eq!(kiosk.get("/healthz"), (200, "ok\n".into()));
    assert_eq!(serde_json::from_str::<Value>(&kiosk.get("/status.json").1).unwrap()["state"], "playing");
    let metrics = kiosk.get("/metrics").1;
    assert!(
        metrics.contains("\nemberfield_state{state=\"playing\"} 1\n") && metrics.contains("\nemberfield_frames_total ")
    );
    sandbox.write("metrics.txt", metrics);
    sandbox.tool("promtool", "check metrics").stdin(fs::File::open(sandbox.path("metrics.txt")).unwrap()).succeeds();

    drop(desktop);
    kiosk.status_where("a second failure", |status| status["restarts"].as_u64() >= Some(2));
    assert_eq!(kiosk.get("/healthz"), (503, "The show has stopped\n".into()));
    assert!(kiosk.get("/").1.contains("The show needs help"));
    kiosk.stop();
}

#[test]
fn a_missing_monitor_or_photo_folder_is_a_fault_until_it_is_mended() {
    let (sandbox, desktop) = (with_photos(1), Desktop::bare(SCREEN));
    save(&sandbox, &["web = 0\nmonitor = 'DP-9'\n", GALLERY]);
    let kiosk = Kiosk::start(&sandbox, &desktop, "");
    let health_is = |words: &str| wait_until(words, || kiosk.get("/healthz").1.starts_with(words));
    health_is("A screen is not showing");
    assert!(kiosk.status()["state"] == "display_fault" && kiosk.get("/").1.contains("DP-9"));
    save(&sandbox, &["web = 0\n", GALLERY]);
    health_is("ok");
    fs::rename(sandbox.path("photos"), sandbox.path("away")).unwrap();
    health_is("The photo folder is missing");
    kiosk.stop();
}

#[test]
fn a_broken_file_at_boot_leaves_the_last_good_hours_and_page() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::bare(SCREEN));
    save(&sandbox, &["web = 0\nhours = '10:00-18:00'\n", &title(RED)]);
    let start = |hour: u32| {
        let mut command = Kiosk::command(&sandbox, &format!("--drill-clock 2027-01-05T{hour}:00:00Z"));
        Kiosk::spawn(&sandbox, command.env("DISPLAY", &desktop.display).env("TZ", "UTC0"))
    };
    let kiosk = start(12);
    wait_until("a good copy", || {
        kiosk.plays().is_object() && sandbox.list("state/emberfield").concat().contains("last-good")
    });
    kiosk.stop();
    fs::remove_file(sandbox.path("state/emberfield/log.txt")).unwrap();
    save(&sandbox, &["hours = 'whenever'\n", &title(RED)]);
    let kiosk = start(20);
    let page = kiosk.get("/").1;
    assert!(page.contains("It starts by itself tomorrow at 10:00") && page.contains("is not a rule of opening hours"));
    assert_eq!(kiosk.get("/healthz").0, 200);
    kiosk.stop();
}

#[test]
fn a_visit_is_announced_counted_and_kept() {
    let (sandbox, desktop, desk) = (with_photos(1), Desktop::bare(SCREEN), Listener::new());
    save(&sandbox, &[&format!("web = 0\nosc = 0\ntuio = 0\nosc-out = {}\n", desk.port()), &title(RED), GALLERY]);
    let kiosk = Kiosk::start(&sandbox, &desktop, "");
    desk.hears("scene 1 title");
    let (osc, tuio) = (kiosk.port("OSC", 0), kiosk.port("TUIO", 0));
    kiosk.send(osc, "next");
    desk.hears("scene 2 gallery");
    kiosk.vitals_where("the gallery", |vitals| vitals["scene"] == 2 && vitals["in_use"] == false);
    kiosk.send(osc, "presence i 1");
    desk.hears("visitor 1");
    kiosk.vitals_where("the sensor to hold the scene", |vitals| vitals["in_use"] == true);
    let mut random = fastrand::Rng::with_seed(1);
    let opened = wait_for("a tap to open a photo", || {
        touch(tuio, Some([0.2 + 0.6 * random.f32(), 0.2 + 0.6 * random.f32()]));
        touch(tuio, None);
        std::thread::sleep(std::time::Duration::from_millis(400));
        desk.next()
    });
    assert_eq!(opened, "photo/opened 0.png 1");
    kiosk.send(osc, "sleep");
    desk.hears("visitor 0");
    kiosk.status_where("closing", |status| status["state"] == "closed");

    // Closing has saved it, so not even a kill loses it.
    drop(kiosk);
    fs::remove_file(sandbox.path("state/emberfield/log.txt")).unwrap();
    let kiosk = Kiosk::start(&sandbox, &desktop, "");
    let visits = kiosk.get("/visits.csv").1;
    let column =
        |index| visits.lines().skip(1).map(|row| row.split(',').nth(index).unwrap().parse::<u32>().unwrap()).sum();
    assert_eq!([column(1), (5..11).map(column).sum::<u32>()], [1, 1], "{visits}");
    assert!(kiosk.get("/photos.csv").1.contains(",0.png,") && kiosk.get("/").1.contains(">0.png<"));
    kiosk.stop();
}
