//! The raster that titles are sampled from.

use anyhow::{Result, ensure};
use glam::{IVec2, UVec2, Vec2};

/// Text or a logo, drawn at one scale. Pixel (x, y) spans x to x + 1 and y to y + 1, with y downwards.
#[derive(Clone, Debug, PartialEq)]
pub struct Ink {
    /// Width and height in pixels, margins included.
    pub size: UVec2,
    /// Row by row from the top.
    pub pixels: Vec<InkPixel>,
    /// How many letters have ink; a logo is one letter.
    pub letters: u16,
}

/// One pixel of [`Ink`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InkPixel {
    /// How much of the pixel is covered.
    pub coverage: u8,
    /// The straight sRGB of emoji and logos; `None` where the title's colour applies.
    pub colour: Option<[u8; 3]>,
    /// The letter's index in reading order.
    pub letter: u16,
}

impl Ink {
    /// Empty pixels on each side. The top left of the ink's bounds is at exactly (`MARGIN`, `MARGIN`).
    pub const MARGIN: u32 = 2;
    /// The longest side of a raster, in pixels.
    pub const MAX_SIDE: u32 = 16_384;
    /// The most pixels in a raster.
    pub const MAX_PIXELS: u32 = 64_000_000;

    /// An empty raster with room for ink of this size.
    pub fn blank(ink_size_px: Vec2, letters: u16) -> Result<Self> {
        let size = ink_size_px.ceil() + 2.0 * Self::MARGIN as f32;
        ensure!(
            size.max_element() <= Self::MAX_SIDE as f32 && size.element_product() <= Self::MAX_PIXELS as f32,
            "the text or logo would be {}x{} pixels, past the limit of {} a side or {} million in all: make it smaller",
            size.x,
            size.y,
            Self::MAX_SIDE,
            Self::MAX_PIXELS / 1_000_000
        );
        let size = size.as_uvec2();
        Ok(Self { size, pixels: vec![InkPixel::default(); size.element_product() as usize], letters })
    }

    /// The pixel in this column and row; empty outside the raster.
    pub fn pixel(&self, at: IVec2) -> InkPixel {
        self.index(at).map_or_else(InkPixel::default, |index| self.pixels[index])
    }

    /// The most covered of the four pixels around a position, so that a point on an edge finds its colour and letter.
    pub fn pixel_near(&self, position: Vec2) -> InkPixel {
        let corner = (position - 0.5).floor().as_ivec2();
        [IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|offset| self.pixel(corner.saturating_add(offset)))
            .into_iter()
            .fold(self.pixel(corner), InkPixel::stronger)
    }

    /// Coverages add up, so that joined letters meet without a seam.
    pub(super) fn add(&mut self, at: IVec2, pixel: InkPixel) {
        if let Some(index) = self.index(at) {
            let below = self.pixels[index];
            let coverage = below.coverage.saturating_add(pixel.coverage);
            self.pixels[index] = InkPixel { coverage, ..pixel.stronger(below) };
        }
    }

    fn index(&self, at: IVec2) -> Option<usize> {
        let at = at.as_uvec2();
        at.cmplt(self.size).all().then(|| (at.y * self.size.x + at.x) as usize)
    }
}

impl InkPixel {
    pub(super) fn stronger(self, other: Self) -> Self {
        if other.coverage > self.coverage { other } else { self }
    }
}
