//! One AV1 tile of an AVIF.

use std::{panic, thread};

use anyhow::{Result, ensure};
use glam::UVec2;
use heic_rs::hevc::Frame;
use heic_rs::{ChromaFormat, Nclx};
use re_rav1d::pixel::YUVRange;
use re_rav1d::{Decoder, Picture, PixelLayout, PlanarImageComponent, Settings};

use super::nclx;
use crate::media::picture::failure::catch_panic;

/// Gives the tile, and what its stream says of its colours.
pub fn decode(size: UVec2, data: Vec<u8>) -> Result<(Frame, Nclx)> {
    ensure!(!data.is_empty(), "a tile is empty");
    // The decoder's aligned blocks leave slivers in glibc's cache for the thread, and the heap then grows with every
    // photo. A thread that ends gives them back.
    thread::spawn(move || catch_panic(|| decode_frame(size, data)))
        .join()
        .unwrap_or_else(|payload| panic::resume_unwind(payload))
}

fn decode_frame(size: UVec2, data: Vec<u8>) -> Result<(Frame, Nclx)> {
    let mut settings = Settings::new();
    settings.set_n_threads(1);
    settings.set_max_frame_delay(1);
    settings.set_all_layers(false);
    // Some encoders pad the frame beyond the size that the container states.
    settings.set_frame_size_limit((size + 64).element_product());
    let mut decoder = Decoder::with_settings(&settings)?;
    decoder.send_data(data, None, None, None).or_else(|error| if error.is_again() { Ok(()) } else { Err(error) })?;
    let picture = decoder.get_picture()?;

    let chroma = match picture.pixel_layout() {
        PixelLayout::I400 => ChromaFormat::Monochrome,
        PixelLayout::I420 => ChromaFormat::Yuv420,
        PixelLayout::I422 => ChromaFormat::Yuv422,
        PixelLayout::I444 => ChromaFormat::Yuv444,
    };
    let (width, height) = (picture.width(), picture.height());
    let (chroma_width, _) = chroma.chroma_size(width, height);
    let frame = Frame {
        width,
        height,
        bit_depth: picture.bit_depth() as u8,
        chroma,
        y: samples(&picture, PlanarImageComponent::Y, width),
        cb: samples(&picture, PlanarImageComponent::U, chroma_width),
        cr: samples(&picture, PlanarImageComponent::V, chroma_width),
        y_stride: width,
        c_stride: chroma_width,
    };
    let (primaries, transfer) = (picture.color_primaries() as u16, picture.transfer_characteristic() as u16);
    let full_range = picture.color_range() == YUVRange::Full;
    Ok((frame, nclx(primaries, transfer, picture.matrix_coefficients() as u16, full_range)))
}

fn samples(picture: &Picture, component: PlanarImageComponent, width: u32) -> Vec<u16> {
    if width == 0 {
        return Vec::new();
    }
    let (plane, width) = (picture.plane(component), width as usize);
    let rows = plane.chunks_exact(picture.stride(component) as usize);
    let mut samples = Vec::with_capacity(width * rows.len());
    for row in rows {
        if picture.bit_depth() == 8 {
            samples.extend(row[..width].iter().map(|byte| u16::from(*byte)));
        } else {
            samples.extend(row.as_chunks().0[..width].iter().map(|pair| u16::from_ne_bytes(*pair)));
        }
    }
    samples
}
