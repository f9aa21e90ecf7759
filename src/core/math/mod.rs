//! Small values that every layer uses.

pub mod colour;
mod easing;
mod noise_tile;
pub mod packing;
mod random;
mod rect;
mod rotation;
pub mod simplex;
pub mod statistics;
mod timing;

pub use easing::Curve;
pub use noise_tile::NoiseTile;
pub use random::Random;
pub use rect::{PixelRect, Rect};
pub use rotation::Rotation;
pub use timing::{FrameRange, FrameRate, checked_seconds};

/// Lengths are *design pixels*: pixels of a frame this tall. They scale with the frame, so all sizes look alike.
pub const DESIGN_HEIGHT: f32 = 1080.0;

/// A frame's size in design pixels.
pub fn design_size(frame: glam::UVec2) -> glam::Vec2 {
    // Multiplied first, so that all frames of one shape agree exactly, and so get the same particles.
    frame.as_vec2() * DESIGN_HEIGHT / frame.y as f32
}
