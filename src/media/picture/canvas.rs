//! Where every format's rows go: to sRGB, to their fitted size, and at last upright.

use anyhow::{Context, Result, ensure};
use glam::UVec2;
use image::metadata::Orientation;
use image::{DynamicImage, RgbaImage};
use moxcms::ColorProfile;

use super::colour::{Channels, ToSrgb};
use super::{Caption, Fit, Photo, Picture, Resampler, limits};

/// Receives a photo's rows, as they are stored.
pub struct Canvas {
    stored_size: UVec2,
    row_bytes: usize,
    rows_missing: u32,
    to_srgb: ToSrgb,
    rgba: Vec<u8>,
    resampler: Resampler,
}

impl Canvas {
    /// Neither fit depends on which way is up, so turning can wait until the picture is small.
    pub fn new(stored_size: UVec2, channels: Channels, profile: Option<ColorProfile>, fit: Fit) -> Result<Self> {
        limits::pixel_count(stored_size)?;
        let (crop, fitted) = match fit {
            Fit::Square(side) => (UVec2::splat(stored_size.min_element()), UVec2::splat(side)),
            Fit::Within(side) => {
                let scale = (f64::from(side) / f64::from(stored_size.max_element())).min(1.0);
                (stored_size, (stored_size.as_dvec2() * scale).round().as_uvec2())
            }
        };
        Ok(Self {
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

    /// Applies the turns in their order.
    pub fn finish(self, turns: impl IntoIterator<Item = Orientation>, caption: Caption) -> Result<Photo> {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        ensure!(self.rows_missing == 0, "its last {} rows are missing", self.rows_missing);
        let Picture { size, rgba } = self.resampler.finish();
        let mut image = DynamicImage::from(RgbaImage::from_raw(size.x, size.y, rgba).context("rows are missing")?);
        let mut full_size = self.stored_size;
        for turn in turns {
            image.apply_orientation(turn);
            if matches!(turn, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH) {
                full_size = UVec2::new(full_size.y, full_size.x);
            }
        }
        let picture = Picture { size: UVec2::new(image.width(), image.height()), rgba: image.into_bytes() };
        Ok(Photo { picture, full_size, caption })
    }
}
