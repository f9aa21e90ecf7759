//! JPEG, a stripe of rows at a time.

use anyhow::{Context, Error, Result};
use glam::UVec2;
use image::metadata::Orientation;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, ScanlineReadStatus};

use super::colour::{self, Channels};
use super::{Canvas, Caption, Fit, MemoryPermit, Photo, Unsupported};

const STRIPE_ROWS: usize = 32;

const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: u8 = 0xd9;
const BASELINE: u8 = 0xc0;
const PROGRESSIVE: u8 = 0xc2;

pub fn read(bytes: &[u8], fit: Fit, permit: &mut MemoryPermit) -> Result<Photo> {
    let mended = with_end_marker(bytes);
    let bytes = mended.as_deref().unwrap_or(bytes);
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options.set_strict_mode(false));
    decoder.decode_headers().map_err(|error| match unread_coding(bytes) {
        Some(coding) => Error::msg(Unsupported(coding.into())),
        None => error.into(),
    })?;
    let (width, height) = decoder.dimensions().context("it has no size")?;
    let size = UVec2::new(width as u32, height as u32);
    let (channels, space) = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => (Channels::Gray, ColorSpace::Luma),
        Some(ColorSpace::CMYK | ColorSpace::YCCK) => (Channels::Cmyk, ColorSpace::CMYK),
        Some(ColorSpace::YCbCr) => (Channels::Rgba, ColorSpace::RGBA),
        _ => (Channels::Rgb, ColorSpace::RGB),
    };
    if decoder.buffers_all_coefficients() == Some(true) {
        permit.claim_pixels(size, 2 * u64::from(decoder.info().map_or(4, |info| info.components)))?;
    }
    // Cameras bend the rules in their headers, harmlessly. Leniency with the pixels would fill what is lost with grey.
    decoder.set_options(options.set_strict_mode(true).jpeg_set_out_colorspace(space));

    let turn = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let mut canvas = Canvas::new(size, turn, channels, colour::icc_profile(decoder.icc_profile().as_deref()), fit)?;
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

    drop(scanlines);

    let exif = decoder.exif().map(Vec::as_slice);
    let caption = Caption::from_metadata(decoder.xmp().map(Vec::as_slice), exif, decoder.iptc().map(Vec::as_slice));
    canvas.finish(caption)
}

/// Each marker with its segment, passing over the coded data between them.
fn segments(mut rest: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let start = rest.array_windows().position(|pair| matches!(pair, [0xff, 0xc0..=0xcf | 0xd9..=0xfe]))?;
        let marker = rest[start + 1];
        let length = if marker == END_OF_IMAGE { 2 } else { u16::from_be_bytes(*rest[start + 2..].first_chunk()?) };
        let segment =
            rest.get(start + 4..start + 2 + usize::from(length)).or((marker == END_OF_IMAGE).then_some(&[]))?;
        rest = rest.get(start + 4 + segment.len()..).unwrap_or_default();
        Some((marker, segment))
    })
}

/// Why the decoder lacks what the frame header asks for, if it does.
fn unread_coding(bytes: &[u8]) -> Option<&'static str> {
    let is_frame_header =
        |(marker, _): &(u8, _)| matches!(marker, 0xc0..=0xcf) && !matches!(marker, 0xc4 | 0xc8 | 0xcc);
    match segments(bytes).find(is_frame_header)? {
        (0xc9.., _) => Some("it uses arithmetic coding"),
        (0xc3.., _) => Some("it is lossless or hierarchical"),
        (_, [9..=16, ..]) => Some("it has more than 8 bits a sample"),
        _ => None,
    }
}

/// A file that has reached its last scan and has no end marker, as some phones write, with that added.
///
/// The decoder would fill a scan that ends too soon with zeros, so the marker comes after bits that are no valid code.
fn with_end_marker(bytes: &[u8]) -> Option<Vec<u8>> {
    if bytes.ends_with(&[0xff, END_OF_IMAGE]) {
        return None;
    }
    let (_, frame) = segments(bytes).find(|(marker, _)| (BASELINE..=PROGRESSIVE).contains(marker))?;
    let mut coefficients_left = 64 * usize::from(*frame.get(5)?);
    for (marker, segment) in segments(bytes) {
        match (marker, segment) {
            (END_OF_IMAGE, _) => return None,
            (START_OF_SCAN, [components, .., first, last, bits]) if bits & 0x0f == 0 => {
                let finished = usize::from(*components) * (1 + usize::from(last.saturating_sub(*first)));
                coefficients_left = coefficients_left.saturating_sub(finished);
            }
            _ => {}
        }
    }
    (coefficients_left == 0)
        .then(|| [bytes.strip_suffix(&[0xff]).unwrap_or(bytes), &[0xff, 0].repeat(16), &[0xff, END_OF_IMAGE]].concat())
}
