//! Ink that was drawn earlier, standing in for fonts and logos that are no longer there.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::tile::Tile;
use super::{Ink, InkPixel};
use crate::core::math::Rect;

/// Artwork as it was drawn at one scale.
pub struct Raster {
    pub pixels_per_unit: f32,
    pub ink: Ink,
}

impl Raster {
    /// Draws it again at another scale, on blank ink.
    pub(super) fn redraw(&self, ink: &mut Ink, pixels_per_unit: f32) {
        let (ratio, margin) = (pixels_per_unit / self.pixels_per_unit, Vec2::splat(Ink::MARGIN as f32));
        let target = Rect { min: -margin, max: self.ink.size.as_vec2() - margin }.placed(ratio, margin);
        let rgba = |pixel: &InkPixel| {
            let [red, green, blue] = pixel.colour.unwrap_or_default();
            [red, green, blue, pixel.coverage]
        };
        let bytes = Vec::from_iter(self.ink.pixels.iter().map(rgba)).into_flattened();
        Tile::from_straight_rgba(self.ink.size, bytes).stretched(target).print(ink, target, 0);

        // Letters cannot be averaged, nor can the lack of a colour: each pixel takes those of its strongest source.
        let (width, reach) = (ink.size.x as usize, 0.5 * ratio.recip().max(1.0));
        ink.pixels.par_iter_mut().enumerate().filter(|(_, pixel)| pixel.coverage > 0).for_each(|(index, pixel)| {
            let centre = (Vec2::new((index % width) as f32, (index / width) as f32) + 0.5 - target.min) / ratio;
            let (corner, size) = Rect { min: centre - reach, max: centre + reach }.touched();
            let sources = (0..size.y as i32).flat_map(|y| (0..size.x as i32).map(move |x| corner + IVec2::new(x, y)));
            let source = sources.map(|at| self.ink.pixel(at)).fold(InkPixel::default(), InkPixel::stronger);
            *pixel = InkPixel { colour: source.colour.and(pixel.colour), letter: source.letter, ..*pixel };
        });
    }
}
