//! Turns finished frames in memory into files on disk: PNG stills and sequences, and video through ffmpeg.

mod alpha;
mod cancel;
mod destination;
mod encoder;
mod ffmpeg;
mod job;
mod picture;
mod prores;
#[cfg(all(test, unix))]
mod tests;
mod video;
mod worker;

pub use alpha::Alpha;
pub use destination::Destination;
use destination::Kind;
pub use encoder::Encoder;
use ffmpeg::Ffmpeg;
pub use ffmpeg::{is_installed as ffmpeg_is_installed, program as ffmpeg_program};
pub use job::{Job, VideoQuality};
use worker::Worker;
