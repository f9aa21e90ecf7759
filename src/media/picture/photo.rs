//! What decoding takes and gives.

use glam::UVec2;

use super::Caption;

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
