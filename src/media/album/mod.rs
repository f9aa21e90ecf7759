//! A folder of photos: listing it, captioning it, following it, loading from it in the background, and checking it.

mod cache;
mod captioner;
mod captions;
mod check;
mod follower;
mod library;
mod listing;
mod loader;
mod names;
mod quarantine;
mod rows;
mod sidecars;
#[cfg(test)]
pub mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::core::files::Stamps;
pub use crate::media::picture::Caption;
use crate::media::picture::Encoded;
pub use captioner::CaptionSource;
use captioner::Captioner;
use captions::Captions;
pub use check::{Report, Skipped, check};
pub use library::{PhotoLibrary, Recovery};
use listing::Listing;
pub use loader::{LoadRequest, Loaded, Loader};
use names::Names;
pub use quarantine::{check_decoders, quarantine_in};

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
    /// None where its own text is shown.
    caption: Option<Caption>,
    sidecars: Vec<PathBuf>,
}

enum Source {
    File(PathBuf),
    BuiltIn(&'static [u8]),
}

/// All that can be said of a folder without decoding.
#[derive(Default)]
struct FolderScan {
    photos: Vec<Entry>,
    skipped: Vec<Skipped>,
    problems: Vec<String>,
    notes: Vec<String>,
    /// The caption files, and why any of them cannot be read.
    tables: Vec<PathBuf>,
    table_errors: Vec<String>,
    /// Its subfolders and caption files, as they were before they were read.
    stamps: Stamps,
}

impl FolderScan {
    fn of(folder: &Path, captioner: &mut Captioner) -> Result<Self> {
        let Listing { photos, caption_files, misnamed_caption_files, skipped, stamps } = Listing::of(folder)?;
        let tables = caption_files.iter().map(|(_, path)| path.clone()).collect();
        let mut survey = Self { photos, skipped, tables, stamps, ..Self::default() };
        captioner.caption(&mut survey, &caption_files, &misnamed_caption_files);
        Ok(survey)
    }
}

impl Album {
    /// The built-in photos.
    fn demo(source: CaptionSource) -> Self {
        macro_rules! built_in {
            ($($name:literal),*) => {
                vec![$(Entry::new($name, Source::BuiltIn(include_bytes!(concat!("../../../assets/photos/", $name))))),*]
            };
        }
        let mut photos = built_in!("cat.jpg", "coffee.jpg", "dandelion.jpg", "deep-field.jpg", "rocket.jpg");
        let mut captions = Captions::default();
        if source != CaptionSource::None {
            let table = include_bytes!("../../../assets/photos/captions.csv");
            captions.add(captions::FILE_NAME, table, &Names::new(&photos)).expect("a test reads the built-in table");
        }
        for (index, photo) in photos.iter_mut().enumerate() {
            photo.caption = Some(captions.by_photo.remove(&index).unwrap_or_default());
        }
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
        Self { number: 0, name: name.into(), source, caption: None, sidecars: Vec::new() }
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

    /// What its sidecars say, and then what is inside it.
    fn own_text(&self, inside: Caption) -> Caption {
        self.sidecars.iter().rfold(inside, |later, sidecar| sidecars::read(sidecar).or(later))
    }

    /// The caption to show, given the text inside its file.
    fn caption_or(&self, inside: Caption) -> Caption {
        self.caption.clone().unwrap_or_else(|| self.own_text(inside))
    }
}

fn hash(value: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
