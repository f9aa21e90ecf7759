//! Matches a name as somebody typed it to a photo.

use std::collections::HashMap;

use anyhow::{Result, bail};
use unicode_normalization::UnicodeNormalization;

use super::Entry;

pub struct Names<'a> {
    photos: &'a [Entry],
    /// The photos for each spelling, from the strictest kind of spelling to the loosest.
    spellings: [HashMap<String, Vec<usize>>; 5],
}

impl<'a> Names<'a> {
    pub fn new(photos: &'a [Entry]) -> Self {
        let mut spellings = [(); 5].map(|()| HashMap::<_, Vec<_>>::with_capacity(photos.len()));
        for (photo, entry) in photos.iter().enumerate() {
            let exact = normalized(&entry.name);
            let path = exact.to_lowercase();
            let file = path.rsplit('/').next().unwrap_or_default();
            let extension_bytes = file.rfind('.').map_or(0, |dot| file.len() - dot);
            let [path_stem, file_stem] = [&path, file].map(|name| &name[..name.len() - extension_bytes]);
            for (kind, spelling) in spellings.iter_mut().zip([&exact, &path, file, path_stem, file_stem]) {
                kind.entry(spelling.to_owned()).or_default().push(photo);
            }
        }
        Self { photos, spellings }
    }

    pub fn find(&self, name: &str) -> Result<usize> {
        let exact = normalized(name);
        let loose = exact.to_lowercase();
        let [strict, lenient @ ..] = &self.spellings;
        match strict.get(&exact).or_else(|| lenient.iter().find_map(|kind| kind.get(&loose))).map(Vec::as_slice) {
            Some(&[photo]) => Ok(photo),
            Some(&[first, second, ..]) => {
                let [first, second] = [first, second].map(|photo| &self.photos[photo].name);
                bail!("\"{name}\" could be {first} or {second}; give its whole path inside the folder")
            }
            _ => bail!("no photo is named \"{name}\"; give its file name, or its path inside the folder"),
        }
    }
}

/// macOS stores accents apart from their letters, and Windows writes its paths with backslashes.
fn normalized(name: &str) -> String {
    let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    parts.join("/").nfc().collect()
}

/// With its final `/`; empty for the album's own folder.
pub fn folder_of(name: &str) -> &str {
    &name[..name.rfind('/').map_or(0, |slash| slash + 1)]
}
