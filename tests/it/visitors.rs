//! A gallery that is left alone, and whose folder changes while it plays.

use std::fs;

use image::{Rgb, RgbImage};

use crate::gallery::{GALLERY, TEAL, nodes, with_photos};
use crate::support::{Desktop, Picture, Run, Sandbox, wait_for, wait_until};

const PLUM: [u8; 4] = [70, 0, 110, 255];

#[test]
fn a_show_waits_for_its_folder_and_follows_every_change_to_it() {
    let (sandbox, desktop) = (with_photos(1), Desktop::start());
    sandbox.write("show.toml", "[[scene]]\nkind = 'gallery'\nphotos = 'drive'\nzoom = 0.9\nattract = false");
    let mut play = sandbox.emberfield("play show.toml --size 320x180 --profile mobile-low --fps 15 --validate");
    let window = desktop.open(play.env("XDG_CACHE_HOME", sandbox.path("cache")));
    wait_until("a warning", || window.notes().contains("drive"));
    fs::rename(sandbox.path("photos"), sandbox.path("drive")).unwrap();
    window.shows("paper", |shown| shown.pixels().filter(|pixel| pixel[2] > 200).count() > 40);
    window.press("Return");
    window.shows("the photo", |shown| shown.count(TEAL) > 10_000);

    RgbImage::from_pixel(96, 32, Rgb([PLUM[0], PLUM[1], PLUM[2]])).save(sandbox.path("drive/0.png")).unwrap();
    window.shows("its replacement", |shown| shown.count(PLUM) > 10_000);
    sandbox.write("drive/captions.csv", "file,title\n0.png,MMMMMMMMMMMM");
    window.shows("its caption", |shown| shown.pixels().filter(|pixel| pixel[2] > 200).count() > 100);

    assert_eq!(sandbox.list("cache/emberfield/thumbnails").len(), 1);
    fs::remove_file(sandbox.path("drive/0.png")).unwrap();
    window.shows("only terrain", |shown| shown.count(PLUM) == 0);
    assert!(sandbox.list("cache/emberfield/thumbnails").is_empty());
    window.press("Escape");
    window.closes();
    fs::remove_dir_all(sandbox.path("drive")).unwrap();
    sandbox.emberfield("play show.toml --out show.png").fails(1, &["cannot open the photo folder"]);
}

#[test]
fn a_window_that_is_left_alone_tours_until_it_is_touched() {
    let (sandbox, desktop) = (with_photos(3), Desktop::start());
    let window = desktop.open(&mut sandbox.emberfield(&format!("{GALLERY} --fps 15 --quiet 2 --validate")));
    window.shows("a photo that nobody opened", |shown| shown.count(TEAL) > 50_000);
    window.point(300, 200);
    desktop.xdotool("mousedown 1");
    wait_for("it to close", || sandbox.json_lines("trace").pop().filter(|frame| frame["selected"].is_null()));
    window.press("Escape");
    window.closes();
}

#[test]
fn an_export_tours_only_when_asked_and_a_still_lands_where_the_film_does() {
    let sandbox = with_photos(3);
    let last_frame = |more: &str| {
        sandbox.emberfield(&format!("{GALLERY} --quiet 1 {more}")).succeeds();
        sandbox.json_lines("trace").pop().unwrap()
    };
    let (first, unasked) = (last_frame("--out a.png"), last_frame("--time 45 --out a.png"));
    assert_eq!(first["target"], unasked["target"]);
    let still = last_frame("--attract --time 45 --out a.png");
    let film = last_frame("--attract --fps 1 --duration 46 --out %d.png");
    assert!(still["selected"].is_string() && still["target"] != first["target"]);
    assert_eq!((&still["selected"], nodes(&still).len()), (&film["selected"], nodes(&film).len()));
}

#[test]
fn with_reduced_motion_a_title_fades_where_it_stands() {
    let sandbox = Sandbox::new();
    let inked_rows = |more: &str| {
        let title =
            "title EMBER --field radial --speed 500 --sweep-from all --glow 0 --background black --size 320x180";
        let Picture(image) = sandbox.render(&format!("{title} {more}"));
        image.rows().filter(|row| row.clone().any(|pixel| pixel.0[..3].iter().any(|&channel| channel > 20))).count()
    };
    let whole = inked_rows("--time 0");
    assert!(inked_rows("--time 1.3") > whole * 2);
    assert!((whole / 2..=whole + 6).contains(&inked_rows("--time 1.3 --reduced-motion")));
}

#[test]
fn with_reduced_motion_the_terrain_is_still_and_a_photo_fades_in_at_its_full_size() {
    let sandbox = with_photos(1);
    sandbox.write("visit", r#"{"time": 2, "event": "key-down", "key": "open"}"#);
    let at = |time: f32| sandbox.render(&format!("{GALLERY} --reduced-motion --replay visit --time {time}"));
    assert_eq!(at(0.0).difference(&at(1.7)), 0);
    // Embers shine through the fading photo, so its corners are compared and not its area.
    let corners = |Picture(image): Picture| {
        let bluish = image.enumerate_pixels().filter(|(.., pixel)| pixel[2] > pixel[0]);
        bluish.fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (x, y, _)| {
            [left.min(x), top.min(y), right.max(x), bottom.max(y)]
        })
    };
    let (fading, whole) = (at(2.25), at(3.0));
    assert!(fading.difference(&whole) > 100);
    let (fading, whole) = (corners(fading), corners(whole));
    assert!(whole[2] > whole[0] + 200, "{whole:?}");
    assert!(fading.iter().zip(whole).all(|(a, b)| a.abs_diff(b) <= 2), "{fading:?} and {whole:?}");
}

#[test]
fn a_slash_opens_the_finder_where_letters_type_in_place_of_steering() {
    let (sandbox, desktop) = (with_photos(3), Desktop::start());
    sandbox.write("photos/captions.csv", "file,title\n0.png,Wharf\n1.png,Wharf café\n2.png,Pier\n");
    let window = desktop.open(&mut sandbox.emberfield(&format!("{GALLERY} --fps 15 --sway=false")));
    let frame_with = |what, is_it: fn(&serde_json::Value) -> bool| {
        wait_for(what, || sandbox.json_lines("trace").pop().filter(is_it))
    };
    let first = frame_with("a frame", |_| true);
    window.press("slash");
    frame_with("the finder", |frame| !frame["controls"][0].is_null());
    desktop.xdotool("type wharf");
    frame_with("two matches", |frame| frame["matches"] == 2);
    desktop.xdotool("key space c a f e");
    assert_eq!(frame_with("one match", |frame| frame["matches"] == 1)["target"], first["target"]);
    (0..3).for_each(|_| window.press("Escape"));
    window.closes();
}
