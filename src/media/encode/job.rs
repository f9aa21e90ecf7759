//! What an export writes.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};
use glam::UVec2;
use strum::{Display, EnumString, VariantNames};

use super::{Alpha, Destination, Kind};
use crate::core::files::{Draft, Inputs};
use crate::core::math::FrameRate;

/// So many frames of a sequence are checked against the inputs before any is written, and the rest in their turn.
const FRAMES_CHECKED_AHEAD: usize = 1_000_000;

/// What an MP4 or a WebM is for. Particles are noise to a video encoder, so keeping every one takes many bytes.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum VideoQuality {
    /// The smallest files. Fine dust blurs.
    Draft,
    /// For messages and the web.
    Share,
    /// For editing, and for large screens.
    Master,
}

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
    /// How much an MP4 or a WebM is compressed.
    pub quality: VideoQuality,
    /// Once set, from any thread, every call of the encoder fails promptly, even one that is waiting for ffmpeg.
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
            quality: VideoQuality::Master,
            cancel: Arc::default(),
            inputs: Arc::default(),
            is_private: false,
        }
    }

    /// The draft of its first file.
    pub(super) fn draft(&self) -> Result<Arc<Draft>> {
        let draft = Draft::new(&self.destination.file_of(self.frames.start), &self.inputs)?;
        if let Kind::Sequence { .. } = self.destination.kind {
            for file in self.frames.clone().take(FRAMES_CHECKED_AHEAD).map(|frame| self.destination.file_of(frame)) {
                self.inputs.ensure_not_among(&file).with_context(|| file.display().to_string())?;
            }
        }
        Ok(Arc::new(if self.is_private { draft.private() } else { draft }))
    }

    pub(super) fn check(&self) -> Result<()> {
        let frames = &self.frames;
        ensure!(!frames.is_empty(), "there are no frames; choose a longer duration or another range");
        ensure!(
            !self.destination.is_still() || frames.end - frames.start == 1,
            "one PNG holds one frame; for a sequence, use a name such as frames/%04d.png"
        );
        Ok(())
    }
}
