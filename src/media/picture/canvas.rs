//! Where every format's rows go: to sRGB, to their fitted size, and at last upright.

use anyhow::{Context, Result, ensure};
use glam::{UVec2, Vec2};
use image::metadata::Orientation;
use image::{DynamicImage, RgbaImage};
use moxcms::ColorProfile;

use super::colour::{Channels, ToSrgb};
use super::{Caption, Fit, Photo, Picture, Resampler, limits};
use crate::core::math::Rect;

/// Receives a photo's rows, as they are stored.
pub struct Canvas {
    stored_size: UVec2,
    turns: Vec<Orientation>,
    row_bytes: usize,
    rows_missing: u32,
    to_srgb: ToSrgb,
    rgba: Vec<u8>,
    resampler: Resampler,
}

impl Canvas {
    /// The turns, which are applied in their order, wait until the picture is small.
    pub fn new(
        stored_size: UVec2,
        turns: impl IntoIterator<Item = Orientation>,
        channels: Channels,
        profile: Option<ColorProfile>,
        fit: Fit,
    ) -> Result<Self> {
        limits::pixel_count(stored_size)?;
        let (turns, size) = (Vec::from_iter(turns), stored_size.as_vec2());
        let crop = match fit {
            Fit::Square(_) => Rect::around(size / 2.0, Vec2::splat(size.min_element())),
            Fit::Within(_) => Rect { min: Vec2::ZERO, max: size },
            Fit::Part(part, _) => {
                let corners =
                    [part.shares().min, part.shares().max].map(|it| turns.iter().rfold(it, before_turn) * size);
                corners.into_iter().fold(Rect::EMPTY, Rect::including)
            }
        };
        let fitted = match fit {
            Fit::Square(side) => UVec2::splat(side),
            Fit::Within(side) | Fit::Part(_, side) => {
                let scale = (f64::from(side) / f64::from(crop.size().max_element())).min(1.0);
                (crop.size().as_dvec2() * scale).round().as_uvec2()
            }
        };
        Ok(Self {
            turns,
            stored_size,
            row_bytes: stored_size.x as usize * channels.count(),
            rows_missing: stored_size.y,
            to_srgb: ToSrgb::new(channels, profile),
            rgba: vec![0; stored_size.x as usize * 4],
            resampler: Resampler::new(stored_size, crop, fitted.max(UVec2::ONE)),
        })
    }

    pub fn row_bytes(&self) -> usize {
        self.row_bytes
    }

    /// Takes the next whole rows, with a byte for each channel.
    pub fn push(&mut self, rows: &[u8]) -> Result<()> {
        for row in rows.chunks_exact(self.row_bytes).take(self.rows_missing as usize) {
            self.to_srgb.convert(row, &mut self.rgba)?;
            self.resampler.push(&self.rgba);
            self.rows_missing -= 1;
        }
        Ok(())
    }

    pub fn finish(self, caption: Caption) -> Result<Photo> {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        ensure!(self.rows_missing == 0, "its last {} rows are missing", self.rows_missing);
        let Picture { size, rgba } = self.resampler.finish();
        let mut image = DynamicImage::from(RgbaImage::from_raw(size.x, size.y, rgba).context("rows are missing")?);
        let mut full_size = self.stored_size;
        for turn in self.turns {
            image.apply_orientation(turn);
            if matches!(turn, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH) {
                full_size = UVec2::new(full_size.y, full_size.x);
            }
        }
        let picture = Picture { size: UVec2::new(image.width(), image.height()), rgba: image.into_bytes() };
        Ok(Photo { picture, full_size, caption })
    }
}

/// Where a point was before a turn, in shares of the picture.
fn before_turn(Vec2 { x, y }: Vec2, turn: &Orientation) -> Vec2 {
    Vec2::from(match turn {
        Orientation::NoTransforms => (x, y),
        Orientation::Rotate90 => (y, 1.0 - x),
        Orientation::Rotate180 => (1.0 - x, 1.0 - y),
        Orientation::Rotate270 => (1.0 - y, x),
        Orientation::FlipHorizontal => (1.0 - x, y),
        Orientation::FlipVertical => (x, 1.0 - y),
        Orientation::Rotate90FlipH => (y, x),
        Orientation::Rotate270FlipH => (1.0 - y, 1.0 - x),
    })
}
