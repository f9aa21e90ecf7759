//! A thread that consumes frames through a fixed number of recycled buffers.

use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};

use super::cancel;

/// The caller's end of such a thread. The thread stops at its first error.
pub struct Worker {
    frames: Option<Sender<(u64, Vec<u8>)>>,
    free_buffers: Receiver<Vec<u8>>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Worker {
    /// Calls `consume` with each frame's number and pixels, in order, holding at most `buffers` frames.
    pub fn spawn(
        buffers: usize,
        mut consume: impl FnMut(u64, &mut [[u8; 4]]) -> Result<()> + Send + 'static,
    ) -> Result<Self> {
        let (frames, queue) = mpsc::channel::<(u64, Vec<u8>)>();
        let (recycle, free_buffers) = mpsc::channel();
        (0..buffers).try_for_each(|_| recycle.send(Vec::new()))?;
        let thread = thread::Builder::new().name("encode".into()).spawn(move || {
            for (frame, mut buffer) in queue {
                consume(frame, buffer.as_chunks_mut().0)?;
                recycle.send(buffer)?;
            }
            Ok(())
        })?;
        Ok(Self { frames: Some(frames), free_buffers, thread: Some(thread) })
    }

    /// Hands over a copy of `pixels` as soon as a buffer is free.
    pub fn submit(&mut self, frame: u64, pixels: &[u8], cancel: &AtomicBool) -> Result<()> {
        if let (Some(frames), Some(mut buffer)) = (&self.frames, cancel::receive(&self.free_buffers, cancel)?) {
            pixels.clone_into(&mut buffer);
            if frames.send((frame, buffer)).is_ok() {
                return Ok(());
            }
        }
        self.finish(cancel)
    }

    /// Waits until every frame is consumed, and returns the error that stopped the thread, if one did.
    pub fn finish(&mut self, cancel: &AtomicBool) -> Result<()> {
        self.frames = None;
        while cancel::receive(&self.free_buffers, cancel)?.is_some() {}
        let thread = self.thread.take().context("an earlier frame failed")?;
        thread.join().ok().context("an encoding thread crashed")?
    }
}
