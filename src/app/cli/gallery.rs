//! `emberfield gallery`

use super::options::PlayOptions;
use crate::scene::gallery;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::flags::Flags;
use super::output::Output;
use super::usage_hints;
use crate::core::error::UsageError;
use crate::scene::gallery::GallerySettings;
use crate::settings::Assignment;
use crate::show::{ShowSource, StageSettings};

/// Shows a folder of photos as glowing nodes on an endless particle terrain
#[derive(Args)]
#[command(after_help = "Examples:
  emberfield gallery ~/Pictures
  emberfield gallery ~/Pictures --record visit.jsonl
  emberfield gallery ~/Pictures --replay visit.jsonl --out visit.mp4

In the window: drag to travel, scroll or pinch to zoom, drag with the right button to turn, and click a node to open it.
Keys: arrows or WASD travel, + and - zoom, Q and E turn, Tab chooses, Enter opens, / finds, F fills the screen, Escape closes.")]
pub struct Gallery {
    /// A folder of photos, searched with its subfolders; the built-in ones if there is none
    #[arg(value_name = "DIR")]
    photos: Option<PathBuf>,
    /// Writes a line of JSON for each frame, with the camera and every node
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Writes the window's input to a new file, for --replay
    #[arg(long, value_name = "FILE", conflicts_with_all = ["out", "replay"])]
    record: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    stage: Flags<StageSettings>,
    #[command(flatten)]
    gallery: Flags<GallerySettings>,
}

impl Gallery {
    pub fn run(self) -> Result<()> {
        self.photos.iter().try_for_each(|folder| usage_hints::ensure_for(&["gallery"], folder))?;
        usage_hints::ensure_kind("--trace", self.trace.as_deref(), &["jsonl", "json"])?;
        if let Some(earlier) = self.record.as_ref().filter(|path| path.metadata().is_ok_and(|file| file.len() > 0)) {
            bail!(UsageError(format!(
                "--record would write over {}: remove it first, or play it with --replay",
                earlier.display()
            )));
        }
        let photos = self.photos.map(|folder| Assignment::of_path("photos", &folder));
        // A replay has no attract tour unless asked, so the visit that is recorded for it has none either.
        let unguided = self.record.as_ref().map(|_| Assignment::flag("attract", false));
        let flags: Vec<_> =
            unguided.into_iter().chain(self.stage.given).chain(self.gallery.given).chain(photos).collect();
        let options = PlayOptions { trace: self.trace, record: self.record, ..PlayOptions::default() };
        self.output.export_or_play(ShowSource::lone(&gallery::KIND, None, &flags), options)
    }
}
