//! Decides which background colour, if any, is removed from a logo.

use std::path::Path;

use anyhow::{Context, Result};
use glam::{IVec2, Vec2, Vec3, Vec4};

use super::drawing::Drawing;
use super::key::{NOISE, straight};
use crate::core::math::Rect;

const PROBE_SIDE: f32 = 128.0;

/// A background fills this share of the border, and leaves this share of all pixels for the logo.
const FLAT_SHARE: f32 = 0.85;

const LEAST_INK: f32 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    /// Keeps the background.
    None,
    /// Keeps it, and says that it could be removed.
    Suggest,
    /// Removes the colour of the border, if that is flat.
    Auto,
    /// From 0 to 1.
    Colour(Vec3),
}

pub fn apply(drawing: Drawing, key: Key, path: &Path) -> Result<Drawing> {
    let name = path.display();
    let background = match key {
        Key::None => None,
        Key::Colour(colour) => Some(colour * 255.0),
        Key::Suggest | Key::Auto => flat_background(&drawing),
    };
    match background {
        Some(_) if key == Key::Suggest => {
            log::info!("{name} has a flat background, which dissolves with it: --key auto removes it");
            Ok(drawing)
        }
        Some(colour) => {
            drawing.keyed(colour).with_context(|| format!("the key leaves nothing of {name}: choose another"))
        }
        None => Ok(drawing),
    }
}

fn flat_background(drawing: &Drawing) -> Option<Vec3> {
    let probe = drawing.stretched(Rect { min: Vec2::ZERO, max: Vec2::splat(PROBE_SIDE) });
    let side = PROBE_SIDE as i32;
    // One pixel in, past the soft edge of a rectangle.
    let ring = (1..side - 1).flat_map(|along| [(along, 1), (along, side - 2), (1, along), (side - 2, along)]);
    let border = Vec::from_iter(ring.filter_map(|place| straight(&probe, place.into())));
    let median = Vec3::from_array(std::array::from_fn(|channel| {
        let mut values = Vec::from_iter(border.iter().map(|pixel| pixel[channel]));
        values.sort_by(f32::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or_default()
    }));
    let is_background = |pixel: &Vec4| pixel.truncate().distance(median) <= NOISE;
    let flat = border.iter().filter(|pixel| pixel.w > 250.0 && is_background(pixel)).count();
    let all = (0..side * side).filter_map(|index| straight(&probe, IVec2::new(index % side, index / side)));
    let ink = all.filter(|pixel| !is_background(pixel)).count();
    (flat as f32 >= FLAT_SHARE * 4.0 * (PROBE_SIDE - 2.0) && ink as f32 >= LEAST_INK * PROBE_SIDE * PROBE_SIDE)
        .then_some(median)
}
