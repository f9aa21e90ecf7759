//! TIFF, as scanners and editors write it. Of several pages, the first.

use std::io::Cursor;

use anyhow::{Context, Result, bail};
use color::{Lab, OpaqueColor, Rgba8};
use glam::{UVec2, Vec3};
use image::metadata::Orientation;
use tiff::ColorType;
use tiff::decoder::{DecodingResult, Limits};
use tiff::tags::{ByteOrder, ExtraSamples, PhotometricInterpretation as Model, Tag, Type};

use super::colour::{self, Channels};
use super::limits::MAX_WORKING_BYTES;
use super::{Canvas, Caption, Fit, MemoryPermit, Photo, Unsupported, limits};

type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

const XMP: Tag = Tag::Unknown(700);
const IPTC: Tag = Tag::Unknown(33_723);
const PHOTOSHOP: Tag = Tag::Unknown(34_377);

pub fn read(bytes: &[u8], fit: Fit, permit: &mut MemoryPermit) -> Result<Photo> {
    let mut decoder = open(bytes)?;
    let size = UVec2::from(decoder.dimensions()?);
    limits::pixel_count(size)?;
    let model = decoder.find_tag_unsigned(Tag::PhotometricInterpretation)?.and_then(Model::from_u16);
    let palette = (model == Some(Model::RGBPalette)).then(|| decoder.get_tag_u16_vec(Tag::ColorMap)).transpose()?;
    let relabelled = relabel(bytes, &mut decoder, model)?;
    if let Some(relabelled) = &relabelled {
        decoder = open(relabelled)?;
    }
    let color = decoder.colortype()?;
    let channels = match color {
        ColorType::Gray(_) if palette.is_some() => Channels::Rgb,
        ColorType::Gray(_) => Channels::Gray,
        ColorType::Multiband { num_samples: 2, .. } => Channels::GrayAlpha,
        ColorType::RGB(_) | ColorType::YCbCr(_) => Channels::Rgb,
        ColorType::RGBA(_) => Channels::Rgba,
        ColorType::CMYK(_) | ColorType::CMYKA(_) => Channels::Cmyk,
        _ => bail!(Unsupported(format!("its colours are stored as {color:?}"))),
    };
    let premultiplied = matches!(channels, Channels::GrayAlpha | Channels::Rgba)
        && decoder.find_tag_unsigned_vec(Tag::ExtraSamples)? == Some(vec![ExtraSamples::AssociatedAlpha.to_u16()]);
    permit.claim_pixels(
        decoder.dimensions()?.into(),
        (u64::from(color.bit_depth()) * u64::from(color.num_samples())).div_ceil(8),
    )?;
    let samples = Samples::read(&mut decoder, color)?;

    let profile = colour::icc_profile(tag_bytes(&mut decoder, Tag::IccProfile).as_deref());
    let turn = decoder.find_tag_unsigned(Tag::Orientation).unwrap_or_default().and_then(Orientation::from_exif);
    let mut canvas = Canvas::new(size, turn, channels, profile, fit)?;
    let mut row = vec![0; canvas.row_bytes()];
    for y in 0..size.y as usize {
        for (x, pixel) in row.chunks_exact_mut(channels.count()).enumerate() {
            for (channel, byte) in pixel.iter_mut().enumerate() {
                *byte = colour::narrow(match &palette {
                    Some(palette) => {
                        let index = usize::from(samples.get(x, y, 0)) >> (16 - samples.bits.min(16));
                        *palette.get(channel * (palette.len() / 3) + index).context("its palette is too short")?
                    }
                    None => samples.get(x, y, channel),
                });
            }
            if let Some(model @ (Model::CIELab | Model::IccLab)) = model {
                let lab = [0, 1, 2].map(|channel| samples.get(x, y, channel));
                pixel[..3].copy_from_slice(&lab_to_srgb(lab, samples.bits, model == Model::CIELab));
            } else if premultiplied {
                divide_by_alpha(pixel);
            } else if matches!(color, ColorType::YCbCr(_)) {
                ycbcr_to_rgb(pixel);
            }
        }
        canvas.push(&row)?;
    }

    let xmp = tag_bytes(&mut decoder, XMP);
    let iptc = tag_bytes(&mut decoder, PHOTOSHOP).or_else(|| tag_bytes(&mut decoder, IPTC));
    let caption = Caption::from_tags(xmp.as_deref(), iptc.as_deref(), |tag| {
        tag_bytes(&mut decoder, Tag::from_u16_exhaustive(tag))
    });
    canvas.finish(caption)
}

fn open(bytes: &[u8]) -> Result<Decoder<'_>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_WORKING_BYTES as usize;
    limits.intermediate_buffer_size = bytes.len();
    limits.ifd_value_size = bytes.len();
    Ok(Decoder::new(Cursor::new(bytes))?.with_limits(limits))
}

fn tag_bytes(decoder: &mut Decoder, tag: Tag) -> Option<Vec<u8>> {
    let value = decoder.find_tag(tag).ok()??;
    // IPTC is often declared as 32-bit words.
    let encode = if decoder.byte_order() == ByteOrder::LittleEndian { u32::to_le_bytes } else { u32::to_be_bytes };
    let words = || Some(value.clone().into_u32_vec().ok()?.into_iter().flat_map(encode).collect());
    value.clone().into_string().map(String::into_bytes).or_else(|_| value.clone().into_u8_vec()).ok().or_else(words)
}

