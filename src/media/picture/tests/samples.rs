//! Public test photos, against what Pillow, libheif and LittleCMS make of them.

use std::fs;
use std::path::PathBuf;

use super::*;

struct Samples(PathBuf);

impl Samples {
    fn find() -> Self {
        Self(std::env::var_os("EMBERFIELD_SAMPLES").unwrap().into())
    }

    fn open(&self, name: &str, fit: Fit) -> Picture {
        open(&self.0.join(name), fit).unwrap()
    }

    #[track_caller]
    fn assert_alike(&self, name: &str, reference: &str, fit: Fit, tolerance: f64) {
        let distance = self.open(name, fit).distance(&self.open(reference, fit));
        assert!(distance <= tolerance, "{name} is {distance:.2} from {reference}");
    }

    /// What another program makes of a sample.
    fn converted(&self, name: &str, command: &str, fit: Fit) -> Picture {
        decode(&run(&fs::read(self.0.join(name)).unwrap(), command), fit).unwrap()
    }
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn each_has_its_size_and_mean_colour() {
    let samples = Samples::find();
    let table = fs::read_to_string(samples.0.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert!(rows.len() > 200);
    let mut faults = Vec::new();
    for row in rows.iter().filter(|row| !row[6].is_empty()) {
        let picture = samples.open(row[0], WHOLE);
        let expected = row[6].split(',').chain([row[7]]).flat_map(str::parse::<f64>);
        // heic-rs sites chroma as HEVC does and libheif half a pixel over, which shows in a gradient this steep.
        let tolerance = if row[0].ends_with("29x100.heif") { 3.0 } else { 1.5 };
        let is_near =
            expected.zip(picture.mean().to_array()).all(|(expected, found)| (expected - found).abs() <= tolerance);
        if !is_near || picture.size != uvec2(row[1].parse().unwrap(), row[2].parse().unwrap()) {
            faults.push(format!("{}: {} with mean {:.1}", row[0], picture.size, picture.mean()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn every_orientation_comes_upright() {
    let samples = Samples::find();
    for orientation in 0..=8 {
        let name = format!("exif-orientation/Landscape_{orientation}.jpg");
        samples.assert_alike(&name, "exif-orientation/Landscape_1.jpg", Fit::Square(64), 2.0);
    }
    samples.assert_alike("pillow/hopper_orientation_6.jpg", "pillow/hopper.png", Fit::Square(32), 3.0);
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn the_arrow_is_turned_once() {
    let samples = Samples::find();
    let (name, fit) = ("pillow-heif/arrow.heic", Fit::Within(200));
    let by_libheif = samples.converted(name, "convert in -orient TopLeft -quality 98 out.jpg", fit);
    let distance = samples.open(name, fit).distance(&by_libheif);
    assert!(distance < 1.0, "{distance}");
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn a_mirrored_avif_is_flipped_top_to_bottom() {
    let samples = Samples::find();
    let (name, fit) = ("pillow/rot0mir0.avif", Fit::Within(200));
    let distance = samples.open(name, fit).distance(&samples.converted(name, "ffmpeg -i in -vf vflip out.png", fit));
    assert!(distance < 2.0, "{distance}");
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn colour_profiles_are_applied() {
    let samples = Samples::find();
    for pizza in ["cmyk8-usswop", "rgb8-displayp3", "progressive"] {
        samples.assert_alike(&format!("prism/pizza-{pizza}.jpg"), "prism/pizza-rgb8-srgb.jpg", WHOLE, 2.0);
    }
    samples.assert_alike("pillow/pil_sample_cmyk.jpg", "pillow/pil_sample_rgb.jpg", WHOLE, 5.0);
    let srgb = samples.open("prism/pizza-rgb8-srgb.jpg", Fit::Square(64));
    for (pizza, output) in [("cmyk8-usswop", "out.tif"), ("rgb8-displayp3", "-quality 98 out.webp")] {
        let converted =
            samples.converted(&format!("prism/pizza-{pizza}.jpg"), &format!("convert in {output}"), Fit::Square(64));
        assert!(converted.distance(&srgb) < 2.0, "{output} is {} away", converted.distance(&srgb));
    }
    let wheel = samples.open("wide-gamut/rgb-to-gbr-test.jpg", Fit::Square(100));
    let [r, g, b, _] = wheel.pixel(50, 3);
    assert!(r > 240 && g < 40 && b < 40, "the word RED stands on {:?}", [r, g, b]);
    let red = samples.open("wide-gamut/P3-sRGB-red.png", WHOLE);
    let watermarked = red.rgba.as_chunks::<4>().0.iter().filter(|[r, g, _, _]| *g < 100 && *r < 250).count();
    assert_eq!(watermarked, 0);
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn the_checkerboard_shrinks_to_an_even_grey() {
    let samples = Samples::find();
    assert_quarters(&samples.open("prism/checkerboard-srgb.png", Fit::Square(8)), [[188; 3]; 4], 2, "checkerboard");
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn formats_agree_on_one_picture() {
    let samples = Samples::find();
    for ending in [".tif", "_bigtiff.tif", "_lzw.tif", "_jpg.tif", ".jpg", ".webp", ".avif"] {
        samples.assert_alike(&format!("pillow/hopper{ending}"), "pillow/hopper.png", Fit::Square(32), 3.0);
    }
    for (heif, png) in [
        ("RGBA_8__128x128", "RGBA_8__128x128"),
        ("RGB_8__29x100", "RGB_8__29x100"),
        ("RGB_10__128x128", "RGB_16__128x128"),
    ] {
        samples.assert_alike(&format!("pillow-heif/{heif}.heif"), &format!("pillow-heif/{png}.png"), WHOLE, 2.5);
    }
    for kind in ["0g01", "0g16", "2c08", "3p04", "4a16", "6a08"] {
        samples.assert_alike(&format!("pngsuite/basi{kind}.png"), &format!("pngsuite/basn{kind}.png"), WHOLE, 0.0);
    }
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn two_hundred_megapixels_are_shown() {
    let samples = Samples::find();
    let photo = Encoded::read(&samples.0.join("pillow-heif/200MP.heic")).unwrap().decode(Fit::Within(2048)).unwrap();
    assert_eq!((photo.full_size, photo.picture.size), (uvec2(12_240, 16_320), uvec2(1536, 2048)));
}
