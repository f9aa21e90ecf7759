//! Pictures made on the spot, some by ImageMagick and ffmpeg; `samples` holds the public test photos.

mod captions;
mod rare_kinds;
mod samples;

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::Command;

use glam::UVec2;
use glam::{DVec4, uvec2};
use image::{ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use proptest::prelude::*;

use super::*;

const WHOLE: Fit = Fit::Within(u32::MAX);
/// The quarters of the test card, in reading order.
const CARD: [[u8; 3]; 4] = [[200, 40, 30], [40, 160, 60], [30, 60, 190], [230, 220, 200]];
const CAT: &[u8] = include_bytes!("../../../../assets/photos/cat.jpg");

impl Picture {
    pub(crate) fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.rgba.as_chunks().0[(y * self.size.x + x) as usize]
    }

    fn mean(&self) -> DVec4 {
        let pixels = self.rgba.as_chunks::<4>().0;
        pixels.iter().map(|pixel| DVec4::from(pixel.map(f64::from))).sum::<DVec4>() / pixels.len() as f64
    }

    /// The mean absolute difference of the colours, out of 255.
    fn distance(&self, other: &Picture) -> f64 {
        assert_eq!(self.size, other.size);
        let total: f64 = self.rgba.iter().zip(&other.rgba).map(|(a, b)| f64::from(a.abs_diff(*b))).sum();
        total / f64::from(self.size.element_product() * 3)
    }
}

pub(crate) fn encode(image: impl Into<image::DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn card() -> Vec<u8> {
    encode(RgbImage::from_fn(96, 64, |x, y| Rgb(CARD[(x / 48 + y / 32 * 2) as usize])), ImageFormat::Png)
}

/// Runs a command line in which `in` and `in.png` hold `input`, and returns the file that its last word names.
fn run(input: &[u8], command: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    ["in", "in.png"].iter().for_each(|name| fs::write(folder.path().join(name), input).unwrap());
    let words: Vec<_> = command.split(' ').collect();
    let output = Command::new(words[0]).args(&words[1..]).current_dir(&folder).output().expect(words[0]);
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    fs::read(folder.path().join(words[words.len() - 1].trim_start_matches("TIFF64:"))).unwrap()
}

#[track_caller]
fn assert_quarters(picture: &Picture, expected: [[u8; 3]; 4], tolerance: u8, what: &str) {
    for (quarter, expected) in (0..).zip(expected) {
        let UVec2 { x, y } = picture.size * (uvec2(quarter % 2, quarter / 2) * 2 + 1) / 4;
        let found = picture.pixel(x, y);
        assert!(
            found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance),
            "{what}: {found:?} for {expected:?}"
        );
    }
}

#[test]
fn every_kind_of_file_keeps_its_colours() {
    let av1 = "ffmpeg -i in -c:v libaom-av1 -still-picture 1 -cpu-used 8 -crf 4";
    let commands = [
        "convert in -quality 98 out.jpg",
        "convert in -quality 98 -interlace JPEG out.jpg",
        "convert in -quality 98 -colorspace CMYK out.jpg",
        "convert in -quality 98 out.webp",
        "convert in ( +clone -negate ) out.gif",
        "convert in -quality 95 out.heic",
        "convert in -type Palette -compress LZW out.tif",
        "convert in -type Palette -define tiff:endian=msb TIFF64:out.tif",
        "convert in -type TrueColor -depth 16 -interlace Plane out.tif",
        "convert in -type TrueColor -define tiff:tile-geometry=64x48 -compress Zip out.tif",
        "convert in -type TrueColor -depth 32 -define quantum:format=floating-point -compress Zip out.tif",
        "convert in -colorspace CMYK out.tif",
        "convert in -colorspace YCbCr -compress JPEG -quality 98 out.tif",
        "convert in -type TrueColorAlpha -channel A -evaluate set 50% -define tiff:alpha=associated out.tif",
        &format!("{av1} -vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p out.avif"),
        &format!("{av1} -pix_fmt yuv444p10le out.avif"),
    ];
    for command in commands {
        let picture = decode(&run(&card(), command), WHOLE).unwrap_or_else(|error| panic!("{command}: {error}"));
        assert_eq!(picture.size, uvec2(96, 64), "{command}");
        assert_quarters(&picture, CARD, 3, command);
    }
}

#[test]
fn a_turned_tiff_comes_upright() {
    let tiff = run(&card(), "convert in -orient RightTop out.tif");
    let photo = Encoded::borrow(&tiff).decode(Fit::Within(48)).unwrap();
    assert_eq!((photo.full_size, photo.picture.size), (uvec2(64, 96), uvec2(32, 48)));
    assert_quarters(&photo.picture, [CARD[2], CARD[0], CARD[3], CARD[1]], 0, "turned clockwise");
}

