//! PNG, WebP and GIF, which are decoded whole. Of an animation, the first frame.

use std::io::Cursor;

use anyhow::{Result, ensure};
use glam::UVec2;
use image::metadata::Orientation;
use image::{ImageDecoder, ImageFormat, ImageReader, Limits};

use super::colour::{self, Channels};
use super::limits::MAX_WORKING_BYTES;
use super::{Canvas, Caption, Fit, MemoryPermit, Photo};

pub fn read(bytes: &[u8], format: ImageFormat, fit: Fit, permit: &mut MemoryPermit) -> Result<Photo> {
    if format == ImageFormat::WebP {
        // The lossy decoder makes up what is missing.
        let riff_bytes = u32::from_le_bytes(bytes[4..8].try_into()?);
        ensure!(bytes.len() - 8 >= riff_bytes as usize, "it ends early");
    }
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_WORKING_BYTES);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;

    let (size, color) = (UVec2::from(decoder.dimensions()), decoder.color_type());
    let copies = if format == ImageFormat::Png { 1 } else { 2 };
    permit.claim_pixels(size, copies * u64::from(color.bytes_per_pixel()))?;
    let channels = match (color.has_color(), color.has_alpha()) {
        (false, false) => Channels::Gray,
        (false, true) => Channels::GrayAlpha,
        (true, false) => Channels::Rgb,
        (true, true) => Channels::Rgba,
    };
    let profile = colour::icc_profile(decoder.icc_profile().unwrap_or_default().as_deref());
    let (xmp, exif) = (decoder.xmp_metadata().unwrap_or_default(), decoder.exif_metadata().unwrap_or_default());
    // Some editors start the block as in a JPEG.
    let exif = exif.as_deref().map(|exif| exif.strip_prefix(b"Exif\0\0").unwrap_or(exif));
    let (turn, iptc) = (exif.and_then(Orientation::from_exif_chunk), decoder.iptc_metadata().unwrap_or_default());

    let mut canvas = Canvas::new(size, turn, channels, profile, fit)?;
    let mut pixels = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut pixels)?;
    if color.bytes_per_pixel() == color.channel_count() {
        canvas.push(&pixels)?;
    } else {
        for row in pixels.as_chunks().0.chunks_exact(canvas.row_bytes()) {
            canvas.push(&row.iter().map(|sample| colour::narrow(u16::from_ne_bytes(*sample))).collect::<Vec<_>>())?;
        }
    }
    canvas.finish(Caption::from_metadata(xmp.as_deref(), exif, iptc.as_deref()))
}
