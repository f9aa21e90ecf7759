//! The gallery's pixels, found with the help of its trace.

use std::collections::BTreeSet;
use std::fs;

use glam::Vec2;
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::support::{Picture, Run, Sandbox};

pub const GALLERY: &str = "gallery photos --size 640x360 --profile mobile-low --zoom 0.9 --trace trace";
const FRAME: Vec2 = Vec2::new(640.0, 360.0);
/// Unlike both terrain and paper, and so dark that any light behind it would show.
pub const TEAL: [u8; 4] = [0, 70, 110, 255];

/// A sandbox whose folder `photos` holds plain teal ones, three times as wide as tall.
pub fn with_photos(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("photos")).unwrap();
    RgbImage::from_pixel(96, 32, Rgb([TEAL[0], TEAL[1], TEAL[2]])).save(sandbox.path("teal.png")).unwrap();
    for photo in 0..count {
        fs::hard_link(sandbox.path("teal.png"), sandbox.path(&format!("photos/{photo}.png"))).unwrap();
    }
    sandbox
}

pub fn nodes(frame: &Value) -> &[Value] {
    frame["nodes"].as_array().unwrap()
}

pub fn screen(node: &Value) -> Vec2 {
    serde_json::from_value(node["screen"].clone()).unwrap()
}

pub fn central_node(frame: &Value) -> &Value {
    nodes(frame).iter().min_by_key(|node| screen(node).distance(FRAME / 2.0) as u32).unwrap()
}

fn radius(node: &Value) -> f32 {
    node["radius"].as_f64().unwrap() as f32
}

/// The pixels of a node that its dissolving rim leaves whole.
fn core(picture: &Picture, node: &Value) -> Vec<[u8; 4]> {
    let is_inside = |x, y| (Vec2::new(x as f32, y as f32) + 0.5).distance(screen(node)) < 0.75 * radius(node);
    picture.0.enumerate_pixels().filter(|&(x, y, _)| is_inside(x, y)).map(|(.., pixel)| pixel.0).collect()
}

fn is_paper([red, green, blue, _]: [u8; 4]) -> bool {
    red > 220 && red >= green && green >= blue && blue > 170
}

/// One frame of a visit, and its line of the trace.
fn visit(sandbox: &Sandbox, events: &[Value], more: &str) -> (Picture, Value) {
    sandbox.write("visit", events.iter().map(|event| format!("{event}\n")).collect::<String>());
    let picture = sandbox.render(&format!("{GALLERY} --replay visit {more}"));
    (picture, sandbox.json_lines("trace").pop().unwrap())
}

fn point_at(node: &Value) -> Value {
    json!({"time": 0, "event": "pointer-move", "at": screen(node) / FRAME})
}

#[test]
fn a_node_is_warm_paper_until_hovered_and_again_afterwards() {
    let sandbox = with_photos(3);
    let (idle, frame) = visit(&sandbox, &[], "");
    let framed = nodes(&frame).iter().map(|node| core(&idle, node)).filter(|core| !core.is_empty());
    assert!(framed.clone().count() >= 9 && framed.flatten().all(is_paper));

    let events = [point_at(central_node(&frame)), json!({"time": 2, "event": "pointer-leave"})];
    let [growing, hovered, left] = [0.1, 1.9, 4.0].map(|time| visit(&sandbox, &events, &format!("--time {time}")));
    let [small, middling, large] =
        [central_node(&frame), nodes(&growing.1).last().unwrap(), nodes(&hovered.1).last().unwrap()];
    assert!(
        radius(small) < radius(middling) && radius(middling) < radius(large) && radius(large) >= 3.0 * radius(small)
    );
    assert!((40..220).contains(&growing.0.at(screen(middling).as_uvec2())[0]), "it is half paper and half photo");
    assert_eq!((&large["cell"], &hovered.1["afterimage"]), (&small["cell"], &json!(0.0)));
    assert!(core(&left.0, central_node(&left.1)).into_iter().all(is_paper));
    assert_eq!(left.1["afterimage"], frame["afterimage"]);
}

#[test]
fn nothing_shows_through_a_hovered_photo() {
    let sandbox = with_photos(3);
    let events = [point_at(central_node(&visit(&sandbox, &[], "").1))];
    for more in ["--path raster --profile desktop", "--path compute --profile desktop", "--integrity 0.3"] {
        let (picture, frame) = visit(&sandbox, &events, &format!("--time 1.5 {more}"));
        let core = core(&picture, nodes(&frame).last().unwrap());
        assert!(core.len() > 2000 && core.iter().all(|&pixel| pixel == TEAL), "{more}");
    }
}

