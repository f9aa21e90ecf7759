//! One font face, at one setting of its variable axes.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Weak};

use anyhow::{Context, Result};
use fontdb::{Database, FaceInfo, Source};
use parking_lot::Mutex;
use resvg::usvg::FontData;
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider, Tag};

pub const WEIGHT_AXIS: Tag = Tag::new(b"wght");

#[derive(Clone, Debug)]
pub struct Face {
    pub info: FaceInfo,
    /// Later settings of an axis win.
    pub variations: Vec<(Tag, f32)>,
    /// The weight that it draws at, which may differ from the one requested.
    pub weight: u16,
}

impl Face {
    /// As near to `weight` as it can be.
    pub fn new(info: &FaceInfo, weight: u16) -> Self {
        Self { info: info.clone(), variations: Vec::new(), weight: info.weight.0 }.with_weight(weight)
    }

    pub fn with_weight(mut self, weight: u16) -> Self {
        if let Some(axis) = inspect(&self.info, |font| font.axes().get_by_tag(WEIGHT_AXIS)).flatten() {
            let value = f32::from(weight).max(axis.min_value()).min(axis.max_value());
            self.variations.push((WEIGHT_AXIS, value));
            self.weight = value as u16;
        }
        self
    }

    pub fn family(&self) -> &str {
        family(&self.info)
    }

    pub fn data(&self) -> Result<FontData> {
        let data = match &self.info.source {
            Source::Binary(data) | Source::SharedFile(_, data) => Arc::clone(data),
            Source::File(path) => {
                read_shared(path).with_context(|| format!("cannot read the font {}", path.display()))?
            }
        };
        Ok(FontData { data, index: self.info.index })
    }

    pub fn load(&self) -> Result<LoadedFace> {
        let data = self.data()?;
        let font = skrifa::Font::new(data.data.clone(), data.index);
        let font = font.with_context(|| format!("the font {} is damaged", self.family()))?;
        let variations = self.variations.iter().map(|&(tag, value)| skrifa::font::Variation::new(tag, value));
        Ok(LoadedFace { font: font.instance_builder().variations(variations).build(), data })
    }
}

/// A face whose file is in memory.
pub struct LoadedFace {
    pub font: skrifa::Font,
    pub data: FontData,
}

impl LoadedFace {
    pub fn has(&self, character: char) -> bool {
        self.font.charmap().map_unicode(character).is_some()
    }
}

pub fn family(face: &FaceInfo) -> &str {
    face.families.first().map_or(&face.post_script_name, |(name, _)| name)
}

pub fn has_colour(face: &FaceInfo) -> bool {
    inspect(face, |font| font.colr().is_ok() || font.cbdt().is_ok() || font.sbix().is_ok()).unwrap_or(false)
}

/// How many of the characters it has glyphs for.
pub fn count_covered(face: &FaceInfo, characters: impl IntoIterator<Item = char>) -> usize {
    let count = |font: FontRef| {
        let charmap = font.charmap();
        characters.into_iter().filter(|&character| charmap.map(character).is_some()).count()
    };
    inspect(face, count).unwrap_or(0)
}

/// Reads a few tables, without loading all of the file.
pub fn inspect<T>(face: &FaceInfo, read: impl FnOnce(FontRef) -> T) -> Option<T> {
    let mut database = Database::new();
    let id = database.push_face_info(face.clone());
    database.with_face_data(id, |data, index| FontRef::from_index(data, index).ok().map(read))?
}

/// Faces that are in use at the same time share one copy of the file, since a Chinese font is 20 MB.
fn read_shared(path: &PathBuf) -> std::io::Result<Arc<Vec<u8>>> {
    static IN_USE: LazyLock<Mutex<HashMap<PathBuf, Weak<Vec<u8>>>>> = LazyLock::new(Mutex::default);
    let mut in_use = IN_USE.lock();
    if let Some(data) = in_use.get(path).and_then(Weak::upgrade) {
        return Ok(data);
    }
    let data = Arc::new(fs::read(path)?);
    in_use.insert(path.clone(), Arc::downgrade(&data));
    Ok(data)
}
