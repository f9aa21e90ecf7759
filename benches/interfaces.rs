//! Times everything that users call, through the command line and the library, on small and large inputs.
//!
//! `cargo bench --bench interfaces [GROUP]...`, on Linux. Each figure is one run, after one that warms the caches
//! unless the row says "cold". The kiosk group needs a display, such as `xvfb-run` gives.

#[path = "support/kiosk.rs"]
mod kiosk;
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use emberfield::{Renderer, Scene};
use kiosk::Kiosk;
use serde_json::{Value, json};
use support::Cost;

const PRESETS: [&str; 7] = ["drift", "dots", "burst", "smoke", "embers", "sand", "neon"];
const FORMATS: [&str; 5] = ["%04d.png", "x.mp4", "x.mov", "x.webm", "x.gif"];

type Group = fn(&Scratch) -> Result<()>;
const GROUPS: [(&str, Group); 10] = [
    ("start", start),
    ("sizes", sizes),
    ("counts", counts),
    ("presets", presets),
    ("formats", formats),
    ("photos", photos),
    ("hitches", hitches),
    ("library", library),
    ("tune", tune),
    ("kiosk", kiosk),
];

fn main() -> Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let scratch = Scratch(folder.path().to_owned());
    for (name, group) in GROUPS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name)) {
        println!("\n{name}");
        group(&scratch)?;
    }
    Ok(())
}

/// From start to exit, with one frame written.
fn start(scratch: &Scratch) -> Result<()> {
    let page = |characters: u32| {
        let side = (characters * 2).isqrt();
        let glyphs = (0..characters).filter_map(|index| char::from_u32(0x4E00 + index * 7 % 20_000));
        glyphs.zip(1..).map(|(glyph, count)| format!("{glyph}{}", if count % side == 0 { "\n" } else { "" })).collect()
    };
    let texts: [(&str, String); 4] = [
        ("one word", "EMBER".into()),
        ("a Chinese title", "山河故人".into()),
        ("100 characters", page(100)),
        ("1,000", page(1000)),
    ];
    for (name, text) in &texts {
        scratch.time(name, &["title", text, "--time", "1.6", "--out", "x.png"])?;
    }
    scratch.time("the gallery", &["gallery", "--zoom", "0.9", "--out", "x.png"])?;
    photo(&scratch.0.join("logo.jpg"), 4000, 3000)?;
    scratch.time("a 12 MP photo as a logo", &["title", "--image", "logo.jpg", "--time", "1.6", "--out", "x.png"])?;
    let titles = (0..5000).map(|index| format!("[[scene]]\nkind = 'title'\ntext = 'No. {index}'\n"));
    fs::write(scratch.0.join("long.toml"), String::from_iter(titles))?;
    scratch.time("the end of a show of 5,000 titles", &["play", "long.toml", "--time", "15000", "--out", "x.png"])?;
    for arguments in [["title", "EMBER", "--time", "1.6"], ["gallery", "--zoom", "0.9", "--time=0"]] {
        // No thumbnails, no compiled shaders, and no verdict on the path.
        let empty = tempfile::tempdir_in(&scratch.0)?;
        let Cost { seconds, megabytes } =
            Scratch(empty.path().to_owned()).run(&[&arguments[..], &["--out", "x.png"]].concat())?;
        println!("{:36}{seconds:8.2} s {megabytes:6.0} MB", format!("{}, cold", arguments[0]));
    }
    Ok(())
}

fn sizes(scratch: &Scratch) -> Result<()> {
    for size in ["1280x720", "1920x1080", "3840x2160", "7680x4320"] {
        scratch.time(&format!("{size} PNG"), &["title", "EMBER", "--size", size, "--time", "1.6", "--out", "x.png"])?;
        scratch.frames(&format!("{size} frame"), &["title", "--size", size, "--frames", "9"])?;
    }
    Ok(())
}

fn counts(scratch: &Scratch) -> Result<()> {
    for count in ["100000", "1000000", "10000000"] {
        let arguments =
            ["title", "EMBER", "--particles", count, "--afterimage", "0", "--time", "1.6", "--out", "x.png"];
        scratch.time(&format!("{count} particles, PNG"), &arguments)?;
        scratch.frames(&format!("{count} particles, frame"), &["title", "--particles", count, "--frames", "9"])?;
    }
    Ok(())
}

