//! Notices photos that come and go, by polling: network drives do not report what other machines write.
//!
//! Adding, removing or renaming a file changes its folder's time, so a poll costs one `stat` for each folder and
//! caption file, whatever the number of photos. The loader watches the few photos in use for being overwritten.

use std::time::{Duration, Instant};

use crate::core::files::Stamps;

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// A slow drive is left alone for this many times as long as the last poll took.
const PAUSE_TO_WORK: u32 = 4;
/// Some file systems never change a folder's time.
const POLLS_BETWEEN_LISTINGS: u32 = 60;
/// Times may be as coarse as two seconds, so a second change can hide behind the time of the first.
const POLLS_TO_CONFIRM: u32 = 2;

#[derive(Default)]
pub struct Follower {
    /// None until the folder has been listed, and while it cannot be.
    stamps: Option<Stamps>,
    polls_to_listing: u32,
}

impl Follower {
    /// Calls `rescan` if the folder may have changed. Returns how long to wait before the next poll.
    pub fn poll(&mut self, rescan: impl FnOnce() -> Option<Stamps>) -> Duration {
        let start = Instant::now();
        let has_changed = !self.stamps.as_ref().is_some_and(Stamps::are_current);
        self.polls_to_listing = self.polls_to_listing.saturating_sub(1);
        if has_changed || self.polls_to_listing == 0 {
            self.polls_to_listing = if has_changed { POLLS_TO_CONFIRM } else { POLLS_BETWEEN_LISTINGS };
            self.stamps = rescan();
        }
        SHORTEST_PAUSE.max(start.elapsed() * PAUSE_TO_WORK)
    }
}
