//! Decodes one photo: upright, in sRGB, and shrunk to the size that is wanted.
//!
//! Each format's reader pours rows into a `Canvas`, which shrinks them as they come, so that most photos are never
//! held at their full size.

mod canvas;
mod caption;
mod colour;
mod failure;
mod heif;
mod iptc;
mod jpeg;
mod limits;
mod machine_text;
mod resample;
#[cfg(test)]
pub(crate) mod tests;
mod tiff;
mod whole;

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{Read, Seek};

use std::path::Path;

use anyhow::{Result, bail, ensure};
use glam::UVec2;
use image::ImageFormat;

use canvas::Canvas;
pub use caption::Caption;
use failure::Unsupported;
pub use failure::silence_decoder_panics;
use limits::MemoryPermit;
use resample::Resampler;

/// The formats that are read, as messages name them.
pub const FORMATS: &str = "JPEG, PNG, WebP, TIFF, GIF, HEIC or AVIF";

/// Pixels, in rows from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Width and height in pixels.
    pub size: UVec2,
    /// Four bytes a pixel: sRGB with straight alpha.
    pub rgba: Vec<u8>,
}

impl Picture {
    /// This picture followed by each half of it, down to one pixel.
    pub fn with_mipmaps(self) -> Vec<Picture> {
        std::iter::successors(Some(self), |level| (level.size != UVec2::ONE).then(|| level.halved())).collect()
    }

    fn halved(&self) -> Picture {
        let mut resampler = Resampler::new(self.size, self.size, (self.size / 2).max(UVec2::ONE));
        self.rgba.chunks_exact(self.size.x as usize * 4).for_each(|row| resampler.push(row));
        resampler.finish()
    }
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

/// Whether a file starts as a photo does.
pub fn is_photo(path: &Path) -> bool {
    File::open(path).is_ok_and(|mut file| Format::of_file(&mut file).is_ok())
}

/// A photo's file, in memory. Its errors give the cause and the cure, and leave naming the file to the caller.
///
/// While one that needed much memory lives, others that need much wait: a thread must hold only one at a time.
pub struct Encoded<'a> {
    bytes: Cow<'a, [u8]>,
    permit: MemoryPermit,
}

impl<'a> Encoded<'a> {
    /// Wraps bytes that are already in memory.
    pub fn borrow(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.into(), permit: MemoryPermit::default() }
    }

    /// Reads a file, unless it is too large or no photo.
    pub fn read(path: &Path) -> Result<Self> {
        let metadata = fs::metadata(path)?;
        ensure!(metadata.is_file(), "it is not a file");
        let mut file = File::open(path)?;
        Format::of_file(&mut file)?;
        let mut permit = MemoryPermit::default();
        permit.claim_file(metadata.len())?;
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        file.rewind()?;
        file.take(metadata.len()).read_to_end(&mut bytes)?;
        Ok(Self { bytes: bytes.into(), permit })
    }

    /// The file's content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Decodes all of the photo; one that is cut short is refused.
    pub fn decode(&mut self, fit: Fit) -> Result<Photo> {
        let format = Format::of(&self.bytes)?;
        let (bytes, permit) = (&*self.bytes, &mut self.permit);
        let decoded = failure::catch_panic(|| match format {
            Format::Jpeg => jpeg::read(bytes, fit, permit),
            Format::Tiff => tiff::read(bytes, fit, permit),
            Format::Heic | Format::Avif => heif::read(bytes, fit, permit),
            Format::Png => whole::read(bytes, ImageFormat::Png, fit, permit),
            Format::WebP => whole::read(bytes, ImageFormat::WebP, fit, permit),
            Format::Gif => whole::read(bytes, ImageFormat::Gif, fit, permit),
        });
        decoded.map_err(|error| failure::explain(format, error))
    }
}

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
enum Format {
    Jpeg,
    Png,
    #[strum(to_string = "WebP")]
    WebP,
    Tiff,
    Gif,
    Heic,
    Avif,
}

impl Format {
    fn of_file(file: &mut File) -> Result<Self> {
        let mut start = Vec::new();
        file.take(12).read_to_end(&mut start)?;
        Self::of(&start)
    }

    fn of(bytes: &[u8]) -> Result<Self> {
        Ok(match (bytes.get(..4), bytes.get(4..8), bytes.get(8..12)) {
            (Some([0xff, 0xd8, 0xff, _]), ..) => Self::Jpeg,
            (Some(b"\x89PNG"), ..) => Self::Png,
            (Some(b"GIF8"), ..) => Self::Gif,
            (Some(b"II*\0" | b"MM\0*" | b"II+\0" | b"MM\0+"), ..) => Self::Tiff,
            (Some(b"RIFF"), _, Some(b"WEBP")) => Self::WebP,
            (_, Some(b"ftyp"), Some(b"avif" | b"avis")) => Self::Avif,
            (_, Some(b"ftyp"), Some([b'h', b'e', ..] | b"mif1" | b"mif2" | b"msf1")) => Self::Heic,
            _ if bytes.is_empty() => bail!("the file is empty; copy it again"),
            _ => bail!("it is not a {FORMATS} picture; save it as one of these"),
        })
    }
}
