//! Tells whether a file or folder has changed, without reading it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A length and a time of change; none while the file is missing.
pub type Stamp = Option<(u64, Option<SystemTime>)>;

pub fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

#[derive(Default)]
pub struct Stamps(Vec<(PathBuf, Stamp)>);

impl Stamps {
    pub fn add(&mut self, path: &Path) {
        self.0.push((path.to_owned(), stamp(path)));
    }

    pub fn are_current(&self) -> bool {
        self.0.iter().all(|(path, then)| stamp(path) == *then)
    }
}