/// A copy of the file whose tags describe the same samples in terms that the decoder takes; none if they do already.
///
/// It refuses palettes and Lab, which become grey and RGB. It fails on tiles that overhang the picture, so the picture
/// grows to whole tiles.
fn relabel(bytes: &[u8], decoder: &mut Decoder, model: Option<Model>) -> Result<Option<Vec<u8>>> {
    let mut changes = match model {
        Some(Model::RGBPalette) => vec![(Tag::PhotometricInterpretation, Model::BlackIsZero.to_u16().into())],
        Some(Model::CIELab | Model::IccLab) => vec![(Tag::PhotometricInterpretation, Model::RGB.to_u16().into())],
        _ => Vec::new(),
    };
    let (width, height) = decoder.dimensions()?;
    for (tag, side, tile_tag) in [(Tag::ImageWidth, width, Tag::TileWidth), (Tag::ImageLength, height, Tag::TileLength)]
    {
        let whole = decoder.find_tag_unsigned(tile_tag)?.and_then(|tile| side.checked_next_multiple_of(tile));
        changes.extend(whole.filter(|&whole| whole != side).map(|whole| (tag, whole)));
    }
    if changes.is_empty() {
        return Ok(None);
    }

    let is_little_endian = decoder.byte_order() == ByteOrder::LittleEndian;
    let short = if is_little_endian { u16::to_le_bytes } else { u16::to_be_bytes };
    let long = if is_little_endian { u32::to_le_bytes } else { u32::to_be_bytes };
    let is_big_tiff = bytes[2..4] == short(43);
    let (count_bytes, entry_bytes, value_offset) = if is_big_tiff { (8, 20, 12) } else { (2, 12, 8) };
    let directory = decoder.ifd_pointer().context("it has no page")?.0 as usize;
    let mut copy = bytes.to_vec();
    for (tag, value) in changes {
        let mut entries = copy[directory + count_bytes..].chunks_exact_mut(entry_bytes);
        let entry = entries.find(|entry| entry[..2] == short(tag.to_u16())).context("a tag is lost")?;
        entry[2..4].copy_from_slice(&short(Type::LONG.to_u16()));
        entry[value_offset..][..4].copy_from_slice(&long(value));
    }
    Ok(Some(copy))
}

/// Takes samples stretched to 16 bits. TIFF's own Lab has signed a and b, and the ICC's has them offset.
fn lab_to_srgb([lightness, a, b]: [u16; 3], bits: usize, is_signed: bool) -> [u8; 3] {
    let chroma = |sample: u16| {
        let sample = if bits == 8 { sample & 0xff00 } else { sample };
        f32::from((if is_signed { sample } else { sample ^ 0x8000 }).cast_signed()) / 256.0
    };
    let lab = OpaqueColor::<Lab>::new([f32::from(lightness) * (100.0 / 65_535.0), chroma(a), chroma(b)]);
    let Rgba8 { r, g, b, .. } = lab.to_rgba8();
    [r, g, b]
}

/// A page's samples, of any depth, interleaved or in planes.
struct Samples {
    buffer: DecodingResult,
    bits: usize,
    /// How many samples lie between neighbours: across, down, and from one channel to the next.
    strides: [usize; 3],
}

impl Samples {
    fn read(decoder: &mut Decoder, color: ColorType) -> Result<Self> {
        let mut buffer = DecodingResult::U8(Vec::new());
        let layout = decoder.read_image_to_buffer(&mut buffer)?;
        let bits = usize::from(color.bit_depth());
        match (&buffer, bits) {
            (DecodingResult::U8(_), 1 | 2 | 4 | 8) | (DecodingResult::U16(_), 16) | (DecodingResult::F32(_), 32) => {}
            _ => bail!(Unsupported(format!("it has unusual {bits}-bit samples"))),
        }
        let [row, plane] =
            [layout.row_stride, layout.plane_stride].map(|bytes| bytes.map_or(0, usize::from) * 8 / bits);
        let strides = if layout.planes > 1 { [1, row, plane] } else { [color.num_samples().into(), row, 1] };
        Ok(Self { buffer, bits, strides })
    }

    /// One sample, stretched to 16 bits.
    fn get(&self, x: usize, y: usize, channel: usize) -> u16 {
        let index = x * self.strides[0] + y * self.strides[1] + channel * self.strides[2];
        match &self.buffer {
            DecodingResult::U8(bytes) if self.bits == 8 => u16::from(bytes[index]) * 257,
            DecodingResult::U8(packed) => {
                let bit = index * self.bits;
                u16::from(packed[bit / 8] << (bit % 8) >> (8 - self.bits)) * (u16::MAX / ((1 << self.bits) - 1))
            }
            DecodingResult::U16(samples) => samples[index],
            DecodingResult::F32(samples) => (samples[index] * 65_535.0) as u16,
            _ => unreachable!("other kinds of sample are refused on reading"),
        }
    }
}

fn divide_by_alpha(pixel: &mut [u8]) {
    if let [color @ .., alpha @ 1..=255] = pixel {
        color.iter_mut().for_each(|byte| *byte = (f32::from(*byte) * 255.0 / f32::from(*alpha)).round() as u8);
    }
}

/// By the full-range BT.601 matrix, as in JPEG.
fn ycbcr_to_rgb(pixel: &mut [u8]) {
    let (luma, blue, red) = (f32::from(pixel[0]), f32::from(pixel[1]) - 128.0, f32::from(pixel[2]) - 128.0);
    let rgb = luma + blue * Vec3::new(0.0, -0.344_136, 1.772) + red * Vec3::new(1.402, -0.714_136, 0.0);
    pixel.copy_from_slice(&rgb.round().to_array().map(|value| value as u8));
}
