//! Input past a stated limit is refused before it is given memory.

use std::fs::File;
use std::io::Write;
use std::process::Command;

use base64::Engine;
use flate2::write::GzEncoder;

use crate::support::{Run, Sandbox};

/// Far less than any of these inputs would take.
const MEMORY_CAP_BYTES: u64 = 800 << 20;
const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">"#;

/// A PNG that claims to be this large.
fn png_of_side(side: u32) -> Vec<u8> {
    let mut file = Vec::new();
    png::Encoder::new(&mut file, side, side).write_header().unwrap().write_chunk(png::chunk::IDAT, &[0; 8]).unwrap();
    file
}

fn capped(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.isolated("prlimit", &format!("--data={MEMORY_CAP_BYTES}"));
    // Each thread's stack counts, and there is one for each core.
    command.env("RAYON_NUM_THREADS", "2").env("LP_NUM_THREADS", "2");
    command.arg(env!("CARGO_BIN_EXE_emberfield")).args(arguments.split(' '));
    command
}

#[track_caller]
fn refuses(sandbox: &Sandbox, arguments: &str, status: i32, words: &str) {
    capped(sandbox, arguments).fails(status, &[words]);
}

#[test]
fn files_past_their_limits() {
    let sandbox = Sandbox::new();
    sandbox.write("photos/captions.csv", "");
    for (file, start, arguments, limit) in [
        ("x.toml", &b""[..], "play x.toml --out x.png", "limit of 1 MiB"),
        ("x.toml", b"", "title A --profile x.toml --out x.png", "limit of 1 MiB"),
        ("x.json", b"", "bench --for x.json", "limit of 64 MiB"),
        ("x.json", b"", "bench dust --baseline x.json", "limit of 64 MiB"),
        ("x.jsonl", b"", "gallery --replay x.jsonl --out x.png", "limit of 200 MiB"),
        ("x.ttf", b"", "title A --font x.ttf --out x.png", "limit of 256 MiB"),
        ("x.svg", b"", "title --image x.svg --out x.png", "limit of 256 MiB"),
        ("x.jpg", b"\xff\xd8\xff", "title --image x.jpg --out x.png", "limit of 512 MiB"),
    ] {
        sandbox.write(file, start);
        File::options().write(true).open(sandbox.path(file)).unwrap().set_len(8 << 30).unwrap();
        refuses(&sandbox, arguments, 1, limit);
    }
    refuses(&sandbox, "play /dev/zero --out x.png", 1, "limit of 1 MiB");
    File::create(sandbox.path("photos/captions.csv")).unwrap().set_len(8 << 30).unwrap();
    assert!(sandbox.emberfield("check photos").exits_with(1).out.contains("limit of 32 MiB"));
}

#[test]
fn small_files_that_unpack_past_a_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("huge.png", png_of_side(40_000));
    refuses(&sandbox, "title --image huge.png --out x.png", 1, "limit of 256 megapixels");

    let picture = base64::prelude::BASE64_STANDARD.encode(png_of_side(40_000));
    sandbox
        .write("x.svg", format!(r#"{SVG}<image width="9" height="9" href="data:image/png;base64,{picture}"/></svg>"#));
    refuses(&sandbox, "title --image x.svg --out x.png", 1, "40000×40000 is past the limit of 256 megapixels");

    let mut packed = GzEncoder::new(File::create(sandbox.path("x.svgz")).unwrap(), flate2::Compression::fast());
    (0..900).for_each(|_| packed.write_all(&[b' '; 1 << 20]).unwrap());
    packed.finish().unwrap();
    refuses(&sandbox, "title --image x.svgz --out x.png", 1, "limit of 256 MiB");
}

#[test]
fn texts_particles_and_frames_past_their_limits() {
    let sandbox = Sandbox::new();
    refuses(&sandbox, &format!("title {} --out x.png", "a".repeat(10_001)), 1, "the limit is 10000");
    refuses(&sandbox, &format!("title a{} --out x.png", " --then b".repeat(64)), 1, "at most 64 texts");
    refuses(&sandbox, "title A --size 8193x8193 --out x.png", 2, "16 to 8192");
    refuses(&sandbox, "title A --particles 100000001 --out x.png", 2, "1 to 100000000");
    refuses(&sandbox, "title A --then B --particles 60000000 --out x.png", 1, "at most 100000000 particles");
}

#[test]
fn particles_within_the_limit_but_past_the_memory_get_a_message() {
    for scene in ["title A --out x.png", "bench dust"] {
        refuses(&Sandbox::new(), &format!("{scene} --size 64x36 --particles 100000000"), 1, "need 4800 MB of memory");
    }
}

/// Noto Sans CJK's outlines are 16 MB.
#[test]
fn the_titles_of_a_long_show_share_their_font() {
    let sandbox = Sandbox::new();
    sandbox.write("show.toml", "[[scene]]\nkind = 'title'\ntext = '翅'\n".repeat(60));
    capped(&sandbox, "play show.toml --size 64x36 --out x.png").succeeds();
}
