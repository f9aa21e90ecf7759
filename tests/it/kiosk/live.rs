//! A show that changes while it plays, and visitors who hold it up.

use super::*;
use crate::gallery::with_photos;

#[test]
fn a_save_is_applied_and_a_broken_one_leaves_the_last_good_show_even_after_a_restart() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::bare(SCREEN));
    save(&sandbox, &["[[scene"]);
    let kiosk = Kiosk::start(&sandbox, &desktop, "");
    kiosk.logs("show.toml:5");
    save(&sandbox, &[&title(RED)]);
    fills(&desktop, RED);
    save(&sandbox, &[&title(GREEN)]);
    fills(&desktop, GREEN);
    let says = |kiosk: &Kiosk, words: &str| {
        kiosk.vitals_where(words, |renderer_status| {
            renderer_status["show_error"].as_str().is_some_and(|error| error.contains(words))
        });
        assert!(desktop.screen().count(GREEN) > 0);
    };
    // The last two would fail only in the second scene, and at the next start.
    for (broken, words) in [
        (title(RED) + "colr = 'red'", "did you mean color?"),
        (title(RED) + &title(RED) + "font-size = 4\nsample-step = 100", "no particle falls on the ink"),
        (format!("device = 'abacus'\n{}", title(RED)), "no device matches 'abacus'"),
    ] {
        save(&sandbox, &[&broken]);
        says(&kiosk, words);
    }
    kiosk.stop();

    fs::remove_file(sandbox.path("show.toml")).unwrap();
    let kiosk = Kiosk::start(&sandbox, &desktop, "");
    kiosk.plays();
    says(&kiosk, "cannot read show.toml");
    save(&sandbox, &[&title(RED)]);
    fills(&desktop, RED);
    kiosk.vitals_where("no error", |renderer_status| renderer_status["show_error"].is_null());
    kiosk.stop();
}

#[test]
fn a_scene_whose_logo_has_gone_is_passed_over_and_named() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::bare(SCREEN));
    let brief = |colour| title(colour).replace("hold = 600", "duration = 1");
    save(&sandbox, &[&brief(RED), &brief(GREEN), "[[scene]]\nkind = 'title'\nimage = 'renamed.svg'\n"]);
    let kiosk = Kiosk::start(&sandbox, &desktop, "");
    let broken = kiosk.vitals_where("a broken scene", |renderer_status| !renderer_status["broken_scenes"][0].is_null())
        ["broken_scenes"]
        .take();
    assert!(broken[0]["scene"] == 3 && broken[0]["error"].as_str().unwrap().contains("renamed.svg"), "{broken}");
    [GREEN, RED, GREEN].into_iter().for_each(|colour| fills(&desktop, colour));
    sandbox.write(
        "renamed.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'><circle cx='4' cy='4' r='4' fill='gold'/></svg>",
    );
    kiosk.vitals_where("the logo", |renderer_status| {
        renderer_status["scene"] == 3 && renderer_status["broken_scenes"][0].is_null()
    });
    assert_eq!(kiosk.status()["restarts"], 0);
    kiosk.stop();
}

#[test]
fn a_save_under_which_the_renderer_dies_gives_way_to_the_last_show_that_played() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::bare(SCREEN));
    save(&sandbox, &[&title(RED)]);
    let kiosk = Kiosk::start(&sandbox, &desktop, "");
    kiosk.vitals_where("some frames", |renderer_status| renderer_status["frames"].as_u64() > Some(5));
    // Its second scene is being built, and has not played yet.
    save(&sandbox, &[&title(GREEN).replace("hold = 600", "duration = 9"), &title(GREEN).replace("EMBER", "ASH")]);
    fills(&desktop, GREEN);
    kiosk.signal("KILL", &kiosk.plays()["renderer_pid"]);
    fills(&desktop, RED);
    kiosk.vitals_where("the cause", |renderer_status| {
        renderer_status["show_error"].as_str().is_some_and(|it| it.contains("crashed or hung"))
    });
    save(&sandbox, &[&title(GREEN)]);
    fills(&desktop, GREEN);
    kiosk.stop();
}

#[test]
fn a_missing_folder_is_waited_for() {
    let (sandbox, desktop) = (with_photos(2), Desktop::bare(SCREEN));
    sandbox.write("photos/notes.jpg", "no photo");
    fs::rename(sandbox.path("photos"), sandbox.path("unmounted")).unwrap();
    save(&sandbox, &[GALLERY]);
    let kiosk = Kiosk::start(&sandbox, &desktop, "");
    kiosk.logs("cannot open the photo folder");
    kiosk.plays();
    fs::rename(sandbox.path("unmounted"), sandbox.path("photos")).unwrap();
    kiosk.vitals_where("the broken photo", |renderer_status| renderer_status["skipped"][0]["file"] == "notes.jpg");
    assert_eq!(kiosk.status()["restarts"], 0);
    kiosk.stop();
}

#[test]
fn a_visitor_holds_the_scene_but_a_touch_that_never_ends_does_not() {
    let (sandbox, desktop) = (with_photos(2), Desktop::bare(SCREEN));
    save(&sandbox, &[GALLERY, "duration = 3\nquiet = 2\n", &title(RED)]);
    let kiosk = Kiosk::start(&sandbox, &desktop, "");
    desktop.xdotool("mousemove 100 100");
    wait_until("the gallery to outstay its time", || {
        desktop.xdotool("mouseup 1 mousedown 1 mousemove 150 100 sleep 0.1 mousemove 100 100");
        let renderer_status = kiosk.status()["renderer"].take();
        assert_ne!(renderer_status["scene"], 2);
        renderer_status["scene_seconds"].as_f64() > Some(4.0) && renderer_status["in_use"] == true
    });
    fills(&desktop, RED);
    kiosk.stop();
}

#[test]
fn a_caption_table_that_cannot_be_read_leaves_the_last_good_one_even_after_a_restart() {
    let (sandbox, desktop) = (Sandbox::new().with_fixture("faults/captions/blank-row"), Desktop::bare(SCREEN));
    sandbox.write("blank-row/captions.csv", "file,title\na.jpg,Good");
    save(&sandbox, &["[[scene]]\nkind = 'gallery'\nphotos = 'blank-row'\nparticles = 2000"]);
    for _ in 0..2 {
        let kiosk = Kiosk::start(&sandbox, &desktop, "");
        kiosk.plays();
        sandbox.write("blank-row/captions.csv", b"file,title\na.jpg,Caf\xe9");
        let says_why = |error: &str| error.contains("CSV UTF-8") && error.contains("last good version shows");
        kiosk.vitals_where("the table's error", |renderer_status| {
            renderer_status["captions_error"].as_str().is_some_and(says_why)
        });
        kiosk.stop();
    }
}
