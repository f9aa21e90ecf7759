//! Notices photos that come and go, by polling: network drives send no word of what other machines write.
//!
//! Adding, removing or renaming a file changes its folder's time, so a look costs one `stat` for each folder and
//! caption file, whatever the number of photos. The loader watches the few photos in use for being overwritten.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::PhotoLibrary;
use crate::core::files::Stamps;

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// A slow drive is left alone for this many times as long as the last look took.
const PAUSE_TO_WORK: u32 = 4;
/// Some file systems never change a folder's time.
const LOOKS_BETWEEN_LISTINGS: u32 = 60;
/// Times may be as coarse as two seconds, so a second change can hide behind the time of the first.
const LOOKS_TO_CONFIRM: u32 = 2;

pub struct Follower {
    folder: PathBuf,
    /// None until the folder has been listed, and while it cannot be.
    stamps: Option<Stamps>,
    looks_to_listing: u32,
}

impl Follower {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), stamps: None, looks_to_listing: 0 }
    }

    /// Lists the folder again if it may have changed. Returns how long to wait before the next look.
    pub fn look(&mut self, library: &PhotoLibrary) -> Duration {
        let start = Instant::now();
        let has_changed = !self.stamps.as_ref().is_some_and(Stamps::are_current);
        self.looks_to_listing = self.looks_to_listing.saturating_sub(1);
        if has_changed || self.looks_to_listing == 0 {
            self.looks_to_listing = if has_changed { LOOKS_TO_CONFIRM } else { LOOKS_BETWEEN_LISTINGS };
            let mut survey = library.survey(&self.folder);
            self.stamps = survey.as_mut().ok().map(|survey| std::mem::take(&mut survey.stamps));
            library.adopt(&self.folder, survey);
        }
        SHORTEST_PAUSE.max(start.elapsed() * PAUSE_TO_WORK)
    }
}
