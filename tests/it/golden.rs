//! The look itself: small frames, held against those in `tests/golden`. `scripts/golden` rewrites them on purpose.
//! Each is drawn with the code that a software driver gets, and with the code that a phone gets.

use std::path::{Path, PathBuf};

use image::{Rgb, RgbImage};

use crate::support::{Run, Sandbox};

const FRAME: &str = "--size 480x270 --fps 30";
/// Out of 255. Drivers round and filter differently, so a few pixels differ by several steps, and most by none.
const MOST_MEAN_DIFFERENCE: f64 = 0.2;
const OUTLIER_DIFFERENCE: u8 = 8;
const MOST_OUTLIERS: usize = 10;

const TITLES: [(&str, &str); 9] = [
    ("drift", "title EMBER --time 1.8"),
    ("dots", "title EMBER --preset dots --time 1.8"),
    ("burst", "title EMBER --preset burst --time 1.3"),
    ("smoke", "title EMBER --preset smoke --time 1.8"),
    ("embers", "title 粒子消散 --preset embers --time 1.8"),
    ("sand", "title EMBER --preset sand --time 1.8"),
    ("neon", "title EMBER --preset neon --time 1.6"),
    ("morph", "title EMBER --then ASH --color gold,tomato --time 2"),
    ("logo", "title --image css-vars.svg --time 1.6"),
];
const GALLERIES: [(&str, &str); 6] = [
    ("gallery-far", "gallery --zoom 0.2"),
    ("gallery-near", "gallery --zoom 0.9"),
    ("gallery-hovered", "gallery --zoom 0.9 --replay hover.jsonl --time 1"),
    ("gallery-forming", "gallery --zoom 0.9 --replay open.jsonl --time 0.55 --palette cyan"),
    ("gallery-paper", "gallery --zoom 0.9 --palette paper --arrange tag --reveal near"),
    ("gallery-open", "gallery --open cat.jpg"),
];

#[test]
fn titles_look_as_they_did() {
    check(&TITLES);
}

#[test]
fn the_gallery_looks_as_it_did() {
    check(&GALLERIES);
}

fn check(scenes: &[(&str, &str)]) {
    let sandbox = Sandbox::new().with_fixture("faults/logos/css-vars.svg");
    sandbox.write("hover.jsonl", r#"{"time": 0, "event": "pointer-move", "at": [0.43, 0.78]}"#);
    sandbox.write("open.jsonl", r#"{"time": 0, "event": "key-down", "key": "open"}"#);
    let mut faults = Vec::new();
    for (scene, arguments) in scenes {
        for (path, acts_as_tiler) in [("compute", false), ("raster", false), ("compute", true), ("raster", true)] {
            let name = format!("{scene}-{path}.png");
            // On a tiler, raster is what `auto` gives.
            let choice = if acts_as_tiler && path == "raster" { "auto" } else { path };
            let mut command =
                sandbox.emberfield(&format!("{arguments} {FRAME} --path {choice} --validate --out still.png"));
            command.envs(acts_as_tiler.then_some(("EMBERFIELD_ACT_AS_TILER", "1"))).succeeds();
            let drawn = image::DynamicImage::from(sandbox.picture("still.png").0).into_rgb8();
            let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(&name);
            if std::env::var_os("EMBERFIELD_REWRITE_GOLDEN").is_some() && !acts_as_tiler {
                drawn.save(&file).unwrap();
            }
            faults.extend(fault(&name, &image::open(file).unwrap().into_rgb8(), &drawn));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn fault(name: &str, golden: &RgbImage, drawn: &RgbImage) -> Option<String> {
    let difference = |x, y| [0, 1, 2].map(|channel| golden[(x, y)][channel].abs_diff(drawn[(x, y)][channel]));
    let differences = RgbImage::from_fn(golden.width(), golden.height(), |x, y| Rgb(difference(x, y)));
    let mean = differences.iter().map(|&step| f64::from(step)).sum::<f64>() / differences.len() as f64;
    let outliers = differences.pixels().filter(|pixel| pixel.0.iter().any(|&step| step > OUTLIER_DIFFERENCE)).count();
    println!("{name}: mean {mean:.3}, {outliers} outliers");
    (mean > MOST_MEAN_DIFFERENCE || outliers > MOST_OUTLIERS).then(|| {
        let sheet = side_by_side(name, [golden, drawn], &differences);
        format!("{name} differs by {mean:.2} on average, and by more than {OUTLIER_DIFFERENCE} in {outliers} pixels: see {}", sheet.display())
    })
}

/// Writes the golden frame, the drawn one, and their difference eight times as bright.
fn side_by_side(name: &str, frames: [&RgbImage; 2], differences: &RgbImage) -> PathBuf {
    let (width, height) = differences.dimensions();
    let sheet = RgbImage::from_fn(3 * width, height, |x, y| match frames.get((x / width) as usize) {
        Some(frame) => frame[(x % width, y)],
        None => Rgb(differences[(x % width, y)].0.map(|step| step.saturating_mul(8))),
    });
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("golden-{name}"));
    sheet.save(&file).unwrap();
    file
}
