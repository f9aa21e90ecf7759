//! A folder of photos: listing it, captioning it, following it, loading from it in the background, and checking it.

mod cache;
mod captioner;
mod captions;
mod catalogue;
mod check;
mod columns;
mod date;
mod entry;
mod facts;
mod follower;
mod library;
mod listing;
mod loader;
mod names;
mod photos;
mod quarantine;
mod rows;
mod scan;
mod sidecars;
#[cfg(test)]
pub mod tests;
mod words;

pub use captioner::CaptionSource;
use captioner::Captioner;
pub use catalogue::{Catalogue, Listed, Query};
pub use check::{Report, check};
pub use entry::Skipped;
use entry::{Entry, PhotoSource};
pub use library::{PhotoLibrary, Recovery};
pub use loader::{LoadRequest, Loaded, Loader};
use names::Names;
pub use photos::Album;
pub use quarantine::{check_decoders, quarantine_in};
use scan::FolderScan;

pub use crate::media::picture::Caption;
