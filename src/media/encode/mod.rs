//! Turns finished frames in memory into files on disk: PNG stills and sequences, and video through ffmpeg.

mod alpha;
mod cancel;
mod destination;
mod ffmpeg;
mod picture;
mod prores;
#[cfg(all(test, unix))]
mod tests;
mod video;
mod worker;

use std::ffi::OsStr;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};
use glam::UVec2;

pub use alpha::Alpha;
pub use destination::Destination;

use destination::Kind;
use ffmpeg::Ffmpeg;
pub use ffmpeg::program as ffmpeg_program;
use worker::Worker;

use crate::core::files::{Draft, Inputs};
use crate::core::math::FrameRate;

/// So many frames of a sequence are checked against the inputs before any is written, and the rest in their turn.
const FRAMES_CHECKED_AHEAD: usize = 1_000_000;

/// What to write, and where.
#[derive(Clone, Debug)]
pub struct Job {
    /// The file or files to write.
    pub destination: Destination,
    /// The width and height of each frame, in pixels.
    pub size: UVec2,
    /// The rate at which the frames are timed, as given by [`Destination::rate_for`].
    pub rate: FrameRate,
    /// The frames that will be pushed, numbered as in the whole render.
    pub frames: Range<u64>,
    /// Whether the files get an alpha channel.
    pub transparent: bool,
    /// How colour is stored beside that channel.
    pub alpha: Alpha,
    /// Once set, from any thread, every call of the [`Encoder`] fails promptly, even one that is waiting for ffmpeg.
    pub cancel: Arc<AtomicBool>,
    /// Files that must not be replaced.
    pub inputs: Arc<Inputs>,
    /// Whether only their owner may read the files.
    pub is_private: bool,
}

impl Job {
    /// One frame, with straight alpha.
    pub fn still(destination: Destination, size: UVec2, transparent: bool) -> Self {
        Self {
            destination,
            size,
            rate: FrameRate::from(1),
            frames: 0..1,
            transparent,
            alpha: Alpha::Straight,
            cancel: Arc::default(),
            inputs: Arc::default(),
            is_private: false,
        }
    }

    /// The draft of its first file.
    fn draft(&self) -> Result<Arc<Draft>> {
        let draft = Draft::new(&self.destination.file_of(self.frames.start), &self.inputs)?;
        if let Kind::Sequence { .. } = self.destination.kind {
            for file in self.frames.clone().take(FRAMES_CHECKED_AHEAD).map(|frame| self.destination.file_of(frame)) {
                self.inputs.ensure_not_among(&file).with_context(|| file.display().to_string())?;
            }
        }
        Ok(Arc::new(if self.is_private { draft.private() } else { draft }))
    }

    fn check(&self) -> Result<()> {
        let frames = &self.frames;
        ensure!(!frames.is_empty(), "there are no frames; choose a longer duration or another range");
        ensure!(
            !self.destination.is_still() || frames.end - frames.start == 1,
            "one PNG holds one frame; for a sequence, use a name such as frames/%04d.png"
        );
        Ok(())
    }
}

/// Encodes frames in the background while the caller renders the next ones.
///
/// Dropping it unfinished stops ffmpeg, removes every temporary file and leaves an earlier output as it was.
pub struct Encoder {
    job: Job,
    next_frame: u64,
    /// Take the frames in turn.
    workers: Vec<Worker>,
    ffmpeg: Option<Ffmpeg>,
    /// Last, so that it is removed after everything that writes into it has stopped.
    draft: Arc<Draft>,
}

impl Encoder {
    /// Gets ready for the first frame, or refuses a job that cannot succeed.
    pub fn start(job: Job) -> Result<Self> {
        Self::start_with(job, &ffmpeg::program())
    }

    fn start_with(job: Job, ffmpeg_program: &OsStr) -> Result<Self> {
        let failure = job.destination.failure();
        Self::open(job, ffmpeg_program).context(failure)
    }

    fn open(job: Job, ffmpeg_program: &OsStr) -> Result<Self> {
        job.check()?;
        let (draft, workers, ffmpeg) = if let Kind::Video(format) = job.destination.kind {
            format.check(&job)?;
            ffmpeg::require_codec(ffmpeg_program, format.codec(), &job.cancel)?;
            let draft = job.draft()?;
            let (ffmpeg, feeder) = format.start(&job, ffmpeg_program, draft.path())?;
            (draft, vec![feeder], Some(ffmpeg))
        } else {
            let draft = job.draft()?;
            let writers = picture::start_writers(&job, &draft)?;
            (draft, writers, None)
        };
        Ok(Self { next_frame: job.frames.start, job, workers, ffmpeg, draft })
    }

    /// Queues a copy of the next frame: sRGB-encoded, top row first, unpadded. Waits only while the queue is full.
    pub fn push(&mut self, premultiplied_rgba8: &[u8]) -> Result<()> {
        self.queue(premultiplied_rgba8).with_context(|| self.job.destination.failure())
    }

    fn queue(&mut self, pixels: &[u8]) -> Result<()> {
        let frame = self.next_frame;
        let frame_bytes = self.job.size.element_product() as usize * 4;
        ensure!(pixels.len() == frame_bytes, "frame {frame} has {} bytes, not {frame_bytes}", pixels.len());
        ensure!(frame < self.job.frames.end, "frame {frame} is past the end");
        let turn = (frame % self.workers.len() as u64) as usize;
        self.workers[turn].submit(frame, pixels, &self.job.cancel).map_err(|error| self.root_cause(error))?;
        self.next_frame += 1;
        Ok(())
    }

    /// Waits for the queued frames. Only then does a video or a still appear under its name.
    pub fn finish(mut self) -> Result<()> {
        self.complete().with_context(|| self.job.destination.failure())
    }

    fn complete(&mut self) -> Result<()> {
        cancel::check(&self.job.cancel)?;
        ensure!(self.next_frame == self.job.frames.end, "frame {} never arrived", self.next_frame);
        let cancel = &self.job.cancel;
        self.workers.iter_mut().try_for_each(|worker| worker.finish(cancel)).map_err(|error| self.root_cause(error))?;
        if let Some(ffmpeg) = &mut self.ffmpeg {
            ffmpeg.wait(&self.job.cancel)?;
        }
        match self.job.destination.kind {
            Kind::Sequence { .. } => Ok(()),
            Kind::Still => self.draft.publish(),
            Kind::Video(format) => format.finish(self.draft.path()).and_then(|()| self.draft.publish()),
        }
    }

    /// A broken pipe is only the symptom: ffmpeg's last words name the cause.
    fn root_cause(&mut self, symptom: anyhow::Error) -> anyhow::Error {
        self.ffmpeg.as_mut().and_then(|ffmpeg| ffmpeg.wait(&self.job.cancel).err()).unwrap_or(symptom)
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // PNG writers could put a file into the staging folder while it is being removed. The thread that feeds
        // ffmpeg touches no file, and is not awaited because a wrapper script's child may keep its pipe open.
        if self.ffmpeg.is_none() {
            for writer in &mut self.workers {
                let _ = writer.finish(&AtomicBool::new(false));
            }
        }
    }
}

/// Whether video can be written.
pub fn ffmpeg_is_installed() -> bool {
    std::process::Command::new(ffmpeg::program()).arg("-version").output().is_ok_and(|output| output.status.success())
}