fn presets(scratch: &Scratch) -> Result<()> {
    for preset in PRESETS {
        fs::write(
            scratch.0.join("show.toml"),
            format!("[[scene]]\nkind = 'title'\ntext = 'NORTHERN'\npreset = '{preset}'"),
        )?;
        for profile in ["desktop", "mobile"] {
            scratch.frames(&format!("{preset}, {profile}"), &["show.toml", "--profile", profile, "--frames", "15"])?;
        }
    }
    Ok(())
}

/// The busiest half second of each preset, at 720p.
fn formats(scratch: &Scratch) -> Result<()> {
    println!("{:8}{}  (ms a frame, start and exit included)", "", FORMATS.map(|name| format!("{name:>10}")).concat());
    for preset in PRESETS {
        print!("{preset:8}");
        for name in FORMATS {
            let title = ["title", "NORTHERN", "--preset", preset, "--size", "1280x720", "--fps", "50"];
            print!(
                "{:10.0}",
                scratch.run(&[&title[..], &["--range", "75..100", "--out", name]].concat())?.seconds * 1e3 / 25.0
            );
        }
        println!();
    }
    Ok(())
}

fn photos(scratch: &Scratch) -> Result<()> {
    photo(&scratch.0.join("12MP.jpg"), 4000, 3000)?;
    photo(&scratch.0.join("small.jpg"), 320, 240)?;
    for (count, original, is_checked) in
        [(10, "12MP.jpg", true), (2000, "small.jpg", true), (20_000, "12MP.jpg", false)]
    {
        let folder = count.to_string();
        fs::create_dir(scratch.0.join(&folder))?;
        (0..count).try_for_each(|index| {
            fs::hard_link(scratch.0.join(original), scratch.0.join(format!("{count}/{index}.jpg")))
        })?;
        scratch.run(&["gallery", "--open", "cat", "--out", "x.png"])?;
        for state in ["cold", "warm"] {
            let Cost { seconds, megabytes } =
                scratch.run(&["gallery", &folder, "--open", "7.jpg", "--out", "x.png"])?;
            println!("{:36}{seconds:8.2} s {megabytes:6.0} MB", format!("open 1 of {count} x {original}, {state}"));
        }
        if is_checked {
            scratch.time(&format!("check {count} x {original}"), &["check", &folder])?;
        }
    }
    Ok(())
}

/// The worst of 99 frames in a row.
fn hitches(scratch: &Scratch) -> Result<()> {
    fs::create_dir(scratch.0.join("large"))?;
    photo(&scratch.0.join("large/50MP.jpg"), 8660, 5774)?;
    let swipe = |index: u32| {
        let start = f64::from(index) * 0.3;
        let moves = (0..=10).map(move |step| {
            let share = f64::from(step) / 10.0;
            json!({"time": start + share * 0.2, "event": if step == 0 { "touch-start" } else { "touch-move" },
                   "id": index, "at": [0.9 - 0.8 * share, 0.4 + 0.5 * share]})
        });
        moves.chain([json!({"time": start + 0.2, "event": "touch-end", "id": index})])
    };
    let drag: Vec<_> = (0..11).flat_map(swipe).collect();
    let open = vec![json!({"time": 0.5, "event": "key-down", "key": "open"})];
    for (name, zoom, events) in
        [("fast drag, far", 0.2, &drag), ("fast drag, near", 0.9, &drag), ("opening 50 MP", 0.9, &open)]
    {
        fs::write(scratch.0.join("input.jsonl"), events.iter().map(|event| format!("{event}\n")).collect::<String>())?;
        let scene = format!(
            "[[scene]]\nkind = 'gallery'\nphotos = 'large'\nreplay = 'input.jsonl'\nzoom = {zoom}\nduration = 3.3"
        );
        fs::write(scratch.0.join("show.toml"), scene)?;
        scratch.frames(name, &["show.toml", "--profile", "mobile", "--frames", "99"])?;
    }
    Ok(())
}