#[test]
fn the_detail_view_shows_the_whole_photo_in_its_colours_above_its_caption() {
    let sandbox = with_photos(1);
    let (bare, frame) = visit(&sandbox, &[], "--open 0.png");
    let teal =
        bare.0.enumerate_pixels().filter(|(.., pixel)| pixel.0 == TEAL).map(|(x, y, _)| Vec2::new(x as f32, y as f32));
    let size = teal.clone().reduce(Vec2::max).unwrap() - teal.reduce(Vec2::min).unwrap() + 1.0;
    assert!(size.x > 400.0 && (size.x / size.y - 3.0).abs() < 0.06, "{size}");
    assert_eq!(frame["selected"], "0.png");

    sandbox.write("photos/captions.csv", "file,title,caption\n0.png,记忆 Memory,\"One line, and مرحبا\"\n");
    let bright_below = |picture: &Picture| picture.pixels().skip(640 * 180).filter(|pixel| pixel[2] > 150).count();
    assert!(bright_below(&visit(&sandbox, &[], "--open 0.png").0) > bright_below(&bare) + 100);
}

#[test]
fn a_broken_photo_is_reported_once_and_still_opens() {
    let sandbox = with_photos(0);
    sandbox.write("photos/broken.jpg", "not a picture");
    let notes = sandbox.emberfield(&format!("{GALLERY} --open broken --duration 0.1 --out %d.png")).succeeds().notes;
    assert_eq!(notes.matches("cannot show broken.jpg").count(), 1, "{notes}");
    let [red, green, blue, _] = sandbox.picture("2.png").at((FRAME / 2.0).as_uvec2());
    assert!(red > 240 && red > green && green > blue);
}

#[test]
fn folders_of_any_size_fill_the_ground() {
    for count in [0, 1, 3, 20_000] {
        let sandbox = with_photos(count);
        let notes = sandbox.emberfield(&format!("{GALLERY} --out x.png")).succeeds().notes;
        let frame = sandbox.json_lines("trace").pop().unwrap();
        let photos: BTreeSet<_> = nodes(&frame).iter().map(|node| node["photo"].as_str()).collect();
        assert_eq!((notes.contains("has no photos"), nodes(&frame).len() >= 12), (count == 0, count > 0));
        assert_eq!(photos.len(), count.min(nodes(&frame).len()));
        assert!(sandbox.picture("x.png").pixels().filter(|pixel| pixel[0] > 60).count() > 2000, "there is terrain");
    }
}

#[test]
fn check_needs_no_driver_and_names_what_it_skips() {
    let sandbox = with_photos(1);
    sandbox.write("photos/clip.mov", "");
    sandbox.write("photos/captions.csv", "file;caption\n0.png;Teal\nmissing.png;Lost\n");
    let printed = sandbox.emberfield("check photos --json -").env("VK_ICD_FILENAMES", "none.json").succeeds();
    let report: Value = serde_json::from_str(&printed.out).unwrap();
    assert_eq!(report["photos"], json!([{"file": "0.png", "size": [96, 32], "caption": "Teal"}]));
    assert_eq!(report["skipped"][0]["file"], "clip.mov");
    assert!(report["problems"][0].as_str().unwrap().starts_with("captions.csv, line 3"));
}

#[test]
fn a_finger_that_x11_echoes_as_a_pointer_is_one_finger() {
    let sandbox = Sandbox::new().with_fixture("faults/stuck-touch-x11.jsonl");
    sandbox.render("gallery --replay stuck-touch-x11.jsonl --attract --zoom 0.9 --size 160x90 --particles 500 --time 200 --trace trace.jsonl");
    let target = &sandbox.json_lines("trace.jsonl")[0]["target"];
    let from_home = (target[0].as_f64().unwrap() + 650.0).hypot(target[1].as_f64().unwrap() + 1500.0);
    assert!(from_home > 200.0, "the attract tour has not left: {target}");
}

#[test]
fn fifty_million_particles_are_drawn() {
    let picture = Sandbox::new().render("gallery --zoom 0.8 --particles 50000000 --size 64x36 --path compute");
    assert!(picture.pixels().any(|pixel| pixel[0] > 40));
}

