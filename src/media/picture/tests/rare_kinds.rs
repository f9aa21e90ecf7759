//! Sound files that a decoder gets wrong or refuses when it is left to itself.

use std::path::Path;

use super::*;

fn fault(name: &str) -> Picture {
    open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/faults/photos").join(name), WHOLE).unwrap()
}

#[test]
fn each_shows_the_same_upright_card() {
    let upright = fault("tiled-planar.tif");
    assert_eq!(upright.size, uvec2(200, 136));
    for name in ["heic-422-10.hif", "samsung-pano-no-eoi.jpg", "lab.tif", "webp-exif-prefix.webp"] {
        assert!(fault(name).distance(&upright) < 3.0, "{name}: {}", fault(name).distance(&upright));
    }
    assert_eq!(fault("tiled-lzw.tif").size, uvec2(137, 77));
}

#[test]
fn tiles_planes_lab_and_full_chroma_keep_their_colours() {
    let tiles = "-define tiff:tile-geometry=80x48";
    for command in [
        format!("convert in -type TrueColor {tiles} -compress LZW out.tif"),
        format!("convert in -type TrueColor {tiles} -interlace Plane -compress Zip out.tif"),
        format!("convert in -type TrueColor {tiles} -depth 16 -define tiff:endian=msb -compress LZW TIFF64:out.tif"),
        "heif-enc -q 95 -p chroma=444 in.png -o out.heic".into(),
        "heif-enc -q 95 -p chroma=422 in.png -o out.heic".into(),
    ] {
        assert_quarters(&decode(&run(&card(), &command), WHOLE).unwrap(), CARD, 4, &command);
    }
    let [narrow, wide] = [8, 16].map(|depth| {
        decode(&run(&card(), &format!("convert in -colorspace Lab -depth {depth} out.tif")), WHOLE).unwrap()
    });
    assert!(narrow.distance(&wide) < 3.0, "{}", narrow.distance(&wide));
}

#[test]
fn a_jpeg_needs_its_pixels_but_no_end_marker() {
    for options in ["-sampling-factor 2x2", "-sampling-factor 1x1", "-interlace JPEG"] {
        let whole = run(CAT, &format!("convert in -resize 120x80! {options} out.jpg"));
        let (expected, bare) = (decode(&whole, WHOLE).unwrap(), &whole[..whole.len() - 2]);
        for trailer in [&b""[..], b"\0\0\x01\x0aImage_UTC_Data1700000000000SEFH\0\0SEFT"] {
            assert!(decode(&[bare, trailer].concat(), WHOLE).unwrap() == expected, "{options}");
        }
        for length in (0..whole.len() - 16).step_by(7) {
            assert!(decode(&whole[..length], WHOLE).is_err(), "{options}: {length} of {}", whole.len());
        }
    }
}

#[test]
fn an_avif_grid_whose_tiles_carry_the_alpha_is_transparent() {
    let half_clear =
        RgbaImage::from_fn(128, 64, |x, y| Rgba([200, 40, 30, if (x < 64) == (y < 32) { 255 } else { 0 }]));
    let mut file = run(&encode(half_clear, ImageFormat::Png), "avifenc -s 10 --grid 2x1 in.png out.avif");
    let by_grid = decode(&file, WHOLE).unwrap();
    let alphas = |picture: &Picture| [(9, 9), (99, 9), (9, 50), (99, 50)].map(|(x, y)| picture.pixel(x, y)[3]);
    assert_eq!(alphas(&by_grid), [255, 0, 0, 255]);

    // Items 1 to 3 are the colour grid and its tiles, and 4 to 6 the alpha's. The alpha grid's two references, to the
    // colour grid and to its tiles, make way for one from each alpha tile to its colour tile.
    let reference = |kind: &[u8], items: &[u8]| {
        let words = items.iter().flat_map(|&item| [0, item]);
        Vec::from_iter([0, 0, 0, 8 + 2 * items.len() as u8].into_iter().chain(kind.iter().copied()).chain(words))
    };
    let mut replace = |old: Vec<u8>, new: Vec<u8>| {
        let start = file.windows(old.len()).position(|bytes| bytes == old).unwrap();
        file[start..][..old.len()].copy_from_slice(&new);
    };
    replace(reference(b"auxl", &[4, 1, 1]), reference(b"auxl", &[5, 1, 2]));
    replace(reference(b"dimg", &[4, 2, 5, 6]), reference(b"auxl", &[6, 2, 3, 3]));
    assert_eq!(alphas(&decode(&file, WHOLE).unwrap()), [255, 0, 0, 255]);
}

#[test]
fn a_kind_that_is_not_read_is_not_called_damaged() {
    let jpeg = run(&card(), "convert in out.jpg");
    let frame_header = jpeg.windows(2).position(|pair| pair == [0xff, 0xc0]).unwrap();
    let with_byte =
        |offset: usize, byte| [&jpeg[..frame_header + offset], &[byte], &jpeg[frame_header + offset + 1..]].concat();
    for (file, reason) in [
        (with_byte(4, 12), "more than 8 bits"),
        (with_byte(1, 0xc3), "lossless"),
        (run(&card(), "convert in -compress LZMA out.tif"), "ompression"),
    ] {
        let message = decode(&file, WHOLE).unwrap_err().to_string();
        assert!(
            message.contains(reason) && message.contains("cannot be read") && !message.contains("damaged"),
            "{message}"
        );
    }
}
