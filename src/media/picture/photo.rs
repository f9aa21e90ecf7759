//! What decoding takes and gives.

use glam::{UVec2, Vec2};

use super::Caption;
use crate::core::math::{PixelRect, Rect};

/// Pixels, in rows from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Width and height in pixels.
    pub size: UVec2,
    /// Four bytes a pixel: sRGB with straight alpha.
    pub rgba: Vec<u8>,
}

/// Which part of a photo is wanted, and how large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// All of it, with its longest side at most this; never enlarged.
    Within(u32),
    /// Its centre square, with exactly this side.
    Square(u32),
    /// One part of the upright photo, with its longest side at most this; never enlarged.
    Part(Part, u32),
}

/// A rectangle of a photo, in steps of which the photo has [`Self::STEPS`] each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub min: UVec2,
    pub max: UVec2,
}

impl Part {
    pub const STEPS: u32 = 64;

    /// The least part that holds a rectangle, which is in shares of the photo.
    pub fn holding(shares: Rect) -> Self {
        let PixelRect { min, max } = shares.pixels(Self::STEPS as f32, UVec2::splat(Self::STEPS));
        Self { min: min.as_uvec2(), max: max.as_uvec2().max(min.as_uvec2() + 1) }
    }

    pub fn shares(self) -> Rect {
        Rect { min: self.min.as_vec2(), max: self.max.as_vec2() }.placed(1.0 / Self::STEPS as f32, Vec2::ZERO)
    }
}

/// A picture, with what its file says about it.
#[derive(Debug)]
pub struct Photo {
    /// The fitted pixels.
    pub picture: Picture,
    /// The upright size before fitting.
    pub full_size: UVec2,
    /// The description that the file carries.
    pub caption: Caption,
}
