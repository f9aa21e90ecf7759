//! Holds an export against its rendering alone plus its encoding alone, and its memory against its length.
//!
//! `cargo bench --bench export`, on Linux. A script stands in for ffmpeg to take the two stages apart.

mod support;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use support::{Cost, run};

const TITLE: &str = "title EMBER --size 1280x720 --fps 30";
const OUTPUTS: [&str; 3] = ["x.mp4", "x.mov --background transparent", "x.webm --background transparent"];
/// The most that an export may take, over the sum of its stages.
const MOST_TIME: f64 = 1.2;
/// The most memory that a film four times as long may take, over the short one's.
const MOST_GROWTH: f64 = 1.1;

/// Saves its arguments, sends the frames to `$FRAMES`, and writes a byte where the video should be.
const STAND_IN: &str = r#"#!/bin/sh
case "$*" in *-encoders) exit ;; esac
printf '%s\n' "$@" >arguments
cat >"$FRAMES"
for output; do :; done
echo >"${output#file:}"
"#;

fn main() -> Result<()> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let folder = folder.path();
    fs::write(folder.join("stand-in"), STAND_IN)?;
    run(Command::new("chmod").args(["+x", "stand-in"]), folder)?;
    let export = |output: &str, frames_to: Option<&str>| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_emberfield"));
        command.args(format!("{TITLE} --out {output}").split(' ')).env("EMBERFIELD_LOG", "warn");
        if let Some(file) = frames_to {
            command.env("EMBERFIELD_FFMPEG", folder.join("stand-in")).env("FRAMES", file);
        }
        run(&mut command, folder)
    };

    println!("emberfield {TITLE}\nfile    rendering  encoding   export  over the sum");
    let mut slowest = 0.0;
    for output in OUTPUTS {
        // Also warms the driver's caches.
        export(output, Some("frames"))?;
        let encoding = quickest(|| encode_alone(folder))?;
        let rendering = quickest(|| export(output, Some("/dev/null")))?;
        let whole = quickest(|| export(output, None))?;
        let (name, ratio) = (output.split(' ').next().unwrap_or(output), whole / (rendering + encoding));
        println!("{name:<6} {rendering:>8.2} s {encoding:>7.2} s {whole:>6.2} s {ratio:>13.2}");
        slowest = ratio.max(slowest);
    }
    let (short, long) = (export("x.mp4", None)?.megabytes, export("x.mp4 --duration 16", None)?.megabytes);
    println!("peak memory: {short:.0} MB for 4 seconds of film, {long:.0} MB for 16");
    ensure!(slowest <= MOST_TIME, "an export took {slowest:.2} times the sum of its stages");
    ensure!(long <= MOST_GROWTH * short, "memory grows with the length");
    Ok(())
}

/// In seconds, of three runs: other work on the machine can only add to a time.
fn quickest(run: impl Fn() -> Result<Cost>) -> Result<f64> {
    (0..3).try_fold(f64::INFINITY, |least, _| Ok(least.min(run()?.seconds)))
}

/// Runs ffmpeg on the frames and with the arguments that the stand-in saved.
fn encode_alone(folder: &Path) -> Result<Cost> {
    let arguments = fs::read_to_string(folder.join("arguments"))?;
    let options = arguments.lines().filter(|argument| !argument.starts_with("file:"));
    run(Command::new("ffmpeg").args(options).arg("alone").stdin(File::open(folder.join("frames"))?), folder)
}
