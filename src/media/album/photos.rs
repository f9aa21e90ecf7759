//! The numbered photos of a folder.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::captions::{self, Captions};
use super::{CaptionSource, Entry, Names, PhotoSource};

/// The photos of a folder at one moment. Cheap to clone.
///
/// They are numbered from 0 in the order of their names. In later albums of that folder each keeps its number, and
/// no number is given twice.
#[derive(Clone, Default)]
pub struct Album {
    /// In the order of their numbers.
    pub(super) photos: Arc<[Entry]>,
    next_number: usize,
}

impl Album {
    /// The built-in photos.
    pub(super) fn demo(source: CaptionSource) -> Self {
        macro_rules! built_in {
            ($($name:literal),*) => {
                vec![$(Entry::new($name, PhotoSource::BuiltIn(include_bytes!(concat!("../../../assets/photos/", $name))))),*]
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

    pub(super) fn entry(&self, photo: usize) -> Option<&Entry> {
        self.photos.binary_search_by_key(&photo, |entry| entry.number).ok().map(|index| &self.photos[index])
    }

    pub(super) fn succeeded_by(&self, mut photos: Vec<Entry>) -> Self {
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
