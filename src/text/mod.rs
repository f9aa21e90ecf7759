//! Turns text and logos into [`Ink`]: pixels that know their coverage, colour and letter.

mod artwork;
mod catalogue;
mod cmap;
mod drawing;
mod fallback;
mod glyphs;
mod ink;
mod language;
mod layout;
mod logo;
#[cfg(test)]
mod tests;
mod tile;
mod typography;

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

pub use artwork::{Artwork, paragraph};
pub use ink::{Ink, InkPixel};
pub use layout::MAX_CHARACTERS;
pub use typography::{Align, Typography};

/// The largest font or SVG file, in mebibytes.
const MAX_FILE_MIB: u64 = 256;

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a file");
    ensure!(metadata.len() <= MAX_FILE_MIB << 20, "it is larger than the limit of {MAX_FILE_MIB} MiB");
    Ok(fs::read(path)?)
}
