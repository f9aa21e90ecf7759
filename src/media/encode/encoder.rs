//! Takes frames in order, and shares them among the threads that write.

use std::ffi::OsStr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};

use super::{Ffmpeg, Job, Kind, Worker, cancel, ffmpeg, picture};
use crate::core::files::Draft;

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
    pub(super) draft: Arc<Draft>,
}

impl Encoder {
    /// Gets ready for the first frame, or refuses a job that cannot succeed.
    pub fn start(job: Job) -> Result<Self> {
        Self::start_with(job, &ffmpeg::program())
    }

    pub(super) fn start_with(job: Job, ffmpeg_program: &OsStr) -> Result<Self> {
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

    /// A broken pipe is only the symptom: ffmpeg's last message names the cause.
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
