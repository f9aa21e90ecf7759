//! Notices when a file is saved. Polling one file is cheap, and works however an editor replaces it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub struct Watch {
    path: PathBuf,
    applied: Option<Stamp>,
    seen: Option<Stamp>,
}

type Stamp = (SystemTime, u64);

impl Watch {
    pub fn new(path: PathBuf) -> Self {
        let now = stamp(&path);
        Self { path, applied: now, seen: now }
    }

    /// True once for each save, after two polls agree, so that a file is not read half written.
    pub fn was_saved(&mut self) -> bool {
        let now = stamp(&self.path);
        let is_settled = std::mem::replace(&mut self.seen, now) == now && now.is_some();
        is_settled && std::mem::replace(&mut self.applied, now) != now
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
