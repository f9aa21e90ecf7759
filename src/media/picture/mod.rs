//! Decodes one photo: upright, in sRGB, and shrunk to the size that is wanted.
//!
//! Each format's reader writes rows into a `Canvas`, which shrinks them as they come, so that most photos are never
//! held at their full size.

mod canvas;
mod caption;
mod colour;
mod encoded;
mod failure;
mod format;
mod full_decode;
mod heif;
mod iptc;
mod jpeg;
mod limits;
mod machine_text;
mod photo;
mod resample;
mod taken;
#[cfg(test)]
pub(crate) mod tests;
mod tiff;

use canvas::Canvas;
pub use caption::Caption;
pub use encoded::{Encoded, is_photo};
use failure::Unsupported;
pub use failure::silence_decoder_panics;
pub use format::FORMATS;
use format::Format;
use limits::MemoryPermit;
pub use photo::{Fit, Part, Photo, Picture};
use resample::Resampler;
pub use taken::time_taken;
