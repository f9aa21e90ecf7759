//! HEIC and AVIF: one container around two codecs. Phones store a grid of tiles, which is read a row of tiles at a time.

mod av1;
mod hevc;
mod tile;

use tile::{TILE_BYTES_PER_PIXEL, nclx};

use anyhow::{Context as _, Result, bail, ensure};
use glam::UVec2;
use heic_rs::context::Context;
use heic_rs::ftyp::FileType;
use heic_rs::hevc::Frame;
use heic_rs::{Brand, MatrixCoefficients, Mirror, Nclx, PixelLayout, Range, Rotation, Transform};
use image::metadata::Orientation;

use super::colour::{self, Channels};
use super::{Canvas, Caption, Fit, MemoryPermit, Photo, Unsupported, limits};

pub fn read(bytes: &[u8], fit: Fit, permit: &mut MemoryPermit) -> Result<Photo> {
    // `Context::open` would refuse AVIF by its brand, though only the codec differs.
    let ftyp = FileType { major: Brand::Mif1, effective: Brand::Mif1, minor_version: 0, compatible_count: 0 };
    let file = Context { file: bytes, ftyp, meta: heic_rs::meta::parse(bytes)? };
    let primary = file.meta.primary;
    let properties = file.props(primary)?;
    let mut colors = Layer::open(&file, primary, PixelLayout::Rgba8, permit)?;
    let alpha = file.alpha_item(primary)?.map(|item| Layer::open(&file, item, PixelLayout::Gray8, permit));
    let mut alpha = alpha.transpose()?.filter(|alpha| alpha.size == colors.size);

    let (left, top, width, height) = match properties.clap() {
        Some(aperture) => heic_rs::transform::crop_rect(colors.size.x, colors.size.y, aperture)?,
        None => (0, 0, colors.size.x, colors.size.y),
    };
    let profile = colour::icc_profile(properties.icc)
        .or_else(|| colors.coding.and_then(|coding| colour::coded_profile(coding.primaries, coding.transfer)));
    // The Exif orientation only repeats these turns.
    let turns = properties.transforms.iter().map(turn);
    let mut canvas = Canvas::new(UVec2::new(width, height), turns, Channels::Rgba, profile, fit)?;
    for y in top..top + height {
        let row = colors.row(y, permit)?;
        if let Some(alpha) = &mut alpha {
            set_alpha(row, alpha.row(y, permit)?);
        }
        canvas.push(&row[left as usize * 4..][..width as usize * 4])?;
    }

    let xmp = file.xmp_item(primary).and_then(|item| file.item_data(item).ok());
    let caption = Caption::from_metadata(xmp.as_deref(), file.exif(primary).unwrap_or_default(), None);
    canvas.finish(caption)
}

fn turn(transform: &Transform) -> Orientation {
    match transform {
        Transform::Crop(_) | Transform::Rotate(Rotation::None) => Orientation::NoTransforms,
        Transform::Rotate(Rotation::Ccw90) => Orientation::Rotate270,
        Transform::Rotate(Rotation::Ccw180) => Orientation::Rotate180,
        Transform::Rotate(Rotation::Ccw270) => Orientation::Rotate90,
        // heic-rs has the names of the two mirrors the other way round from libheif and libavif.
        Transform::Mirror(Mirror::LeftRight) => Orientation::FlipVertical,
        Transform::Mirror(Mirror::TopBottom) => Orientation::FlipHorizontal,
    }
}

/// The colours or the alpha of a photo, as a grid of one or more tiles.
struct Layer<'a> {
    file: &'a Context<'a>,
    size: UVec2,
    tiles: Vec<u32>,
    columns: usize,
    layout: PixelLayout,
    /// The container's description of the colours, or else the first tile's.
    coding: Option<Nclx>,
    /// The latest row of tiles, and the rows of pixels that it covers.
    band: Vec<u8>,
    band_rows: std::ops::Range<u32>,
}

impl<'a> Layer<'a> {
    fn open(file: &'a Context<'a>, item: u32, layout: PixelLayout, permit: &mut MemoryPermit) -> Result<Self> {
        let properties = file.props(item)?;
        let size = UVec2::from(file.coded_size(item, &properties)?);
        limits::pixel_count(size)?;
        let (columns, tiles) = file.grid(item)?.map_or((1, vec![item]), |(grid, tiles)| (grid.columns, tiles));
        // A file that is still being copied is refused before any work is spent on it.
        tiles.iter().try_for_each(|tile| file.item_data(*tile).map(drop))?;
        let (columns, coding) = (columns as usize, properties.nclx);
        let mut layer = Self { file, size, tiles, columns, layout, coding, band: Vec::new(), band_rows: 0..0 };
        layer.decode_band(permit)?;
        Ok(layer)
    }

