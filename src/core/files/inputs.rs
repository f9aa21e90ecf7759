//! The files that a command reads, which none of its outputs may replace.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use file_id::{FileId, get_file_id};

/// Known by identity and not by name, so that no link or spelling hides one.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    paths: Vec<PathBuf>,
    /// Looked up only once an output turns out to exist, since an album may have 500,000 files.
    ids: OnceLock<HashSet<FileId>>,
}

impl Inputs {
    pub fn ensure_not_among(&self, output: &Path) -> Result<()> {
        let Ok(output) = get_file_id(output) else { return Ok(()) };
        let ids = self.ids.get_or_init(|| self.paths.iter().filter_map(|path| get_file_id(path).ok()).collect());
        ensure!(!ids.contains(&output), "it is among what this reads, and would be lost: write to another name");
        Ok(())
    }
}

impl<P: Into<PathBuf>> FromIterator<P> for Inputs {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), ids: OnceLock::new() }
    }
}
