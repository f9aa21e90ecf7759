//! Answers one request: from the cache, from the file, or with a placeholder.

use std::sync::Arc;

use anyhow::Result;
use glam::{UVec2, Vec2, Vec3};

use super::{LoadRequest, Loaded};
use crate::core::files::{Stamp, stamp};
use crate::core::spans::span_of;
use crate::media::album::cache::Key;
use crate::media::album::quarantine::{QUARANTINE, Watched};
use crate::media::album::{Caption, Entry, PhotoLibrary};
use crate::media::picture::{Fit, Photo, Picture};

/// The placeholder's sRGB, from its centre to its rim.
const GRADIENT: [Vec3; 3] =
    [Vec3::new(255.0, 232.0, 194.0), Vec3::new(240.0, 140.0, 66.0), Vec3::new(128.0, 44.0, 20.0)];
const MAX_GRADIENT_DETAIL_SIDE: u32 = 1024;

/// What an answer depends on.
#[derive(Clone, Default, PartialEq)]
pub struct Version {
    pub file: Stamp,
    caption: Option<Caption>,
}

pub struct Worker {
    pub library: Arc<PhotoLibrary>,
    pub thumbnail_side: u32,
    pub detail_side: u32,
}

impl Worker {
    pub fn version(&self, want: LoadRequest) -> Version {
        self.library.album().entry(want.photo()).map_or_else(Version::default, |entry| Version {
            file: entry.path().and_then(stamp),
            caption: entry.caption.clone().filter(|_| matches!(want, LoadRequest::Detail(_))),
        })
    }

    /// `stamp` is taken beforehand, so that a file which changes meanwhile is tried again.
    pub fn load(&self, want: LoadRequest, stamp: Stamp) -> Loaded {
        let album = self.library.album();
        let entry = album.entry(want.photo());
        let kind = if matches!(want, LoadRequest::Thumbnail(_)) { "load thumbnail" } else { "load photo" };
        let _span = span_of(kind, || entry.map_or_default(|entry| entry.name.to_string()));
        let decoded = entry.filter(|entry| !self.library.is_hopeless(entry.number, stamp)).and_then(|entry| {
            let decoded = match QUARANTINE.get().zip(entry.path()) {
                Some((quarantine, path)) => quarantine.admit(path, stamp, |watched| self.decode(want, entry, watched)),
                None => self.decode(want, entry, &|decode| decode()),
            };
            self.library.note(entry, stamp, decoded.as_ref().err());
            decoded.ok()
        });
        let failed = decoded.is_none();
        let (picture, own_caption) = decoded.unwrap_or_else(|| (self.stand_in(want), Caption::default()));
        let caption =
            entry.filter(|_| matches!(want, LoadRequest::Detail(_))).map(|entry| entry.caption_or(own_caption));
        Loaded { want, levels: picture.with_mipmaps(), caption: caption.unwrap_or_default(), failed }
    }

    fn decode(&self, want: LoadRequest, entry: &Entry, watched: Watched<Result<Photo>>) -> Result<(Picture, Caption)> {
        let mut file = entry.read()?;
        let (fit, cache) = match want {
            LoadRequest::Thumbnail(_) => (Fit::Square(self.thumbnail_side), self.library.cache.as_ref()),
            LoadRequest::Detail(_) => (Fit::Within(self.detail_side), None),
            LoadRequest::Part(_, part) => (Fit::Part(part, self.detail_side), None),
        };
        let cached = cache.map(|cache| (cache, Key::new(&entry.name, file.bytes(), self.thumbnail_side)));
        if let Some(picture) = cached.as_ref().and_then(|(cache, key)| cache.get(key)) {
            return Ok((picture, Caption::default()));
        }
        let Photo { picture, caption, .. } = watched(&mut || file.decode(fit))?;
        if let Some((cache, key)) = cached {
            cache.put(&key, &picture);
        }
        Ok((picture, caption))
    }

    fn stand_in(&self, want: LoadRequest) -> Picture {
        warm_gradient(match want {
            LoadRequest::Thumbnail(_) => self.thumbnail_side,
            LoadRequest::Detail(_) | LoadRequest::Part(..) => self.detail_side.min(MAX_GRADIENT_DETAIL_SIDE),
        })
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
