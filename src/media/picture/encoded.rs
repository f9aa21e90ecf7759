//! Reads a photo's file, and passes it to the decoder of its format.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::Path;

use anyhow::{Result, ensure};
use image::ImageFormat;

use super::{Fit, Format, MemoryPermit, Photo, failure, full_decode, heif, jpeg, tiff};

/// A photo's file, in memory. Its errors give the cause and the fix, and leave naming the file to the caller.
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
            Format::Png => full_decode::read(bytes, ImageFormat::Png, fit, permit),
            Format::WebP => full_decode::read(bytes, ImageFormat::WebP, fit, permit),
            Format::Gif => full_decode::read(bytes, ImageFormat::Gif, fit, permit),
        });
        decoded.map_err(|error| failure::explain(format, error))
    }
}

/// Whether a file starts as a photo does.
pub fn is_photo(path: &Path) -> bool {
    File::open(path).is_ok_and(|mut file| Format::of_file(&mut file).is_ok())
}
