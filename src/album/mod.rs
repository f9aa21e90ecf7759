//! A folder of photos: listing it, captioning it, following it, loading from it in the background, and checking it.

mod cache;
mod captions;
mod check;
mod follower;
mod library;
mod listing;
mod loader;
mod names;
mod quarantine;
mod rows;
#[cfg(test)]
pub mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::files::Stamps;
pub use crate::picture::Caption;
use crate::picture::Encoded;
use captions::Captions;
pub use check::{Report, Skipped, check};
pub use library::{Library, MissingFolder};
use listing::Listing;
pub use loader::{Loaded, Loader, Want};
use names::Names;
pub use quarantine::{decoder_verdict, quarantine_in};

/// The photos of a folder at one moment. Cheap to clone.
///
/// They are numbered from 0 in the order of their names. In later albums of that folder each keeps its number, and
/// no number is given twice.
#[derive(Clone, Default)]
pub struct Album {
    /// In the order of their numbers.
    photos: Arc<[Entry]>,
    next_number: usize,
}

struct Entry {
    number: usize,
    /// The path inside the album, with `/`.
    name: String,
    source: Source,
    /// Its row in `captions.csv`.
    caption: Option<Caption>,
}

enum Source {
    File(PathBuf),
    BuiltIn(&'static [u8]),
}

/// All that can be said of a folder without decoding.
#[derive(Default)]
struct Survey {
    photos: Vec<Entry>,
    skipped: Vec<Skipped>,
    problems: Vec<String>,
    /// Its subfolders and caption files, as they were before they were read.
    stamps: Stamps,
}

impl Survey {
    fn of(folder: &Path) -> Result<Self> {
        let Listing { mut photos, caption_files, skipped, stamps } = Listing::of(folder)?;
        let mut captions = Captions::default();
        if !caption_files.is_empty() {
            let names = Names::new(&photos);
            caption_files.iter().for_each(|(name, path)| captions.add_file(name, path, &names));
        }
        let problems = captions.attach_to(&mut photos);
        Ok(Self { photos, skipped, problems, stamps })
    }
}

impl Album {
    /// The built-in photos.
    fn demo() -> Self {
        macro_rules! built_in {
            ($($name:literal),*) => {
                vec![$(Entry::new($name, Source::BuiltIn(include_bytes!(concat!("../../assets/photos/", $name))))),*]
            };
        }
        let mut photos = built_in!("cat.jpg", "coffee.jpg", "dandelion.jpg", "deep-field.jpg", "rocket.jpg");
        let mut captions = Captions::default();
        captions.add(captions::FILE_NAME, include_bytes!("../../assets/photos/captions.csv"), &Names::new(&photos));
        captions.attach_to(&mut photos);
        Self::default().succeeded_by(photos)
    }

    /// How many photos there are.
    pub fn len(&self) -> usize {
        self.photos.len()
    }

    /// The photos' numbers, in rising order.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        self.photos.iter().map(|entry| entry.number)
    }

    /// A photo's path inside the folder, with `/`; none if it has been removed.
    pub fn name(&self, photo: usize) -> Option<&str> {
        self.entry(photo).map(|entry| entry.name.as_str())
    }

    /// The photo that a name means. Case, subfolder and extension may be left out while only one photo fits.
    pub fn find(&self, name: &str) -> Result<usize> {
        Names::new(&self.photos).find(name).map(|index| self.photos[index].number)
    }

    fn entry(&self, photo: usize) -> Option<&Entry> {
        self.photos.binary_search_by_key(&photo, |entry| entry.number).ok().map(|index| &self.photos[index])
    }

    fn succeeded_by(&self, mut photos: Vec<Entry>) -> Self {
        let known: HashMap<_, _> = self.photos.iter().map(|entry| (entry.name.as_str(), entry.number)).collect();
        let mut next_number = self.next_number;
        for entry in &mut photos {
            entry.number = known.get(entry.name.as_str()).copied().unwrap_or(next_number);
            next_number = next_number.max(entry.number + 1);
        }
        photos.sort_by_key(|entry| entry.number);
        Self { photos: photos.into(), next_number }
    }
}

impl Entry {
    fn new(name: &str, source: Source) -> Self {
        Self { number: 0, name: name.into(), source, caption: None }
    }

    fn path(&self) -> Option<&Path> {
        match &self.source {
            Source::File(path) => Some(path),
            Source::BuiltIn(_) => None,
        }
    }

    fn read(&self) -> Result<Encoded<'static>> {
        match &self.source {
            Source::File(path) => Encoded::read(path),
            Source::BuiltIn(bytes) => Ok(Encoded::borrow(bytes)),
        }
    }

    /// Its row in `captions.csv`, or else its own description.
    fn caption_or(&self, own: Caption) -> Caption {
        self.caption.clone().unwrap_or(own)
    }
}

fn hash(value: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
