//! The numbered photos of a folder.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::captions::{self, Captions};
use super::{Caption, CaptionSource, Entry, Names, PhotoSource};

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
        let photos = built_in!("cat.jpg", "coffee.jpg", "dandelion.jpg", "deep-field.jpg", "rocket.jpg");
        let table: &[u8] =
            if source == CaptionSource::None { &[] } else { include_bytes!("../../../assets/photos/captions.csv") };
        Self::default().succeeded_by(described(photos, table))
    }

    /// How many photos there are.
    pub fn len(&self) -> usize {
        self.photos.len()
    }

    /// The numbers of the photos that an earlier album of the folder did not have.
    pub fn numbers_since(&self, earlier: &Self) -> impl Iterator<Item = usize> {
        self.photos[self.photos.partition_point(|entry| entry.number < earlier.next_number)..]
            .iter()
            .map(|it| it.number)
    }

    /// A photo's path inside the folder, with `/`; none if it has been removed.
    pub fn name(&self, photo: usize) -> Option<&str> {
        self.entry(photo).map(|entry| entry.name.as_str())
    }

    /// A photo's caption as it is shown in a language. Without `loaded`, which may hold its own text, that is the table's.
    pub fn caption(&self, photo: usize, loaded: Option<&Caption>, language: &str) -> Caption {
        let shown = |entry: &Entry| {
            entry.facts.complete(loaded.or(entry.caption.as_ref()).cloned().unwrap_or_default(), language)
        };
        self.entry(photo).map_or_else(|| loaded.cloned().unwrap_or_default(), shown)
    }

    /// Whether one is a clone of the other.
    pub fn is_the_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.photos, &other.photos)
    }

    /// Whether two albums have the same photos, and their tables say the same of them.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let is_alike = |(a, b): (&Entry, &Entry)| (a.number, &a.caption, &a.facts) == (b.number, &b.caption, &b.facts);
        self.len() == other.len() && self.photos.iter().zip(&*other.photos).all(is_alike)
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

/// Gives photos what a sound table says of them. An empty one says nothing.
pub(super) fn described(mut photos: Vec<Entry>, table: &[u8]) -> Vec<Entry> {
    let mut captions = Captions::default();
    if !table.is_empty() {
        captions.add(captions::FILE_NAME, table, &Names::new(&photos)).expect("a test reads the built-in table");
    }
    for (index, photo) in photos.iter_mut().enumerate() {
        let row = captions.by_photo.remove(&index).unwrap_or_default();
        (photo.caption, photo.facts) = (Some(row.caption), row.facts);
    }
    photos
}