#[test]
fn coded_colour_spaces_are_converted() {
    let convert = |primaries, transfer, rgb: [u8; 3]| {
        let mut rgba = [0; 4];
        let profile = colour::coded_profile(primaries, transfer);
        colour::ToSrgb::new(colour::Channels::Rgb, profile).convert(&rgb, &mut rgba).unwrap();
        rgba
    };
    let is_near = |found: [u8; 4], expected: [u8; 3]| found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2);
    assert_eq!(convert(2, 2, [200, 100, 50]), [200, 100, 50, 255]);
    assert!(is_near(convert(12, 13, [200, 100, 50]), [215, 93, 31]), "Display P3");
    assert!(is_near(convert(1, 8, [55; 3]), [128; 3]), "linear");
    // HDR's 18% grey is 26 nits, which PQ codes as 38%.
    assert!(is_near(convert(9, 16, [97; 3]), [100; 3]), "PQ");
}

#[test]
fn shrinking_averages_light() {
    let checks = RgbImage::from_fn(64, 64, |x, y| Rgb([((x + y) % 2 * 255) as u8; 3]));
    let picture = decode(&encode(checks, ImageFormat::Png), Fit::Square(8)).unwrap();
    assert!(picture.pixel(4, 4)[0].abs_diff(188) <= 1, "{:?}", picture.pixel(4, 4));
}

#[test]
fn clear_pixels_lend_no_colour() {
    let stripes = RgbaImage::from_fn(64, 64, |x, _| Rgba([[255, 0, 0, 255], [0, 255, 0, 0]][x as usize % 2]));
    let [r, g, b, a] = decode(&encode(stripes, ImageFormat::Png), Fit::Square(8)).unwrap().pixel(4, 4);
    assert!(r == 255 && g <= 1 && b == 0 && a.abs_diff(128) <= 1, "{:?}", [r, g, b, a]);
}

#[test]
fn a_panorama_is_fitted() {
    let thirds = RgbImage::from_fn(20_000, 2000, |x, _| Rgb(CARD[x as usize * 3 / 20_000]));
    let jpeg = run(&encode(thirds, ImageFormat::Png), "ffmpeg -i in -q:v 2 out.jpg");
    let whole = decode(&jpeg, Fit::Within(2048)).unwrap();
    assert_eq!(whole.size, uvec2(2048, 205));
    assert_quarters(&whole, [CARD[0], CARD[2], CARD[0], CARD[2]], 3, "whole");
    assert_quarters(&decode(&jpeg, Fit::Square(64)).unwrap(), [CARD[1]; 4], 3, "centre");
}

#[test]
fn mipmaps_halve_down_to_one_pixel() {
    let levels = decode(&card(), Fit::Square(20)).unwrap().with_mipmaps();
    assert_eq!(levels.iter().map(|level| level.size.x).collect::<Vec<_>>(), [20, 10, 5, 2, 1]);
    assert_quarters(&levels[1], CARD, 0, "second level");
}

/// A small photo in each format, and in each kind of JPEG.
fn one_of_each() -> Vec<(&'static str, Vec<u8>)> {
    let outputs =
        ["o.jpg", "-interlace JPEG o.jpg", "o.png", "o.webp", "o.gif", "-compress LZW o.tif", "o.heic", "o.avif"];
    outputs.map(|output| (output, run(CAT, &format!("convert in -resize 96x64! {output}")))).into()
}

#[test]
fn a_file_cut_short_is_refused() {
    for (kind, bytes) in one_of_each() {
        decode(&bytes, WHOLE).unwrap();
        for percent in [1, 10, 25, 50, 75, 90, 98] {
            let error = decode(&bytes[..bytes.len() * percent / 100], WHOLE).err();
            assert!(error.is_some(), "{percent}% of {kind} is shown");
        }
    }
}

#[test]
fn half_a_jpeg_is_refused_however_it_is_padded() {
    let half = &CAT[..CAT.len() / 2];
    for padding in [vec![], vec![0; half.len()], vec![0xff, 0xd9]] {
        let error = decode(&[half, &padding].concat(), WHOLE).map(drop).unwrap_err().to_string();
        assert!(error.starts_with("this JPEG is incomplete"), "{error}");
    }
}

#[test]
fn stray_bytes_around_a_jpegs_parts_are_harmless() {
    let first_segment_end = 4 + usize::from(u16::from_be_bytes([CAT[4], CAT[5]]));
    let (start, rest) = CAT.split_at(first_segment_end);
    let (scan, end) = rest.split_at(rest.len() - 2);
    let untidy = [start, b"stray", scan, &[0; 40], end, b"a phone's motion clip"].concat();
    assert!(decode(&untidy, WHOLE).unwrap() == decode(CAT, WHOLE).unwrap());
}

#[test]
fn damage_never_stops_the_program() {
    let mut random = fastrand::Rng::with_seed(1);
    for (kind, bytes) in one_of_each() {
        for _ in 0..100 {
            let mut damaged = bytes.clone();
            damaged[random.usize(..bytes.len())] = random.u8(..);
            if let Ok(picture) = decode(&damaged, Fit::Square(4)) {
                assert_eq!(picture.rgba.len(), 4 * 4 * 4, "{kind}");
            }
        }
    }
}

