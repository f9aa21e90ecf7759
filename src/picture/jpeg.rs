//! JPEG, a stripe of rows at a time.

use anyhow::{Context, Result, ensure};
use glam::UVec2;
use image::metadata::Orientation;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, ScanlineReadStatus, ScanlineStatus};

use super::colour::{self, Channels};
use super::{Allowance, Canvas, Caption, Fit, Photo};

const STRIPE_ROWS: usize = 32;

pub fn read(bytes: &[u8], fit: Fit, allowance: &mut Allowance) -> Result<Photo> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options.set_strict_mode(false));
    decoder.decode_headers()?;
    let (width, height) = decoder.dimensions().context("it has no size")?;
    let size = UVec2::new(width as u32, height as u32);
    let (channels, space) = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => (Channels::Gray, ColorSpace::Luma),
        Some(ColorSpace::CMYK | ColorSpace::YCCK) => (Channels::Cmyk, ColorSpace::CMYK),
        Some(ColorSpace::YCbCr) => (Channels::Rgba, ColorSpace::RGBA),
        _ => (Channels::Rgb, ColorSpace::RGB),
    };
    if decoder.buffers_all_coefficients() == Some(true) {
        allowance.claim_pixels(size, 2 * u64::from(decoder.info().map_or(4, |info| info.components)))?;
    }
    // Cameras bend the rules in their headers, harmlessly. Leniency with the pixels would fill what is lost with grey.
    decoder.set_options(options.set_strict_mode(true).jpeg_set_out_colorspace(space));

    let mut canvas = Canvas::new(size, channels, colour::icc_profile(decoder.icc_profile().as_deref()), fit)?;
    let row_bytes = canvas.row_bytes();
    let mut stripe = vec![0; row_bytes * STRIPE_ROWS];
    let mut scanlines = decoder.scanline_output();
    while let ScanlineReadStatus::RowsProcessed { rows } = scanlines.read_scanlines(&mut stripe, row_bytes)? {
        if channels == Channels::Cmyk {
            // JPEG stores inks inverted.
            stripe.iter_mut().for_each(|ink| *ink = !*ink);
        }
        canvas.push(&stripe[..rows * row_bytes])?;
    }
    ensure!(scanlines.finish()? == ScanlineStatus::Complete, "it ends early");
    drop(scanlines);

    let exif = decoder.exif().map(Vec::as_slice);
    let caption = Caption::from_metadata(decoder.xmp().map(Vec::as_slice), exif);
    canvas.finish(exif.and_then(Orientation::from_exif_chunk), caption)
}
