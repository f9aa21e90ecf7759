//! What a folder holds.

use std::path::PathBuf;

use super::entry::{Entry, Skipped};
use crate::core::files::Stamps;

/// All that can be said of a folder without decoding.
#[derive(Default)]
pub struct FolderScan {
    pub photos: Vec<Entry>,
    pub skipped: Vec<Skipped>,
    pub problems: Vec<String>,
    pub notes: Vec<String>,
    /// The caption files, and why any of them cannot be read.
    pub tables: Vec<PathBuf>,
    pub table_errors: Vec<String>,
    /// Its subfolders and caption files, as they were before they were read.
    pub stamps: Stamps,
}
