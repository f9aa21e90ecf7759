//! Removes a flat background from a logo, as in a JPEG on white.

use std::ops::Range;

use glam::{IVec2, Vec3, Vec4};
use rayon::prelude::*;

use super::tile::Tile;

/// A colour this near to the background's is background, which allows for a JPEG's noise. Out of 255, as all below.
pub const NOISE: f32 = 14.0;
/// Beside an edge, a JPEG rings by up to this share of the edge's contrast.
const RINGING: f32 = 0.1;
/// Anywhere in the blocks around an edge, it leaves specks of up to this share.
const RINGING_PEAK: f32 = 0.22;
const BLOCK_SIDE: i32 = 16;
/// How far a soft edge reaches, in pixels.
const EDGE_REACH: i32 = 2;

/// Makes the background transparent. A pixel on an edge is a mix of the background and of the ink beside it, so it gets
/// that ink's colour, and its share of the mix as alpha. This leaves no fringe.
pub fn remove(tile: &Tile<4>, background: Vec3) -> Tile<4> {
    let blocks = tile.size.map(|side| side.div_ceil(BLOCK_SIDE as u32)).as_ivec2();
    let block_peak = |index: i32| {
        let corner = IVec2::new(index % blocks.x, index / blocks.x) * BLOCK_SIDE;
        let pixels = square(0..BLOCK_SIDE).filter_map(|step| straight(tile, corner + step));
        pixels.map(|pixel| pixel.truncate().distance(background)).fold(0.0, f32::max)
    };
    let peaks: Vec<_> = (0..blocks.element_product()).into_par_iter().map(block_peak).collect();
    let strongest_near = |place: IVec2| {
        let around = square(-1..2).map(|step| (place / BLOCK_SIDE + step).clamp(IVec2::ZERO, blocks - 1));
        around.map(|block| peaks[(block.y * blocks.x + block.x) as usize]).fold(0.0, f32::max)
    };
    let keyed = |place: IVec2| {
        let own = straight(tile, place)?;
        let offset = own.truncate() - background;
        if offset.length() <= NOISE / 2.0 {
            return None;
        }
        let around = square(-EDGE_REACH..EDGE_REACH + 1);
        // The tile may have been trimmed to the ink, so what lies beyond it counts as background.
        let offsets =
            around.map(|step| straight(tile, place + step).map_or(Vec3::ZERO, |pixel| pixel.truncate() - background));
        let (nearest, ink) = offsets.fold((f32::MAX, offset), |(nearest, ink), other| {
            (nearest.min(other.length()), if other.length_squared() > ink.length_squared() { other } else { ink })
        });
        if nearest <= NOISE && ink.length() < RINGING_PEAK * strongest_near(place) {
            return None;
        }
        let floor = (NOISE / ink.length()).max(RINGING);
        if nearest > floor * ink.length() {
            return Some(own);
        }
        let share = (offset.dot(ink) / ink.length_squared() - floor) / (1.0 - floor - RINGING).max(f32::EPSILON);
        let colour = if share >= 1.0 { own.truncate() } else { background + ink };
        Some(colour.extend(own.w * share.clamp(0.0, 1.0)))
    };
    let width = tile.size.x as i32;
    let pixels = (0..tile.size.element_product() as i32).into_par_iter().map(|index| {
        keyed(IVec2::new(index % width, index / width)).unwrap_or_default().round().to_array().map(|value| value as u8)
    });
    Tile::from_straight_rgba(tile.size, pixels.collect::<Vec<_>>().into_flattened())
}

fn square(range: Range<i32>) -> impl Iterator<Item = IVec2> {
    range.clone().flat_map(move |y| range.clone().map(move |x| IVec2::new(x, y)))
}

/// None outside the tile, and where it is transparent.
pub fn straight(tile: &Tile<4>, place: IVec2) -> Option<Vec4> {
    let place = Some(place.as_uvec2()).filter(|place| place.cmplt(tile.size).all())?;
    let pixel = Vec4::from_array(tile.bytes.as_chunks().0[(place.y * tile.size.x + place.x) as usize].map(f32::from));
    (pixel.w > 0.0).then(|| (pixel.truncate() * 255.0 / pixel.w).extend(pixel.w))
}
