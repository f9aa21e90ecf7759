//! Small rasters, and how they are placed on [`Ink`] at any scale and fraction of a pixel.

use glam::{IVec2, UVec2, Vec2};

use super::{Ink, InkPixel};
use crate::core::math::Rect;

/// Pixels of coverage (one channel) or of premultiplied RGBA (four).
pub struct Tile<const CHANNELS: usize> {
    pub size: UVec2,
    pub bytes: Vec<u8>,
}

impl<const CHANNELS: usize> Tile<CHANNELS> {
    fn rows(&self) -> impl Iterator<Item = &[[u8; CHANNELS]]> {
        self.bytes.as_chunks().0.chunks_exact(self.size.x.max(1) as usize)
    }

    /// The pixels that are not wholly transparent.
    pub fn ink_bounds(&self) -> Option<Rect> {
        let inked = |pixel: &[u8; CHANNELS]| pixel[CHANNELS - 1] > 0;
        let rows = self.rows().enumerate().filter_map(|(y, row)| {
            let (first, last) = (row.iter().position(inked)?, row.iter().rposition(inked)?);
            Some(Rect { min: Vec2::new(first as f32, y as f32), max: Vec2::new(last as f32, y as f32) + 1.0 })
        });
        rows.reduce(Rect::union)
    }

    pub fn cropped(&self, to: Rect) -> Self {
        let (corner, size) = to.touched();
        let rows = self.rows().skip(corner.y as usize).take(size.y as usize);
        let rows: Vec<_> = rows.map(|row| row[corner.x as usize..][..size.x as usize].as_flattened()).collect();
        Self { size, bytes: rows.concat() }
    }

    /// The pixels that `target` touches, once the tile is stretched over it.
    pub fn stretched(&self, target: Rect) -> Self {
        let (corner, size) = target.touched();
        let (start, length) = (target.min - corner.as_vec2(), target.size());
        let columns = taps(self.size.x, start.x, length.x, size.x);
        let row_bytes = self.size.x as usize * CHANNELS;
        let mut blended = vec![0.0; row_bytes];
        let mut bytes = Vec::with_capacity(size.element_product() as usize * CHANNELS);
        for (first_row, weights) in taps(self.size.y, start.y, length.y, size.y) {
            blended.fill(0.0);
            for (row, weight) in self.bytes.chunks_exact(row_bytes).skip(first_row).zip(weights) {
                blended.iter_mut().zip(row).for_each(|(sum, &value)| *sum += weight * f32::from(value));
            }
            for (first_column, weights) in &columns {
                let pixels = &blended.as_chunks::<CHANNELS>().0[*first_column..];
                bytes.extend((0..CHANNELS).map(|channel| {
                    (pixels.iter().zip(weights).map(|(pixel, weight)| pixel[channel] * weight).sum::<f32>() + 0.5) as u8
                }));
            }
        }
        Self { size, bytes }
    }

    /// Adds the tile to the ink, with its first pixel on the first that `target` touches.
    pub fn print(&self, ink: &mut Ink, target: Rect, letter: u16) {
        let (corner, _) = target.touched();
        for (row, y) in self.rows().zip(corner.y..) {
            for (pixel, x) in row.iter().zip(corner.x..).filter(|(pixel, _)| pixel[CHANNELS - 1] > 0) {
                let coverage = pixel[CHANNELS - 1];
                let straight = |value: u8| (f32::from(value) * 255.0 / f32::from(coverage) + 0.5) as u8;
                let colour = pixel.first_chunk::<3>().map(|rgb| rgb.map(straight));
                ink.add(IVec2::new(x, y), InkPixel { coverage, colour, letter });
            }
        }
    }
}

impl Tile<4> {
    pub fn from_straight_rgba(size: UVec2, mut bytes: Vec<u8>) -> Self {
        for [rgb @ .., alpha] in bytes.as_chunks_mut::<4>().0 {
            *rgb = rgb.map(|value| ((u16::from(value) * u16::from(*alpha) + 127) / 255) as u8);
        }
        Self { size, bytes }
    }
}

/// For each target pixel on one axis, the first source pixel it reads and the weights from there on: an exact
/// average by area when shrinking, linear interpolation when enlarging, and a sharp outer edge either way.
fn taps(source_pixels: u32, start: f32, length: f32, target_pixels: u32) -> Vec<(usize, Vec<f32>)> {
    let end = source_pixels as f32;
    let footprint = end / length;
    let tap = |target: u32| {
        let centre = (target as f32 + 0.5 - start) * footprint;
        let span = |width: f32| ((centre - width / 2.0).clamp(0.0, end), (centre + width / 2.0).clamp(0.0, end));
        let (covered, (from, to)) = (span(footprint), span(footprint.max(1.0)));
        let gain = (covered.1 - covered.0) / footprint / (to - from).max(f32::EPSILON);
        let overlap = |source: usize| to.min(source as f32 + 1.0) - from.max(source as f32);
        (from as usize, (from as usize..to.ceil() as usize).map(|source| overlap(source) * gain).collect())
    };
    (0..target_pixels).map(tap).collect()
}
