//! What the renderer tells its supervisor: a line of JSON on standard output, from the thread that draws.

use std::collections::VecDeque;
use std::fs;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::happening::Happening;
use crate::core::math::statistics::Percentiles;
use crate::engine::Playback;
use crate::media::album::Skipped;
use crate::scene::title::TitleSpec;

const BEAT_INTERVAL: Duration = Duration::from_millis(500);
const TIMED_FRAMES: usize = 600;
const MOST_SKIPPED_NAMED: usize = 100;
const MOST_TITLE_CHARACTERS: usize = 120;

/// The supervisor copies a beat's status into the status file, and need not know their type.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Heartbeat<V> {
    Beat(V),
    /// Slow work is about to start, and the silence that follows is no hang.
    Delay,
    /// The checksum of a show's text that is to blame if the renderer dies from now on.
    Suspect(Option<u32>),
    Happened(Happening),
    /// OSC has asked for the kiosk to wake or to sleep.
    Awake(bool),
    /// The picture that the supervisor asked for, as a `data:` address.
    Picture(String),
}

#[derive(Serialize)]
struct RendererStatus<'a> {
    /// From 1.
    scene: usize,
    kind: &'static str,
    /// How a title's text begins.
    text: Option<String>,
    scene_seconds: f64,
    played_seconds: f64,
    in_use: bool,
    size: [u32; 2],
    device: &'a str,
    frames: u64,
    fps: f64,
    frame_ms: Percentiles,
    budget_ms: f64,
    recoveries: u32,
    memory_bytes: Option<u64>,
    open_files: Option<usize>,
    device_memory_bytes: u64,
    vulkan_objects: u64,
    display_error: Option<&'a str>,
    no_monitor: bool,
    show_error: Option<&'a str>,
    captions_error: Option<String>,
    broken_scenes: Vec<BrokenScene<'a>>,
    skipped_count: usize,
    skipped: &'a [Skipped],
}

#[derive(Serialize)]
struct BrokenScene<'a> {
    /// From 1.
    scene: usize,
    error: &'a str,
}

pub struct HeartbeatSender {
    suspect: Option<u32>,
    frame_ms: VecDeque<f64>,
    frames: u64,
    recoveries: u32,
    /// When, and after how many frames.
    last_beat: (Instant, u64),
}

impl HeartbeatSender {
    pub fn new() -> Self {
        Self {
            frame_ms: VecDeque::with_capacity(TIMED_FRAMES),
            frames: 0,
            suspect: None,
            recoveries: 0,
            last_beat: (Instant::now(), 0),
        }
    }

    pub fn count_frame(&mut self, took: Duration, is_recovery: bool) {
        if self.frame_ms.len() == TIMED_FRAMES {
            self.frame_ms.pop_front();
        }
        self.frame_ms.push_back(took.as_micros() as f64 / 1e3);
        self.frames += 1;
        self.recoveries += u32::from(is_recovery);
    }

    /// Sends a beat if one is due.
    pub fn beat(&mut self, playback: &Playback, show_error: Option<&str>) {
        let (since, frames_before) = (self.last_beat.0.elapsed(), self.last_beat.1);
        if since < BEAT_INTERVAL {
            return;
        }
        self.last_beat = (Instant::now(), self.frames);
        let (now, tenths) = (playback.now(), |value: f64| (value * 10.0).round() / 10.0);
        let (scenes, failures) = (&playback.show().scenes, &playback.director.failures);
        let (skipped, captions_errors): (Vec<_>, Vec<_>) =
            scenes.iter().map(|scene| scene.spec.health()).map(|it| (it.skipped, it.captions_error)).unzip();
        let skipped = skipped.concat();
        let broken =
            (1..).zip(scenes).filter_map(|(scene, entry)| Some(BrokenScene { scene, error: failures.get(&entry.id)? }));
        let title = playback.director.current().spec.downcast::<TitleSpec>();
        send(Heartbeat::Beat(RendererStatus {
            scene: now.scene + 1,
            kind: playback.director.current().kind.name,
            text: title.map(|title| title.settings.text.chars().take(MOST_TITLE_CHARACTERS).collect()),
            scene_seconds: tenths(now.seconds),
            played_seconds: tenths(playback.played_seconds),
            in_use: playback.is_in_use(),
            size: playback.frame_size().into(),
            device: &playback.gpu().adapter.name,
            frames: self.frames,
            fps: tenths((self.frames - frames_before) as f64 / since.as_secs_f64()),
            frame_ms: Percentiles::of(self.frame_ms.iter().copied()),
            budget_ms: tenths(playback.show().budget_ms()),
            recoveries: self.recoveries,
            memory_bytes: resident_bytes(),
            open_files: fs::read_dir("/proc/self/fd").map(Iterator::count).ok(),
            device_memory_bytes: playback.gpu().memory_bytes(),
            vulkan_objects: playback.gpu().live_objects(),
            display_error: playback.display_fault.as_ref().map(|fault| &*fault.message),
            no_monitor: playback.display_fault.as_ref().is_some_and(|fault| fault.no_monitor),
            show_error,
            captions_error: captions_errors.into_iter().flatten().next(),
            broken_scenes: broken.take(MOST_SKIPPED_NAMED).collect(),
            skipped_count: skipped.len(),
            skipped: &skipped[..skipped.len().min(MOST_SKIPPED_NAMED)],
        }));
    }

    pub fn name_suspect(&mut self, suspect: Option<u32>) {
        if std::mem::replace(&mut self.suspect, suspect) != suspect {
            self.tell(Heartbeat::Suspect(suspect));
        }
    }

    pub fn tell(&self, news: Heartbeat<()>) {
        send(news);
    }
}

/// If nobody listens, the supervisor is gone and this process is about to stop.
fn send(heartbeat: Heartbeat<impl Serialize>) {
    serde_json::to_string(&heartbeat).map(|line| writeln!(io::stdout(), "{line}")).ok();
}

/// Known only on Linux.
fn resident_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}
