//! Frames as pictures: how far one is from another to the eye, and how a page embeds them.

use std::io::Cursor;

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::UVec2;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, Rgb, RgbImage, imageops};
use ssimulacra2::{LinearRgb, compute_frame_ssimulacra2};

use crate::core::math::colour;

/// What a transparent frame is laid over: both dark and light ink show on it.
const MATTE: u32 = 80;
/// A pixel this far from the background, in any channel, is content.
const CONTENT_CONTRAST: u8 = 4;
const CONTENT_MARGIN: u32 = 16;
/// SSIMULACRA2 is slow, so a larger picture is judged by evenly spaced strips that hold about this many pixels.
const JUDGED_PIXELS: u32 = 200_000;
const STRIP_WIDTH: u32 = 64;
const JPEG_QUALITY: u8 = 90;

/// A part of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Window {
    /// Holds all that differs from the first pixel. An empty background would dilute any error.
    pub fn around_content(picture: &RgbImage) -> Self {
        let (whole, background) = (UVec2::from(picture.dimensions()), picture[(0, 0)].0);
        let is_content =
            |pixel: &Rgb<u8>| pixel.0.iter().zip(background).any(|(a, b)| a.abs_diff(b) > CONTENT_CONTRAST);
        let content = picture.enumerate_pixels().filter(|(.., pixel)| is_content(pixel));
        let corners = content.map(|(x, y, _)| [UVec2::new(x, y); 2]);
        let [min, max] = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([UVec2::ZERO, whole]);
        let corner = min.saturating_sub(UVec2::splat(CONTENT_MARGIN));
        Self { corner, size: (max + CONTENT_MARGIN + 1).min(whole) - corner }
    }

    /// Its middle, at most this large.
    pub fn narrowed(self, most: UVec2) -> Self {
        let size = self.size.min(most);
        Self { corner: self.corner + (self.size - size) / 2, size }
    }

    pub fn cut(self, picture: &RgbImage) -> RgbImage {
        imageops::crop_imm(picture, self.corner.x, self.corner.y, self.size.x, self.size.y).to_image()
    }
}

/// Lays premultiplied RGBA8 over grey.
pub fn flatten(pixels: &[u8], size: UVec2) -> RgbImage {
    let mut picture = RgbImage::new(size.x, size.y);
    for (flat, &[red, green, blue, alpha]) in picture.pixels_mut().zip(pixels.as_chunks().0) {
        let behind = (MATTE * u32::from(255 - alpha) / 255) as u8;
        flat.0 = [red, green, blue].map(|channel: u8| channel.saturating_add(behind));
    }
    picture
}

/// 100 less the SSIMULACRA2 score: 0 for the same picture.
pub fn error(reference: &RgbImage, picture: &RgbImage) -> Result<f64> {
    let light: [f32; 256] = std::array::from_fn(|level| colour::luminance(colour::from_bytes([level as u8; 3])));
    let (width, height) = reference.dimensions();
    let is_judged = |x: u32| (x / STRIP_WIDTH).is_multiple_of((width * height).div_ceil(JUDGED_PIXELS));
    let linear = |picture: &RgbImage| {
        let pixels = picture.enumerate_pixels().filter(|&(x, ..)| is_judged(x));
        let pixels = Vec::from_iter(pixels.map(|(.., pixel)| pixel.0.map(|level| light[usize::from(level)])));
        let width = pixels.len() / height as usize;
        LinearRgb::new(pixels, width, height as usize)
    };
    if reference == picture {
        return Ok(0.0);
    }
    Ok(100.0 - compute_frame_ssimulacra2(linear(reference)?, linear(picture)?)?)
}

/// A `data:` address of the picture, shrunk to at most this wide.
pub fn jpeg_uri(picture: &RgbImage, width: u32) -> Result<String> {
    let width = width.min(picture.width());
    let small = imageops::thumbnail(picture, width, (picture.height() * width / picture.width()).max(1));
    let mut bytes = Vec::new();
    small.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?;
    Ok(format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(bytes)))
}

/// A `data:` address of exactly these pixels.
pub fn png_uri(picture: &RgbImage) -> Result<String> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png)?;
    Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(bytes.into_inner())))
}
