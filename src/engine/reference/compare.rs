//! Holds a drawn frame against the expected one, with room for how GPUs round and filter.

use image::{Rgb, RgbImage};

use super::draw::FRAME;

/// Out of 255.
const MOST_MEAN_DIFFERENCE: f64 = 0.6;
/// A pixel is wrong if a channel is off by more than this, out of 255.
const WRONG_DIFFERENCE: u8 = 20;
const MOST_WRONG_PIXELS: usize = 12;

pub struct Comparison {
    pub mean_difference: f64,
    pub wrong_pixels: usize,
    /// The expected frame, the drawn one, and their difference.
    pictures: [RgbImage; 3],
}

impl Comparison {
    pub(super) fn new(expected: RgbImage, drawn: RgbImage) -> Self {
        let difference =
            |x, y| Rgb([0, 1, 2].map(|channel| expected[(x, y)][channel].abs_diff(drawn[(x, y)][channel])));
        let differences = RgbImage::from_fn(expected.width(), expected.height(), difference);
        Self {
            mean_difference: differences.iter().map(|&step| f64::from(step)).sum::<f64>() / differences.len() as f64,
            wrong_pixels: differences
                .pixels()
                .filter(|pixel| pixel.0.iter().any(|&step| step > WRONG_DIFFERENCE))
                .count(),
            pictures: [expected, drawn, differences],
        }
    }

    pub fn is_right(&self) -> bool {
        self.mean_difference <= MOST_MEAN_DIFFERENCE && self.wrong_pixels <= MOST_WRONG_PIXELS
    }

    /// The expected frame, the drawn one, and their difference four times as bright.
    pub fn side_by_side(&self) -> RgbImage {
        let (width, height) = self.pictures[0].dimensions();
        RgbImage::from_fn(3 * width, height, |x, y| {
            let gain = if x < 2 * width { 1 } else { 4 };
            Rgb(self.pictures[(x / width) as usize][(x % width, y)].0.map(|value| value.saturating_mul(gain)))
        })
    }
}

/// The means of 2×2 pixels, so that a particle which lands a fraction of a pixel away counts for little.
pub(super) fn halved(rgba: &[u8]) -> RgbImage {
    let at = |x: u32, y: u32, channel: usize| u32::from(rgba[(y * FRAME.x + x) as usize * 4 + channel]);
    RgbImage::from_fn(FRAME.x / 2, FRAME.y / 2, |x, y| {
        let sum = |channel| (0..4).map(|corner| at(2 * x + corner % 2, 2 * y + corner / 2, channel)).sum::<u32>();
        Rgb([0, 1, 2].map(|channel| ((sum(channel) + 2) / 4) as u8))
    })
}
