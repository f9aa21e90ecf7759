//! A folder of photos: listing it, captioning it, loading from it in the background, and checking it.

mod cache;
mod captions;
mod check;
mod listing;
mod loader;
mod names;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

pub use crate::picture::Caption;
use crate::picture::Encoded;
use captions::Captions;
pub use check::{Report, Skipped, check};
use listing::Listing;
pub use loader::{Loaded, Loader, Want};
use names::Names;

/// Photos in the order of their names, as they were when the folder was opened. Cheap to clone.
#[derive(Clone)]
pub struct Album {
    photos: Arc<[Entry]>,
    captions: Arc<HashMap<usize, Caption>>,
}

struct Entry {
    /// The path inside the album, with `/`.
    name: String,
    source: Source,
}

enum Source {
    File(PathBuf),
    BuiltIn(&'static [u8]),
}

impl Album {
    /// Lists a folder and its subfolders and reads their captions; no photo is decoded.
    pub fn open(folder: &Path) -> Result<Self> {
        let (album, Report { skipped, problems, .. }) = Self::survey(folder)?;
        if let Some(Skipped { file, reason }) = skipped.first() {
            log::info!("skipping {file}: {reason}");
        }
        if let Some(problem) = problems.first() {
            log::warn!("{problem}");
        }
        let untold = skipped.len().saturating_sub(1) + problems.len().saturating_sub(1);
        if untold > 0 {
            log::info!("`emberfield check {}` lists {untold} more", folder.display());
        }
        Ok(album)
    }

    /// The built-in photos.
    pub fn demo() -> Self {
        macro_rules! built_in {
            ($($name:literal),*) => {
                [$(($name, include_bytes!(concat!("../../assets/photos/", $name)).as_slice())),*]
            };
        }
        let photos = built_in!("cat.jpg", "coffee.jpg", "dandelion.jpg", "deep-field.jpg", "rocket.jpg")
            .map(|(name, bytes)| Entry { name: name.into(), source: Source::BuiltIn(bytes) });
        let mut captions = Captions::default();
        captions.add(captions::FILE_NAME, include_bytes!("../../assets/photos/captions.csv"), &Names::new(&photos));
        Self { photos: photos.into(), captions: captions.by_photo.into() }
    }

    /// How many photos there are.
    pub fn len(&self) -> usize {
        self.photos.len()
    }

    /// Whether there is no photo.
    pub fn is_empty(&self) -> bool {
        self.photos.is_empty()
    }

    /// A photo's path inside the folder, with `/`.
    pub fn name(&self, photo: usize) -> &str {
        &self.photos[photo].name
    }

    /// The photo that a name means. Case, subfolder and extension may be left out while only one photo fits.
    pub fn find(&self, name: &str) -> Result<usize> {
        Names::new(&self.photos).find(name)
    }

    /// The album, and all that can be said against it without decoding.
    fn survey(folder: &Path) -> Result<(Self, Report)> {
        let Listing { photos, caption_files, skipped } = Listing::of(folder)?;
        let mut captions = Captions::default();
        if !caption_files.is_empty() {
            let names = Names::new(&photos);
            caption_files.iter().for_each(|(name, path)| captions.add_file(name, path, &names));
        }
        let report = Report { photos: Vec::new(), skipped, problems: captions.problems };
        Ok((Self { photos: photos.into(), captions: captions.by_photo.into() }, report))
    }

    fn path(&self, photo: usize) -> Option<&Path> {
        match &self.photos[photo].source {
            Source::File(path) => Some(path),
            Source::BuiltIn(_) => None,
        }
    }

    fn read(&self, photo: usize) -> Result<Encoded<'static>> {
        match &self.photos[photo].source {
            Source::File(path) => Encoded::read(path),
            Source::BuiltIn(bytes) => Ok(Encoded::borrow(bytes)),
        }
    }

    /// A photo's row in `captions.csv`, or else its own description.
    fn caption(&self, photo: usize, own: Caption) -> Caption {
        self.captions.get(&photo).cloned().unwrap_or(own)
    }
}