#[test]
fn a_decoders_panic_is_a_refusal() {
    // The AV1 decoder panics on these reserved primaries.
    let avif = run(&card(), "ffmpeg -i in -pix_fmt yuv420p -cpu-used 8 -bsf:v av1_metadata=color_primaries=3 out.avif");
    assert!(decode(&avif, WHOLE).unwrap_err().to_string().contains("the decoder fails on it"));
}

#[test]
fn refusals_name_the_cause_and_the_fix() {
    let gif_of_side = |side: u16| {
        let mut gif = encode(RgbaImage::new(1, 1), ImageFormat::Gif);
        gif[6..10].copy_from_slice(&[side.to_le_bytes(); 2].concat());
        gif
    };
    for (bytes, message) in [
        (vec![], "the file is empty; copy it again"),
        (b"<html>".into(), "it is not a JPEG, PNG, WebP, TIFF, GIF, HEIC or AVIF picture; save it as one of these"),
        (
            gif_of_side(20_000),
            "20000×20000 is past the limit of 256 megapixels and 65535 pixels a side; save a smaller copy",
        ),
        (gif_of_side(15_000), "decoding it takes 1717 MiB, past the limit of 1024 MiB; save a smaller copy"),
    ] {
        assert_eq!(decode(&bytes, WHOLE).unwrap_err().to_string(), message);
    }

    let huge = tempfile::NamedTempFile::new().unwrap();
    fs::write(&huge, CAT).unwrap();
    huge.as_file().set_len(600 << 20).unwrap();
    let cause = "the file takes 600 MiB, past the limit of 512 MiB; save a smaller copy";
    let message = format!("{:#}", open(huge.path(), WHOLE).unwrap_err());
    assert_eq!(message, format!("cannot show {}: {cause}", huge.path().display()));
}

proptest! {
    #![proptest_config(crate::core::testing::seeded(64))]

    #[test]
    fn a_small_picture_comes_back_unchanged(width in 1..24u32, height in 1..24u32, seed: u64) {
        let mut rgba = vec![0; (width * height * 4) as usize];
        fastrand::Rng::with_seed(seed).fill(&mut rgba);
        let png = encode(RgbaImage::from_raw(width, height, rgba.clone()).unwrap(), ImageFormat::Png);
        prop_assert_eq!(decode(&png, Fit::Within(24)).unwrap(), Picture { size: uvec2(width, height), rgba });
    }

    #[test]
    fn a_flat_colour_stays_flat_at_any_size(width in 1..90u32, height in 1..90u32, side in 1..50u32, color: [u8; 4]) {
        let png = encode(RgbaImage::from_pixel(width, height, Rgba(color)), ImageFormat::Png);
        let [square, within] = [Fit::Square(side), Fit::Within(side)].map(|fit| decode(&png, fit).unwrap());
        prop_assert_eq!(square.size, UVec2::splat(side));
        prop_assert_eq!(within.size.max_element(), side.min(width.max(height)));
        for picture in [square, within] {
            prop_assert_eq!(picture.rgba, color.repeat(picture.size.element_product() as usize));
        }
    }
}

pub fn decode(bytes: &[u8], fit: Fit) -> anyhow::Result<Picture> {
    Ok(Encoded::borrow(bytes).decode(fit)?.picture)
}

fn open(path: &Path, fit: Fit) -> anyhow::Result<Picture> {
    let photo = Encoded::read(path).and_then(|mut file| file.decode(fit));
    Ok(anyhow::Context::with_context(photo, || format!("cannot show {}", path.display()))?.picture)
}

#[test]
fn a_part_is_cut_from_the_upright_photo_whichever_way_it_is_stored() {
    let stored = image::RgbImage::from_fn(128, 64, |x, y| image::Rgb([2 * x as u8, 4 * y as u8, 0]));
    for orientation in 1..=8 {
        let (mut png, exif) =
            (Vec::new(), [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[orientation], &[0; 7]].concat());
        let mut encoder = image::codecs::png::PngEncoder::new(&mut png);
        image::ImageEncoder::set_exif_metadata(&mut encoder, exif).unwrap();
        stored.write_with_encoder(encoder).unwrap();
        let part = super::Part { min: UVec2::new(8, 32), max: UVec2::new(24, 40) };
        let [whole, cut] =
            [Fit::Within(128), Fit::Part(part, 128)].map(|fit| Encoded::borrow(&png).decode(fit).unwrap().picture);
        let (corner, size) = (part.min * whole.size / 64, (part.max - part.min) * whole.size / 64);
        let rows = whole.rgba.chunks(4 * whole.size.x as usize).skip(corner.y as usize).take(size.y as usize);
        let expected =
            Vec::from_iter(rows.flat_map(|row| &row[4 * corner.x as usize..][..4 * size.x as usize]).copied());
        assert!(cut.size == size && cut.rgba == expected, "{orientation}");
    }
}
