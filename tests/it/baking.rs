//! Baked titles, against the titles that they came from.

use std::fs;
use std::io::{Read, Write};

use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use crate::support::{Picture, Run, Sandbox};

/// From `title Hi --font-size 40 --preset dots --crisp --color #F97316 --bake`, and never to be baked again.
const VERSION_1: &[u8] = include_bytes!("../fixtures/released-0.1/title.ember");
const HEADER_BYTES: usize = 20;
const LOGO: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 10">
  <circle cx="5" cy="5" r="5" fill="#F97316"/><path d="M15 0h15L22 10z" fill="#22D3EE"/></svg>"##;

fn mean_difference(a: &Picture, b: &Picture) -> f64 {
    a.0.iter().zip(b.0.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.0.len() as f64
}

/// The stream of a baked file.
fn unpacked(file: &[u8]) -> Vec<u8> {
    let mut stream = Vec::new();
    ZlibDecoder::new(&file[HEADER_BYTES..]).read_to_end(&mut stream).unwrap();
    stream
}

/// The fixture with a word of its JSON changed, and a header to match.
fn rewritten(old: &str, new: &str) -> Vec<u8> {
    let mut stream = unpacked(VERSION_1);
    let start = stream.windows(old.len()).position(|bytes| bytes == old.as_bytes()).unwrap();
    stream.splice(start..start + old.len(), new.bytes());
    packed(&stream)
}

fn packed(stream: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(stream).unwrap();
    let stream = encoder.finish().unwrap();
    [&VERSION_1[..12], &(stream.len() as u32).to_le_bytes(), &crc32fast::hash(&stream).to_le_bytes(), &stream].concat()
}

#[test]
fn a_baked_title_plays_the_same_without_its_font_or_logo() {
    let sandbox = Sandbox::new();
    sandbox.write("logo.svg", LOGO);
    sandbox.write("secret.otf", include_bytes!("../../assets/fonts/Inter-Regular.otf"));
    let title = "title --image logo.svg --then مرحبا --font secret.otf --by-letter --sampling sdf --preset embers";
    let frames = [
        "--size 1920x1080 --time 5.1",
        "--size 320x180 --time 0",
        "--size 320x180 --time 2",
        "--size 320x180 --time 5.1",
    ];
    let originals = frames.map(|frame| sandbox.render(&format!("{title} --fps 5 {frame}")));
    sandbox.emberfield(&format!("{title} --bake out/x.ember")).env("VK_ICD_FILENAMES", "none.json").succeeds();
    ["logo.svg", "secret.otf"].iter().for_each(|name| fs::remove_file(sandbox.path(name)).unwrap());
    assert_eq!(sandbox.list("out"), ["x.ember"]);
    assert!(!String::from_utf8_lossy(&unpacked(&fs::read(sandbox.path("out/x.ember")).unwrap())).contains("secret"));

    sandbox.write("out/show.toml", "[[scene]]\nkind = 'title'\nbaked = 'x.ember'");
    assert!(sandbox.render(&format!("play out/show.toml --fps 5 {}", frames[0])) == originals[0]);
    for (frame, original) in frames.iter().zip(&originals).skip(1) {
        let baked = sandbox.render(&format!("title --baked out/x.ember --fps 5 {frame}"));
        // The letters are shrunk from the stored ink, so their edges differ a little.
        let (mean, most) = (mean_difference(&baked, original), baked.difference(original));
        assert!(mean < 0.05 && most < 96, "{frame}: {mean}, {most}");
    }
}

#[test]
fn baked_letters_are_crisp_at_4k_and_fit_any_aspect() {
    let sandbox = Sandbox::new();
    sandbox.emberfield("title EMBER --preset dots --crisp --bake x.ember").succeeds();
    for size in ["3840x2160", "540x960", "1000x300"] {
        let [original, baked] = ["EMBER --preset dots --crisp", "--baked x.ember"]
            .map(|title| sandbox.render(&format!("title {title} --size {size}")));
        let [solid, baked_solid] = [&original, &baked].map(|picture| picture.count([255; 4]) as f64);
        assert!(
            baked_solid > 0.98 * solid && baked.difference(&original) < 32,
            "{size}: {}",
            baked.difference(&original)
        );
    }
}

#[test]
fn flags_adjust_a_baked_title_as_they_would_the_original() {
    let sandbox = Sandbox::new();
    let title = "EMBER --preset dots --font-size 100 --color gold --speed 300";
    sandbox.emberfield(&format!("title {title} --bake x.ember")).succeeds();
    for flags in ["--speed 50 --background black", "--preset smoke --crisp=false", "--seed 3 --particles 900"] {
        let [original, baked] = [title, "--baked x.ember"]
            .map(|title| sandbox.render(&format!("title {title} {flags} --size 320x180 --time 1.5 --fps 5")));
        assert!(baked == original, "{flags}");
    }
    sandbox.emberfield("title --baked x.ember --bake again.ember").succeeds();
    assert!(fs::read(sandbox.path("again.ember")).unwrap() == fs::read(sandbox.path("x.ember")).unwrap());
    sandbox.emberfield("title --baked x.ember --font-weight 300").fails(2, &["--font-weight", "fixed in x.ember"]);
    sandbox.emberfield("title A --bake logo.svg").fails(2, &["must end in .ember"]);
    sandbox.emberfield("title A --bake x.ember/y.ember").fails(1, &["cannot write x.ember/y.ember"]);
}

#[test]
fn a_file_of_version_1_plays_its_own_particles() {
    let sandbox = Sandbox::new();
    sandbox.write("old.ember", VERSION_1);
    let solid = sandbox.render("title --baked old.ember").count([0xF9, 0x73, 0x16, 255]);
    assert!((420..460).contains(&solid), "{solid}");
    // Sampling again would not notice the step, which only sets the size of the stored particles.
    sandbox.write("wide.ember", rewritten("\"step\":3.0", "\"step\":1.5"));
    let [own, halved] = ["old", "wide"].map(|name| {
        let picture =
            sandbox.render(&format!("title --baked {name}.ember --crisp=false --opacity 0.1 --background transparent"));
        picture.pixels().map(|pixel| f64::from(pixel[3])).sum::<f64>()
    });
    assert!((3.5..4.6).contains(&(own / halved)), "{own} and {halved}");
}

#[test]
fn a_file_that_is_not_sound_is_refused_by_name() {
    let sandbox = Sandbox::new();
    let changed = |index: usize, byte: u8| [&VERSION_1[..index], &[byte], &VERSION_1[index + 1..]].concat();
    for (file, cause) in [
        (Vec::new(), "other kind of file"),
        (LOGO.into(), "other kind of file"),
        (VERSION_1[..10].into(), "cut short"),
        (VERSION_1[..VERSION_1.len() - 1].into(), "cut short"),
        ([VERSION_1, b"\n"].concat(), "damaged"),
        (changed(900, !VERSION_1[900]), "damaged"),
        (changed(15, 0xff), "damaged"),
        (changed(8, 2), "version 2, and this release reads 1: update"),
        (rewritten("\"glow\"", "\"gleam\""), "newer release"),
        (rewritten("\"figures\"", "\"shapes\""), "damaged"),
        (rewritten("\"letters\":2", "\"letters\":1"), "damaged"),
        (rewritten("\"size\":[", "\"size\":[-"), "damaged"),
        (rewritten("\"grains\":", "\"grains\":9"), "damaged"),
        (rewritten("\"grains\":", "\"grains\":99999999"), "at most 64 texts, 100000000 particles"),
        (rewritten("\"size\":[", "\"size\":[9e9,9e9],\"was\":["), "128 million pixels"),
    ] {
        sandbox.write("x.ember", file);
        sandbox.emberfield("title --baked x.ember --out x.png").fails(1, &["baked title x.ember", cause]);
    }
    assert_eq!(sandbox.list(""), ["x.ember"]);
}

#[test]
fn damage_behind_a_sound_checksum_gives_a_picture_or_a_message() {
    let (sandbox, whole, mut random) = (Sandbox::new(), unpacked(VERSION_1), fastrand::Rng::with_seed(1));
    let lines = whole.split_inclusive(|&byte| byte == b'\n').take(2).map(<[u8]>::len).sum();
    let digits = Vec::from_iter((0..lines).filter(|&index| whole[index].is_ascii_digit()));
    let statuses = (0..40).map(|_| {
        let mut stream = whole.clone();
        stream[*random.choice(&digits).unwrap()] = *random.choice(b"0189-e").unwrap();
        stream[whole.len() - random.usize(1..2000)] = random.u8(..);
        sandbox.write("x.ember", packed(&stream));
        sandbox.emberfield("title --baked x.ember --size 64x36 --time 1.5 --out x.png").output().unwrap().status.code()
    });
    assert_eq!(std::collections::BTreeSet::from_iter(statuses), [Some(0), Some(1)].into());
}
