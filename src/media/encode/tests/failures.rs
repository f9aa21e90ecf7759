//! Refusals, and encoders that are slow, stuck, noisy or broken.

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::thread;

use anyhow::Result;
use glam::UVec2;
use tempfile::TempDir;

use super::*;

/// Larger than any pipe, so that a frame stays in the queue until the encoder reads it.
const LARGE: UVec2 = UVec2::new(1024, 512);
const EARLIER: &str = "an earlier export";

/// An export over an earlier file, through a shell script that stands in for ffmpeg.
struct Fixture {
    scripts: TempDir,
    outputs: TempDir,
    path: PathBuf,
    job: Job,
}

impl Fixture {
    fn new(name: &str, frames: u64) -> Self {
        let outputs = tempdir().unwrap();
        let path = outputs.path().join(name);
        fs::write(&path, EARLIER).unwrap();
        Self { scripts: tempdir().unwrap(), job: Job { size: LARGE, ..opaque_job(&path, frames) }, outputs, path }
    }

    /// `script` runs in its own folder, with the file to write in `$out`.
    fn start(&self, script: &str) -> Result<Encoder> {
        let (source, program) = (self.scripts.path().join("source"), self.scripts.path().join("ffmpeg"));
        let prelude = r#"#!/bin/sh
            cd "$(dirname "$0")"
            for last; do out=${last#file:}; done
            [ "$out" = -encoders ] && { cat encoders; exit 0; }"#;
        fs::write(&source, format!("{prelude}\n{script}"))?;
        // A program that this process wrote could still be open in another test's fork, and then would not start.
        stdout_of(Command::new("install").args([&source, &program]));
        Encoder::start_with(self.job.clone(), program.as_os_str())
    }

    fn run(&self, script: &str) -> Result<()> {
        let mut encoder = self.start(script)?;
        let frame = flat(self.job.size, CYAN);
        self.job.frames.clone().try_for_each(|_| encoder.push(frame.as_flattened()))?;
        encoder.finish()
    }

    /// Waits until the script has left its process id in the file `pid`.
    fn pid(&self) -> String {
        loop {
            match fs::read_to_string(self.scripts.path().join("pid")) {
                Ok(pid) if pid.ends_with('\n') => return pid.trim().into(),
                _ => thread::sleep(cancel::POLL_INTERVAL),
            }
        }
    }

    fn assert_failed<T>(&self, outcome: Result<T>, cause: &str) {
        let message = format!("{:#}", outcome.err().expect("it should fail"));
        assert!(message.contains(cause) && message.contains(self.path.to_str().unwrap()), "{message}");
        assert!(message.len() < 2000, "the message has {} bytes", message.len());
        self.assert_untouched();
    }

    fn assert_untouched(&self) {
        assert_eq!(names_in(self.outputs.path()).len(), 1);
        assert_eq!(fs::read_to_string(&self.path).unwrap(), EARLIER);
    }
}

fn signal(name: &str, pid: &str) -> bool {
    Command::new("sh").args(["-c", r#"kill -s "$0" "$1""#, name, pid]).output().unwrap().status.success()
}

#[test]
fn hopeless_jobs_are_refused_at_the_start() {
    let refuse = |name, change: fn(&mut Job), cause| {
        let mut fixture = Fixture::new(name, 1);
        change(&mut fixture.job);
        fixture.assert_failed(Encoder::start(fixture.job.clone()), cause);
    };
    refuse("x.mp4", |job| job.size = UVec2::new(1067, 600), "use 1068x600");
    refuse("x.mp4", |job| job.transparent = true, "use .mov, .webm or .png");

    refuse("x.png", |job| job.frames = 0..2, "frames/%04d.png");
    refuse("x.gif", |job| job.frames = 3..3, "no frames");
}

#[test]
fn unwritable_outputs_are_refused_at_the_start() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("folder.mp4")).unwrap();
    let locked = fs::File::create(folder.path().join("locked.png")).unwrap();
    locked.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o444)).unwrap();
    for (name, cause) in [
        ("folder.mp4", "a folder or device has that name"),
        ("locked.png", "read-only"),
        ("locked.png/%d.png", "cannot create the folder"),
        (&("n".repeat(300) + ".png"), "too long"),
    ] {
        let error = Encoder::start(opaque_job(&folder.path().join(name), 1)).err().unwrap();
        assert!(format!("{error:#}").contains(cause), "{error:#}");
    }
    assert_eq!(names_in(folder.path()), ["folder.mp4", "locked.png"]);
}

#[test]
fn a_missing_ffmpeg_or_codec_is_refused_with_the_fix() {
    let fixture = Fixture::new("x.mp4", 1);
    let absent = fixture.scripts.path().join("absent");
    fixture.assert_failed(Encoder::start_with(fixture.job.clone(), absent.as_os_str()), "install ffmpeg");

    fs::write(fixture.scripts.path().join("encoders"), "Encoders:\n V....D libx264rgb  libx264 RGB\n").unwrap();
    fixture.assert_failed(fixture.start(""), "without the libx264 encoder");
}

