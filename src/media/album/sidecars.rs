//! Files beside a photo that describe it: XMP from photo editors, and JSON from Google Takeout.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::core::files;
use crate::media::picture::Caption;

const MAX_FILE_MIB: u64 = 8;
const TAKEOUT_SUFFIX: &str = ".supplemental-metadata";
/// Takeout cuts a sidecar's name to this many characters before `.json`.
const TAKEOUT_NAME_LENGTH: usize = 46;

/// An album's sidecars, by their paths inside it in lower case.
#[derive(Default)]
pub struct Sidecars(HashMap<String, PathBuf>);

impl Sidecars {
    pub fn insert(&mut self, name: &str, path: PathBuf) {
        self.0.insert(name.to_lowercase(), path);
    }

    /// Those of the photo with this path inside the album.
    pub fn of(&self, photo: &str) -> Vec<PathBuf> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let photo = photo.to_lowercase();
        let (folder, file) = photo.split_at(photo.rfind('/').map_or(0, |slash| slash + 1));
        let (stem, extension) = file.split_at(file.rfind('.').unwrap_or(file.len()));
        let find = |name: String| self.0.get(&format!("{folder}{name}")).cloned();
        let xmp = [file, stem].into_iter().find_map(|name| find(format!("{name}.xmp")));
        // An edited copy shares the original's sidecar, and that of `a(1).jpg` is `a.jpg(1).json`.
        let original = stem.strip_suffix("-edited").unwrap_or(stem);
        let numbered =
            original.split_at(original.rfind('(').filter(|_| original.ends_with(')')).unwrap_or(original.len()));
        let takeout = [(stem, ""), (original, ""), numbered].into_iter().find_map(|(stem, number)| {
            let whole = format!("{stem}{extension}{TAKEOUT_SUFFIX}");
            let cut = whole.char_indices().nth(TAKEOUT_NAME_LENGTH).map(|(end, _)| end);
            let mut ends = (whole.len() - TAKEOUT_SUFFIX.len()..=whole.len()).rev().chain(cut).chain([stem.len()]);
            ends.find_map(|end| find(format!("{}{number}.json", &whole[..end])))
        });
        xmp.into_iter().chain(takeout).collect()
    }
}

/// Empty if the file cannot be read.
pub fn read(sidecar: &Path) -> Caption {
    let text = files::read_text(sidecar, MAX_FILE_MIB).unwrap_or_default();
    let is_xmp = sidecar.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xmp"));
    if is_xmp { Caption::from_xmp(&text) } else { Caption::from_takeout(&text) }
}
