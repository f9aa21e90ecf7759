//! Conversions from the renderer's premultiplied pixels to what files hold.

use glam::{DVec4, UVec2, UVec4};

/// How colour is stored beside alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Alpha {
    /// Colour at full strength, which is what most programs assume.
    #[default]
    Straight,
    /// Colour multiplied by alpha, as if matted with black.
    Premultiplied,
}

/// 255 / alpha in 16.16 fixed point, and 0 for an alpha of 0.
static GAINS: [u32; 256] = {
    let mut gains = [0; 256];
    let mut alpha = 1;
    while alpha < gains.len() {
        gains[alpha] = (255u32 << 16).div_ceil(alpha as u32);
        alpha += 1;
    }
    gains
};

fn straight(channel: u8, alpha: u8) -> u8 {
    ((u32::from(channel) * GAINS[usize::from(alpha)] + (1 << 15)) >> 16).min(255) as u8
}

/// Converts to straight alpha. Transparent pixels stay black.
pub fn unpremultiply(pixels: &mut [[u8; 4]]) {
    for pixel in pixels {
        if let [r, g, b, a @ 1..=254] = *pixel {
            *pixel = [straight(r, a), straight(g, a), straight(b, a), a];
        }
    }
}

/// Packs the pixels as RGB at the start of their own memory.
pub fn discard(pixels: &mut [[u8; 4]]) -> &[u8] {
    let count = pixels.len();
    let bytes = pixels.as_flattened_mut();
    for index in 0..count {
        bytes.copy_within(index * 4..index * 4 + 3, index * 3);
    }
    &bytes[..count * 3]
}

/// The side of the square cells over which [`ColourExtender`] averages.
const CELL_PIXELS: usize = 4;

/// Converts to straight alpha for codecs that blur colour across pixels, where black under transparent ones would
/// show as a dark fringe.
pub struct ColourExtender {
    width: usize,
    columns: usize,
    /// The premultiplied sum of each cell, inside a border of empty cells.
    cell_sums: Vec<UVec4>,
    /// For pixels far from anything visible: the mean colour of the last frame that had one.
    backdrop: [u8; 3],
}

impl ColourExtender {
    /// For frames of `size` pixels.
    pub fn new(size: UVec2) -> Self {
        let [columns, rows] = size.to_array().map(|side| (side as usize).div_ceil(CELL_PIXELS) + 2);
        Self { width: size.x as usize, columns, cell_sums: vec![UVec4::ZERO; columns * rows], backdrop: [0; 3] }
    }

    /// Gives transparent pixels the colour of their surroundings, and un-premultiplies the rest.
    pub fn apply(&mut self, pixels: &mut [[u8; 4]]) {
        self.sum_cells(pixels);
        let total = self.cell_sums.iter().map(|sum| sum.as_dvec4()).sum();
        self.backdrop = mean_colour(total).unwrap_or(self.backdrop);

        let mut colors = Vec::new();
        for (row, band) in pixels.chunks_mut(self.width * CELL_PIXELS).enumerate() {
            colors.clear();
            colors.extend((1..self.columns - 1).map(|column| self.colour_near((row + 1) * self.columns + column)));
            for line in band.chunks_mut(self.width) {
                for (x, pixel) in line.iter_mut().enumerate() {
                    *pixel = straight_near(*pixel, colors[x / CELL_PIXELS]);
                }
            }
        }
    }

    fn sum_cells(&mut self, pixels: &[[u8; 4]]) {
        self.cell_sums.fill(UVec4::ZERO);
        for (y, line) in pixels.chunks(self.width).enumerate() {
            let sums = &mut self.cell_sums[(y / CELL_PIXELS + 1) * self.columns + 1..];
            for (x, pixel) in line.iter().enumerate().filter(|(_, pixel)| pixel[3] != 0) {
                sums[x / CELL_PIXELS] += UVec4::from(pixel.map(u32::from));
            }
        }
    }

    fn colour_near(&self, cell: usize) -> [u8; 3] {
        let three_around = |middle: usize| self.cell_sums[middle - 1..=middle + 1].iter().sum::<UVec4>();
        let nine_around = || three_around(cell - self.columns) + three_around(cell) + three_around(cell + self.columns);
        mean_colour(self.cell_sums[cell].as_dvec4())
            .or_else(|| mean_colour(nine_around().as_dvec4()))
            .unwrap_or(self.backdrop)
    }
}

fn mean_colour(premultiplied_sum: DVec4) -> Option<[u8; 3]> {
    let alpha = premultiplied_sum.w;
    (alpha > 0.0).then(|| (premultiplied_sum.truncate() * 255.0 / alpha + 0.5).to_array().map(|value| value as u8))
}

/// Many straight colours premultiply to the same faint pixel, and all to a transparent one. Choosing the nearest to
/// `wanted` keeps rounding noise out of the brighter pixels that share its chroma.
fn straight_near([r, g, b, a]: [u8; 4], wanted: [u8; 3]) -> [u8; 4] {
    if a == 0 {
        return [wanted[0], wanted[1], wanted[2], 0];
    }
    let slack = (GAINS[usize::from(a)] >> 17).saturating_sub(1) as u8;
    let nearest = |channel, wanted: u8| {
        let exact = straight(channel, a);
        wanted.max(exact.saturating_sub(slack)).min(exact.saturating_add(slack))
    };
    [nearest(r, wanted[0]), nearest(g, wanted[1]), nearest(b, wanted[2]), a]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn premultiply([r, g, b, a]: [u8; 4]) -> [u8; 4] {
        let [r, g, b] = [r, g, b].map(|channel| (f64::from(channel) * f64::from(a) / 255.0).round() as u8);
        [r, g, b, a]
    }

    #[test]
    fn every_pixel_survives_the_round_trip() {
        let original: Vec<_> = (0..=255).flat_map(|a| (0..=a).map(move |c| [c, a - c, c / 2, a])).collect();
        let mut plain = original.clone();
        unpremultiply(&mut plain);
        for (pixel, plain) in original.into_iter().zip(plain) {
            assert_eq!(premultiply(plain), pixel);
            assert_eq!(premultiply(straight_near(pixel, [0, 255, 90])), pixel);
        }
    }

    #[test]
    fn transparent_pixels_take_the_nearest_color_and_else_the_mean() {
        let mut pixels = vec![[0; 4]; 41 * 3];
        pixels[3] = [100, 0, 0, 100];
        pixels[41 * 2 + 40] = [0, 0, 100, 100];
        let mut extender = ColourExtender::new(UVec2::new(41, 3));
        extender.apply(&mut pixels);
        assert_eq!(pixels[2..5], [[255, 0, 0, 0], [255, 0, 0, 100], [255, 0, 0, 0]]);
        assert_eq!([pixels[20], pixels[39]], [[128, 0, 128, 0], [0, 0, 255, 0]]);

        pixels.fill([0; 4]);
        extender.apply(&mut pixels);
        assert_eq!(pixels[3], [128, 0, 128, 0]);
    }
}
