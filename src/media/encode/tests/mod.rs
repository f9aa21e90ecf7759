//! Exports are judged from outside: ffmpeg and ffprobe read them back.

mod failures;
mod formats;

use std::fs;
use std::path::Path;
use std::process::Command;

use glam::UVec2;
use tempfile::tempdir;

use super::*;

type Frame = Vec<[u8; 4]>;

const SIZE: UVec2 = UVec2::new(96, 64);
const CYAN: [u8; 3] = [0x22, 0xD3, 0xEE];
const ORANGE: [u8; 3] = [0xF9, 0x73, 0x16];

fn opaque_job(path: &Path, frames: u64) -> Job {
    Job { rate: 25.into(), frames: 0..frames, ..Job::still(Destination::new(path).unwrap(), SIZE, false) }
}

fn transparent_job(path: &Path, frames: u64) -> Job {
    Job { transparent: true, ..opaque_job(path, frames) }
}

fn premultiplied(color: [u8; 3], alpha: u8) -> [u8; 4] {
    let [r, g, b] = color.map(|channel| (f32::from(channel) * f32::from(alpha) / 255.0).round() as u8);
    [r, g, b, alpha]
}

fn flat(size: UVec2, color: [u8; 3]) -> Frame {
    vec![premultiplied(color, 255); size.element_product() as usize]
}

/// Specks of one pixel, in random colours and opacities, on half of all pixels: the hardest case for a codec.
fn grain(size: UVec2, seed: u64) -> Frame {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut speck = || premultiplied([(); 3].map(|()| random.u8(..)), random.u8(..) * u8::from(random.bool()));
    (0..size.element_product()).map(|_| speck()).collect()
}

fn export(job: Job, frames: &[Frame]) {
    let mut encoder = Encoder::start(job).unwrap();
    for frame in frames {
        encoder.push(frame.as_flattened()).unwrap();
    }
    encoder.finish().unwrap();
}

fn stdout_of(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// The values of the comma-separated stream `entries`, in ffprobe's order.
fn probe(path: &Path, entries: &str) -> String {
    let options = format!("-v error -count_frames -of default=nw=1:nk=1 -show_entries stream={entries}");
    let values = stdout_of(Command::new("ffprobe").args(options.split(' ')).arg(path));
    String::from_utf8(values).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn decode(path: &Path, size: UVec2) -> Vec<Frame> {
    let mut ffmpeg = Command::new("ffmpeg");
    if path.extension().unwrap() == "webm" {
        // ffmpeg's own VP9 decoder ignores alpha.
        ffmpeg.args(["-c:v", "libvpx-vp9"]);
    }
    let options = "-fps_mode passthrough -sws_flags bilinear+accurate_rnd+full_chroma_int -pix_fmt rgba -f rawvideo -";
    let bytes = stdout_of(ffmpeg.arg("-i").arg(path).args(options.split(' ')));
    bytes.as_chunks().0.chunks(size.element_product() as usize).map(<[_]>::to_vec).collect()
}

/// Everything in `folder`, hidden or not, sorted.
fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
