//! Thumbnails on disk. Any failure here costs only a decode.

use std::collections::HashSet;
use std::fs::{self, DirEntry, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::SystemTime;

use anyhow::Result;
use glam::UVec2;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageFormat};
use parking_lot::Mutex;

use crate::core::files::{Draft, remove_abandoned_drafts};
use crate::media::picture::Picture;

pub const LIMIT_BYTES: u64 = 512 << 20;
const SUFFIX: &str = ".thumbnail";

/// Each photo and side has one file: a seal, then a PNG. The seal hashes the photo's whole content with the PNG, so
/// neither a changed photo nor a damaged entry can be served.
pub struct Cache {
    folder: PathBuf,
    /// What the file names of this album's entries start with. All albums share the folder and its limit.
    prefix: String,
    limit_bytes: u64,
    /// Unknown until the first write. Other processes' writes are counted whenever the folder is trimmed.
    used_bytes: Mutex<Option<u64>>,
    warning: Once,
}

/// Where a thumbnail is kept, and what it was made from.
pub struct Key {
    file_name: String,
    content: u64,
}

impl Key {
    /// `name` is the photo's path inside its album.
    pub fn new(name: &str, content: &[u8], side: u32) -> Self {
        let file_name = format!("{}-{side}{SUFFIX}", code(name));
        Self { file_name, content: hash((env!("CARGO_PKG_VERSION"), side, content)) }
    }

    fn seal(&self, png: &[u8]) -> [u8; 8] {
        hash((self.content, png)).to_le_bytes()
    }
}

impl Cache {
    /// The cache makes and owns a subfolder, so that it never changes what else is in `parent`.
    pub fn new(parent: &Path, album: &Path, limit_bytes: u64) -> Self {
        let prefix = format!("{}-", code(std::path::absolute(album).ok()));
        Self {
            folder: parent.join("thumbnails"),
            prefix,
            limit_bytes,
            used_bytes: Mutex::new(None),
            warning: Once::new(),
        }
    }

    pub fn get(&self, key: &Key) -> Option<Picture> {
        let path = self.path(key);
        let entry = fs::read(&path).ok()?;
        let (_, png) = entry.split_first_chunk().filter(|(seal, png)| **seal == key.seal(png))?;
        let image = image::load_from_memory_with_format(png, ImageFormat::Png).ok()?.into_rgba8();
        // The time of last use orders eviction; a read-only cache still serves.
        File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now())).ok();
        Some(Picture { size: UVec2::from(image.dimensions()), rgba: image.into_raw() })
    }

    pub fn put(&self, key: &Key, thumbnail: &Picture) {
        if let Err(error) = self.write(key, thumbnail) {
            let folder = self.folder.display();
            self.warning.call_once(|| log::warn!("cannot keep thumbnails in {folder}, so photos load slower: {error}"));
        }
    }

    /// Removes the album's thumbnails, of every size, but for those of these photos.
    pub fn keep_only<'a>(&self, names: impl Iterator<Item = &'a str>) {
        let kept: HashSet<_> = names.map(code).collect();
        for entry in self.entries().into_iter().flatten() {
            let file_name = entry.file_name();
            let photo = file_name.to_str().and_then(|name| name.strip_prefix(&self.prefix)?.split('-').next());
            if photo.is_some_and(|photo| !kept.contains(photo)) {
                fs::remove_file(entry.path()).ok();
            }
        }
    }

    fn path(&self, key: &Key) -> PathBuf {
        self.folder.join(format!("{}{}", self.prefix, key.file_name))
    }

    fn entries(&self) -> io::Result<impl Iterator<Item = DirEntry>> {
        Ok(fs::read_dir(&self.folder)?.flatten().filter(|entry| entry.file_name().to_string_lossy().ends_with(SUFFIX)))
    }

    fn write(&self, key: &Key, Picture { size, rgba }: &Picture) -> Result<()> {
        let mut png = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Paeth);
        encoder.write_image(rgba, size.x, size.y, ExtendedColorType::Rgba8)?;
        let entry = [&key.seal(&png)[..], &png].concat();

        fs::create_dir_all(&self.folder)?;
        #[cfg(unix)]
        fs::set_permissions(&self.folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        let mut used_bytes = self.used_bytes.lock();
        let needed = entry.len() as u64;
        let others = match *used_bytes {
            Some(used) if used + needed <= self.limit_bytes => used,
            _ => self.make_room(needed)?,
        };
        *used_bytes = Some(others + needed);

        Draft::disposable(&self.path(key))?.private().write(entry)
    }

    /// Removes the least recently used entries, with room to spare so that this is rare. Returns the bytes left.
    fn make_room(&self, needed_bytes: u64) -> Result<u64> {
        remove_abandoned_drafts(&self.folder);
        let mut entries: Vec<_> = self
            .entries()?
            .filter_map(|entry| entry.metadata().ok().map(|about| (about.modified().ok(), about.len(), entry.path())))
            .collect();
        entries.sort();
        let mut used_bytes = entries.iter().map(|(_, bytes, _)| bytes).sum();
        for (_, bytes, path) in entries {
            if used_bytes + needed_bytes <= self.limit_bytes / 10 * 9 {
                break;
            }
            // Another process may have removed it first.
            fs::remove_file(path).ok();
            used_bytes -= bytes;
        }
        Ok(used_bytes)
    }
}

fn code(value: impl std::hash::Hash) -> String {
    format!("{:016x}", hash(value))
}

pub fn hash(value: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