#[test]
fn an_encoder_may_print_a_megabyte_first() {
    let fixture = Fixture::new("x.mp4", 5);
    fixture.run(r#"head -c 1000000 /dev/zero | tee /dev/stderr; exec ffmpeg "$@""#).unwrap();
    assert_eq!(probe(&fixture.path, "nb_read_frames"), "5");
}

#[test]
fn a_broken_encoder_is_reported_and_the_earlier_file_kept() {
    for (script, cause) in [
        (r#"head -c 5000000 >"$out"; yes | head -c 1000000; echo out of luck >&2; exit 3"#, "out of luck"),
        (r#"head -c 5000000 >"$out"; kill -9 $$"#, "SIGKILL"),
        (r#"head -c 5000000 >"$out""#, "stopped reading at frame 2"),
        (r#"cat >"$out"; exit 1"#, "exit status: 1"),
        ("cat >/dev/null", "wrote nothing"),
    ] {
        let fixture = Fixture::new("x.mov", 8);
        fixture.assert_failed(fixture.run(script), cause);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported_and_the_earlier_file_kept() {
    for name in ["x.mp4", "x.mov", "x.webm", "x.gif", "x.png"] {
        let fixture = Fixture::new(name, 1);
        let mut encoder = fixture.start(r#"until [ -L "$out" ]; do sleep 0.01; done; exec ffmpeg "$@""#).unwrap();
        let draft = encoder.draft.path().to_owned();
        fs::remove_file(&draft).unwrap();
        std::os::unix::fs::symlink("/dev/full", draft).unwrap();
        encoder.push(flat(LARGE, CYAN).as_flattened()).unwrap();
        fixture.assert_failed(encoder.finish(), "No space left on device");
    }
}

#[test]
fn cancelling_ends_a_wait_for_a_stuck_encoder_and_kills_it() {
    // The waits are in `push`, in `finish` for the queue, and in `finish` for the exit.
    for (frames, before_sticking) in [(8, ":"), (1, ":"), (1, "cat >/dev/null")] {
        let fixture = Fixture::new("x.mp4", frames);
        let script = format!(r#"{before_sticking}; trap "" INT TERM; echo $$ >pid; exec sleep 600"#);
        thread::scope(|scope| {
            let export = scope.spawn(|| fixture.run(&script));
            let pid = fixture.pid();
            thread::sleep(10 * cancel::POLL_INTERVAL);
            fixture.job.cancel.store(true, Ordering::Relaxed);
            fixture.assert_failed(export.join().unwrap(), "interrupted");
            assert!(!signal("0", &pid), "the encoder is still running");
        });
    }
}

#[test]
fn a_clip_cut_short_by_an_interrupted_ffmpeg_is_not_published() {
    let fixture = Fixture::new("x.mp4", 8);
    let mut encoder = fixture.start(r#"echo $$ >pid; exec ffmpeg "$@""#).unwrap();
    for _ in 0..8 {
        encoder.push(flat(LARGE, CYAN).as_flattened()).unwrap();
    }
    assert!(signal("INT", &fixture.pid()));
    fixture.assert_failed(encoder.finish(), "ffmpeg failed");
}

#[test]
fn nothing_appears_unless_every_frame_is_pushed_and_finished() {
    for name in ["x.png", "x.webm"] {
        let fixture = Fixture::new(name, 1);
        let start = || Encoder::start(fixture.job.clone()).unwrap();
        fixture.assert_failed(start().finish(), "frame 0 never arrived");
        let short_frame = start().push(&[0; 4]);
        fixture.assert_failed(short_frame, "has 4 bytes");

        start().push(flat(LARGE, CYAN).as_flattened()).unwrap();
        fixture.assert_untouched();
    }
}

#[test]
fn an_abandoned_sequence_leaves_only_whole_frames() {
    let folder = tempdir().unwrap();
    let mut encoder = Encoder::start(Job { size: LARGE, ..transparent_job(&folder.path().join("%d.png"), 9) }).unwrap();
    for seed in 0..2 {
        encoder.push(grain(LARGE, seed).as_flattened()).unwrap();
    }
    drop(encoder);
    assert_eq!(names_in(folder.path()), ["0.png", "1.png"]);
    assert_eq!(image::open(folder.path().join("1.png")).unwrap().width(), LARGE.x);
}

#[test]
fn pushing_runs_ahead_of_a_slow_encoder_but_only_by_the_queue() {
    let (frames, queued) = (8, video::QUEUED_FRAMES);
    let fixture = Fixture::new("x.mov", frames as u64);
    let frame = flat(LARGE, CYAN);
    let events_path = fixture.scripts.path().join("events");
    let mut events = fs::File::options().create(true).append(true).open(&events_path).unwrap();
    // It dawdles over each frame until the queue is full, or for a while if that never happens.
    let script = format!(
        r#"for frame in $(seq 0 {last}); do
            ahead=$((frame + {queued} - 1 < {last} ? frame + {queued} - 1 : {last}))
            for try in $(seq 500); do sleep 0.02; grep -q "pushed $ahead" events && break; done
            echo "encoding $frame" >>events
            head -c {bytes} >"$out"
        done"#,
        last = frames - 1,
        bytes = frame.as_flattened().len(),
    );
    let mut encoder = fixture.start(&script).unwrap();
    for number in 0..frames {
        encoder.push(frame.as_flattened()).unwrap();
        events.write_all(format!("pushed {number}\n").as_bytes()).unwrap();
    }
    encoder.finish().unwrap();

    let events = fs::read_to_string(events_path).unwrap();
    let when = |event: &str, number: usize| events.find(&format!("{event} {number}")).unwrap();
    for number in 0..frames - queued {
        assert!(when("pushed", number + queued - 1) < when("encoding", number), "no overlap:\n{events}");
        assert!(when("encoding", number) < when("pushed", number + queued), "no bound:\n{events}");
    }
}