#[test]
fn a_range_of_a_later_scene_matches_the_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("show.toml", "[[scene]]\nkind = 'title'\ntext = 'A'\n[[scene]]\nkind = 'gallery'\ntour = true\nduration = 1\nparticles = 20000");
    for (folder, range) in [("whole", "235..280"), ("part", "270..280")] {
        sandbox.emberfield(&format!("play show.toml --size 320x180 --range {range} --out {folder}/%d.png")).succeeds();
    }
    for frame in 270..280 {
        let [whole, part] = ["whole", "part"].map(|folder| sandbox.picture(&format!("{folder}/{frame}.png")));
        assert!(whole.difference(&part) <= 1, "frame {frame}: {}", whole.difference(&part));
    }
}

#[test]
fn a_photo_forms_from_particles_in_its_own_colours() {
    let sandbox = with_photos(1);
    let open = [json!({"time": 0, "event": "key-down", "key": "open"})];
    let count = |time: f32| {
        let picture = visit(&sandbox, &open, &format!("--time {time} --profile mobile")).0;
        [picture.pixels().filter(|[red, _, blue, _]| *blue > red.saturating_add(20)).count(), picture.count(TEAL)]
    };
    let [[_, early], [flying, unsettled], [_, whole]] = [0.2, 0.55, 1.0].map(count);
    assert!(
        early == 0 && flying > whole / 4 && unsettled < whole / 10 && whole > 100_000,
        "{flying} {unsettled} {whole}"
    );
}

#[test]
fn a_magnified_photo_shows_detail_that_its_first_texture_cannot_hold() {
    let sandbox = with_photos(0);
    let stripes = RgbImage::from_fn(4096, 2048, |x, _| Rgb([if x % 4 < 2 { 255 } else { 0 }; 3]));
    stripes.save(sandbox.path("photos/stripes.png")).unwrap();
    let contrast = |events: &[Value]| {
        let picture = visit(&sandbox, events, "--open stripes --time 1").0;
        let row = || (300..340).map(|x| picture.at([x, 150].into())[0]);
        row().max().unwrap() - row().min().unwrap()
    };
    assert!(contrast(&[]) < 20 && contrast(&[json!({"time": 0, "event": "pinch", "scale": 9})]) > 200);
}

#[test]
fn a_title_falls_into_the_gallery_with_no_cut() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "show.toml",
        "transition = 'fall'\n[[scene]]\nkind = 'title'\ntext = 'EMBER'\nhold = 1\n[[scene]]\nkind = 'gallery'",
    );
    let at = |time: f32| sandbox.render(&format!("play show.toml --size 320x180 --profile mobile --time {time}"));
    let [standing, taken_over, falling, landed] = [0.99, 1.0, 2.0, 4.5].map(at);
    let is_letter = |pixel: &[u8; 4]| pixel[2] > 220;
    let letters = |picture: &Picture| picture.pixels().filter(is_letter).count();
    assert!(letters(&standing) > 1000 && letters(&standing).abs_diff(letters(&taken_over)) < 100);
    assert_eq!(standing.at([2, 2].into()), taken_over.at([2, 2].into()));
    assert!(letters(&falling) < letters(&standing) / 2 && landed.at([2, 2].into())[2] < 10);
}

#[test]
fn the_controls_and_labels_are_drawn_in_the_palettes_colours() {
    let sandbox = with_photos(2);
    sandbox.write("photos/captions.csv", "file,date\n0.png,1954\n1.png,1987\n");
    let tap = [json!({"time": 0, "event": "key-down", "key": "find"})];
    let look = "--arrange date --palette paper --text-size 60 --time 1";
    let [(shown, frame), (hidden, _)] =
        ["", "--controls=false"].map(|more| visit(&sandbox, &tap, &format!("{look} {more}")));
    let chip = frame["controls"].as_array().unwrap().iter().find(|control| control["text"] == "1950s").unwrap();
    let is_ink =
        |picture: &Picture, at: Vec2| (-20..20).any(|x| picture.at((at + Vec2::X * x as f32).as_uvec2())[0] < 70);
    assert!(is_ink(&shown, screen(chip)) && !is_ink(&hidden, screen(chip)));
    assert!(frame["labels"].as_array().unwrap().iter().any(|label| label["text"] == "1980s"));
    assert!(hidden.at([2, 2].into())[0] > 230);
}
