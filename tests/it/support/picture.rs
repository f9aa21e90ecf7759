//! Pictures that the program wrote or showed.

use glam::UVec2;
use image::RgbaImage;

/// Straight RGBA.
#[derive(PartialEq)]
pub struct Picture(pub RgbaImage);

impl Picture {
    #[track_caller]
    pub fn decode(file: &[u8]) -> Self {
        Self(image::load_from_memory(file).unwrap().into_rgba8())
    }

    pub fn size(&self) -> UVec2 {
        self.0.dimensions().into()
    }

    pub fn at(&self, place: UVec2) -> [u8; 4] {
        self.0.get_pixel(place.x, place.y).0
    }

    pub fn pixels(&self) -> impl Iterator<Item = [u8; 4]> {
        self.0.pixels().map(|pixel| pixel.0)
    }

    /// How many pixels have exactly this colour.
    pub fn count(&self, colour: [u8; 4]) -> usize {
        self.pixels().filter(|&pixel| pixel == colour).count()
    }

    /// The largest difference in any channel of any pixel; 255 if the sizes differ.
    pub fn difference(&self, other: &Self) -> u8 {
        let differences = self.0.iter().zip(other.0.iter()).map(|(own, theirs)| own.abs_diff(*theirs));
        differences.max().filter(|_| self.size() == other.size()).unwrap_or(u8::MAX)
    }
}
