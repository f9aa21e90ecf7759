//! Answers one want: from the cache, from the file, or with a stand-in.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use anyhow::Result;
use glam::{UVec2, Vec2, Vec3};

use super::{Loaded, Want};
use crate::album::cache::{Cache, Key};
use crate::album::{Album, Caption};
use crate::picture::{Fit, Picture};

/// The stand-in's sRGB, from its centre to its rim.
const GRADIENT: [Vec3; 3] =
    [Vec3::new(255.0, 232.0, 194.0), Vec3::new(240.0, 140.0, 66.0), Vec3::new(128.0, 44.0, 20.0)];
const MAX_GRADIENT_DETAIL_SIDE: u32 = 1024;

/// A file's length and time of change; none while it is missing.
pub type Stamp = Option<(u64, Option<SystemTime>)>;

pub struct Worker {
    album: Album,
    thumbnail_side: u32,
    detail_side: u32,
    cache: Option<Cache>,
    /// The photos that have been reported, each with the version of it that is not worth decoding again.
    broken: Mutex<HashMap<usize, Stamp>>,
}

impl Worker {
    pub fn new(album: Album, thumbnail_side: u32, detail_side: u32, cache: Option<Cache>) -> Self {
        Self { album, thumbnail_side, detail_side, cache, broken: Mutex::default() }
    }

    pub fn stamp(&self, want: Want) -> Stamp {
        let metadata = fs::metadata(self.album.path(want.photo())?).ok()?;
        Some((metadata.len(), metadata.modified().ok()))
    }

    /// `stamp` is taken beforehand, so that a file which changes meanwhile is tried again.
    pub fn load(&self, want: Want, stamp: Stamp) -> Loaded {
        let decoded = self.decode_unless_broken(want, stamp);
        let failed = decoded.is_none();
        let (picture, own_caption) = decoded.unwrap_or_else(|| (self.stand_in(want), Caption::default()));
        let (levels, caption) = match want {
            Want::Thumbnail(_) => (picture.with_mipmaps(), Caption::default()),
            Want::Detail(photo) => (picture.with_mipmaps(), self.album.caption(photo, own_caption)),
        };
        Loaded { want, levels, caption, failed }
    }

    fn decode_unless_broken(&self, want: Want, stamp: Stamp) -> Option<(Picture, Caption)> {
        let photo = want.photo();
        if stamp.is_some() && self.broken().get(&photo) == Some(&stamp) {
            return None;
        }
        let decoded = match want {
            Want::Thumbnail(_) => self.thumbnail(photo).map(|picture| (picture, Caption::default())),
            Want::Detail(_) => self.detail(photo),
        };
        match &decoded {
            Ok(_) => drop(self.broken().remove(&photo)),
            Err(error) => {
                // A drive or a permission may recover without the file changing.
                let lasting = stamp.filter(|_| !error.is::<io::Error>());
                if self.broken().insert(photo, lasting).is_none() {
                    log::warn!("cannot show {}: {error:#}", self.album.name(photo));
                }
            }
        }
        decoded.ok()
    }

    fn detail(&self, photo: usize) -> Result<(Picture, Caption)> {
        let decoded = self.album.read(photo)?.decode(Fit::Within(self.detail_side))?;
        Ok((decoded.picture, decoded.caption))
    }

    fn thumbnail(&self, photo: usize) -> Result<Picture> {
        let mut file = self.album.read(photo)?;
        let entry = self.cache.as_ref().zip(self.album.path(photo));
        let entry = entry.map(|(cache, path)| (cache, Key::new(path, file.bytes(), self.thumbnail_side)));
        if let Some(picture) = entry.as_ref().and_then(|(cache, key)| cache.get(key)) {
            return Ok(picture);
        }
        let picture = file.decode(Fit::Square(self.thumbnail_side))?.picture;
        if let Some((cache, key)) = entry {
            cache.put(&key, &picture);
        }
        Ok(picture)
    }

    fn stand_in(&self, want: Want) -> Picture {
        warm_gradient(match want {
            Want::Thumbnail(_) => self.thumbnail_side,
            Want::Detail(_) => self.detail_side.min(MAX_GRADIENT_DETAIL_SIDE),
        })
    }

    fn broken(&self) -> MutexGuard<'_, HashMap<usize, Stamp>> {
        self.broken.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn warm_gradient(side: u32) -> Picture {
    let [center, middle, rim] = GRADIENT;
    let pixel = |index: u32| {
        let offset = (UVec2::new(index % side, index / side).as_vec2() + 0.5) / side as f32 * 2.0 - Vec2::ONE;
        // A bell has no point at the centre, and no ring where it would end.
        let t = 1.0 - (-2.0 * offset.length_squared()).exp();
        let color = center.lerp(middle, t).lerp(middle.lerp(rim, t), t);
        color.round().extend(255.0).to_array().map(|channel| channel as u8)
    };
    Picture { size: UVec2::splat(side), rgba: (0..side * side).flat_map(pixel).collect() }
}
