//! Turns text and logos into [`Ink`]: pixels that know their coverage, colour and letter.

mod artwork;
mod catalogue;
mod cmap;
mod drawing;
mod face;
mod fallback;
mod glyphs;
mod ink;
mod key;
mod key_colour;
mod language;
mod layout;
mod logo;
mod raster;
mod shaping;
mod svg;
#[cfg(test)]
mod tests;
mod tile;
mod typography;

use std::collections::BTreeSet;

pub use artwork::{Artwork, Paragraph, Traits, missing_glyphs};
pub use catalogue::BUILT_IN_REGULAR;
pub use ink::{Ink, InkPixel};
pub use key_colour::Key;
pub use raster::Raster;
pub use typography::{Align, Typography};

/// The largest font or SVG file, in mebibytes.
const MAX_FILE_MIB: u64 = 256;
/// A larger picture is shrunk: no frame could show more.
const LONGEST_SIDE: u32 = 8192;

/// Names the first few distinct characters, with their code points.
fn name_characters(characters: &[char]) -> String {
    const NAMED: usize = 5;
    let mut seen = BTreeSet::new();
    let distinct: Vec<_> = characters.iter().filter(|&character| seen.insert(character)).collect();
    let names: Vec<_> = distinct.iter().take(NAMED).map(|&&it| format!("{it:?} (U+{:04X})", u32::from(it))).collect();
    let more = if distinct.len() > NAMED { format!(" and {} more", distinct.len() - NAMED) } else { String::new() };
    names.join(", ") + &more
}