    /// Rows must be asked for from the top down.
    fn row(&mut self, y: u32, permit: &mut MemoryPermit) -> Result<&mut [u8]> {
        while y >= self.band_rows.end {
            self.decode_band(permit)?;
        }
        let row_bytes = self.size.x as usize * self.layout.bytes_per_pixel();
        Ok(&mut self.band[(y - self.band_rows.start) as usize * row_bytes..][..row_bytes])
    }

    fn decode_band(&mut self, permit: &mut MemoryPermit) -> Result<()> {
        let row_bytes = self.size.x as usize * self.layout.bytes_per_pixel();
        let tiles: Vec<u32> = self.tiles.drain(..self.columns.min(self.tiles.len())).collect();
        let mut filled_bytes = 0;
        for tile in self.decode_tiles(&tiles, permit)? {
            if filled_bytes == 0 {
                permit.claim_pixels(UVec2::new(self.size.x, tile.height), 4)?;
                self.band.resize(row_bytes * tile.height as usize, 0);
                self.band_rows = self.band_rows.end..self.band_rows.end + tile.height;
            }
            ensure!(tile.height as usize == self.band_rows.len(), "its tiles differ in size");
            let used_bytes = tile.row_bytes().min(row_bytes - filled_bytes);
            for (to, from) in self.band.chunks_exact_mut(row_bytes).zip(tile.data.chunks_exact(tile.row_bytes())) {
                to[filled_bytes..][..used_bytes].copy_from_slice(&from[..used_bytes]);
            }
            filled_bytes += used_bytes;
            if filled_bytes == row_bytes {
                return Ok(());
            }
        }
        bail!("its tiles do not cover it")
    }

    /// In this layer's layout. A tile of colours may have an alpha of its own, as the grids of some AVIF encoders do.
    fn decode_tiles(&mut self, items: &[u32], permit: &mut MemoryPermit) -> Result<Vec<heic_rs::Image>> {
        let Some(&first) = items.first() else { return Ok(Vec::new()) };
        let (frames, stream_coding) = decode_frames(self.file, items, permit)?;
        let coding = *self.coding.get_or_insert(self.file.props(first)?.nclx.unwrap_or(stream_coding));
        let tile = |(frame, &item): (Frame, &u32)| {
            let mut tile = convert(&frame, coding, self.layout)?;
            let has_colours = self.layout == PixelLayout::Rgba8;
            if let Some(alpha) = self.file.alpha_item(item)?.filter(|_| has_colours && item != self.file.meta.primary) {
                let (frames, coding) = decode_frames(self.file, &[alpha], permit)?;
                let alpha = convert(&frames[0], coding, PixelLayout::Gray8)?;
                ensure!(
                    (alpha.width, alpha.height) == (tile.width, tile.height),
                    "a tile and its alpha differ in size"
                );
                set_alpha(&mut tile.data, &alpha.data);
            }
            Ok(tile)
        };
        frames.into_iter().zip(items).map(tile).collect()
    }
}

/// One frame for each of at least one item, and what their stream says of their colours.
fn decode_frames(file: &Context, items: &[u32], permit: &mut MemoryPermit) -> Result<(Vec<Frame>, Nclx)> {
    match &file.meta.item(items[0]).context("a tile is lost")?.item_type {
        b"hvc1" => {
            let tile = |&item| Ok((file.props(item)?.hvcc.context("a tile has no header")?, file.item_data(item)?));
            hevc::decode(&items.iter().map(tile).collect::<Result<Vec<_>>>()?, permit)
        }
        b"av01" => {
            let tile = |&item| {
                let size = UVec2::from(file.coded_size(item, &file.props(item)?)?);
                permit.claim_pixels(size, TILE_BYTES_PER_PIXEL * items.len() as u64)?;
                av1::decode(size, file.item_data(item)?.into_owned())
            };
            let (frames, codings): (_, Vec<_>) = items.iter().map(tile).collect::<Result<_>>()?;
            Ok((frames, codings[0]))
        }
        other => bail!(Unsupported(format!("it is coded as {}", other.escape_ascii()))),
    }
}

fn convert(frame: &Frame, mut coding: Nclx, layout: PixelLayout) -> Result<heic_rs::Image> {
    if coding.matrix == MatrixCoefficients::Unspecified {
        coding.matrix = MatrixCoefficients::Bt601;
    }
    if layout == PixelLayout::Gray8 {
        // Alpha always spans the whole range, whatever its stream says.
        coding.range = Range::Full;
    }
    Ok(heic_rs::color::convert(frame, None, coding, layout, u64::MAX, Some(1))?)
}

fn set_alpha(rgba: &mut [u8], alpha: &[u8]) {
    rgba.as_chunks_mut::<4>().0.iter_mut().zip(alpha).for_each(|(pixel, alpha)| pixel[3] = *alpha);
}