fn library(_: &Scratch) -> Result<()> {
    for (name, scene) in [("title", Scene::title("NORTHERN")), ("gallery", Scene::gallery().set("zoom", 0.9))] {
        Renderer::new(&scene)?.frame(1.0)?;
        let start = Instant::now();
        let mut renderer = Renderer::new(&scene)?;
        renderer.frame(1.0)?;
        let first = start.elapsed();
        (61..=90).try_for_each(|frame| renderer.frame(f64::from(frame) / 60.0).map(drop))?;
        let each_ms = (start.elapsed() - first).as_secs_f64() * 1e3 / 30.0;
        println!("{name:36}{:8.2} s to the first frame, then {each_ms:.1} ms each", first.as_secs_f64());
    }
    Ok(())
}

/// How long a kiosk takes to start, and its frame rate while three OSC faders each send 60 values a second.
fn kiosk(scratch: &Scratch) -> Result<()> {
    // With a moving background, since a picture that stands still is not drawn.
    const TITLE: &str =
        "[[scene]]\nkind = 'title'\ntext = 'NORTHERN'\nhold = 600\ncrisp = false\nbackground-motion = 'breathe'\n";
    let faders = [
        ("live", TITLE, [("glow", 0.5), ("speed", 100.0), ("opacity", 0.5)]),
        ("rebuilding", TITLE, [("font-size", 100.0), ("bend", 0.1), ("tracking", 0.05)]),
        (
            "live, gallery",
            "[[scene]]\nkind = 'gallery'\nzoom = 0.9\nattract = false\n",
            [("integrity", 0.9), ("quiet", 50.0), ("neglect-floor", 0.4)],
        ),
    ];
    for (name, scene, settings) in faders {
        let kiosk = Kiosk::start(&scratch.0, scene)?;
        let [before, moving, after] = [&[][..], &settings, &[]].map(|settings| kiosk.frame_rate(settings));
        let (resting, moving) = (before?.midpoint(after?), moving?);
        println!(
            "{:36}{moving:8.1} fps, {:.0}% of {resting:.1}",
            format!("three faders, {name}"),
            100.0 * moving / resting
        );
    }
    let titles = String::from_iter((0..5000).map(|index| TITLE.replace("NORTHERN", &format!("No. {index}"))));
    let start = Instant::now();
    let _kiosk = Kiosk::start(&scratch.0, &titles)?;
    println!("{:36}{:8.2} s until its status counts a frame", "5,000 titles", start.elapsed().as_secs_f64());
    Ok(())
}

fn tune(scratch: &Scratch) -> Result<()> {
    let Cost { seconds, megabytes } =
        scratch.run(&["tune", "title", "--size", "1280x720", "--budget-ms", "6", "--out", "tuned.toml"])?;
    println!("{:36}{seconds:8.2} s {megabytes:6.0} MB", "a title at 720p");
    Ok(())
}

/// Smooth colour with some noise, which compresses about as a photo does.
fn photo(path: &Path, width: u32, height: u32) -> Result<()> {
    let pixel = |x: u32, y: u32| {
        image::Rgb([x * 240 / width, y * 240 / height, 120].map(|level| level as u8 + fastrand::u8(..12)))
    };
    Ok(image::RgbImage::from_fn(width, height, pixel).save(path)?)
}

/// A scratch folder, which also holds the program's caches.
struct Scratch(PathBuf);

impl Scratch {
    fn time(&self, name: &str, arguments: &[&str]) -> Result<()> {
        self.run(arguments)?;
        let Cost { seconds, megabytes } = self.run(arguments)?;
        println!("{name:36}{seconds:8.2} s {megabytes:6.0} MB");
        Ok(())
    }

    fn frames(&self, name: &str, arguments: &[&str]) -> Result<()> {
        let arguments = [&["bench", "--json", "report.json"], arguments].concat();
        self.run(&arguments)?;
        self.run(&arguments)?;
        let report: Value = serde_json::from_slice(&fs::read(self.0.join("report.json"))?)?;
        let ms = |percentile| report["runs"][0]["frame_ms"][percentile].as_f64().context("the report has no times");
        println!("{name:36}{:8.1} ms, worst {:.1}", ms("p50")?, ms("p99")?);
        Ok(())
    }

    fn run(&self, arguments: &[&str]) -> Result<Cost> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_emberfield"));
        support::run(command.args(arguments).env("EMBERFIELD_LOG", "error").env("XDG_CACHE_HOME", &self.0), &self.0)
    }
}
