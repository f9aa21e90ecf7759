//! Notices when a file is saved. Polling one file is cheap, and works however an editor replaces it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Stamp, stamp};

/// Long enough for an editor to finish writing.
const POLL_INTERVAL: Duration = Duration::from_millis(150);

pub struct Watch {
    pub path: PathBuf,
    applied: Stamp,
    seen: Stamp,
    polled: Instant,
}

impl Watch {
    pub fn new(path: PathBuf) -> Self {
        let current = stamp(&path);
        Self { path, applied: current, seen: current, polled: Instant::now() }
    }

    /// True once for each save, after two polls agree, so that a file is not read half written.
    pub fn was_saved(&mut self) -> bool {
        if self.polled.elapsed() < POLL_INTERVAL {
            return false;
        }
        self.polled = Instant::now();
        let current = stamp(&self.path);
        let is_settled = std::mem::replace(&mut self.seen, current) == current && current.is_some();
        is_settled && std::mem::replace(&mut self.applied, current) != current
    }
}
