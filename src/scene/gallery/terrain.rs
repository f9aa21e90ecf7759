//! The shape of the ground. Particles on the GPU and nodes on the CPU both come from [`LAYERS`], so they cannot part.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, IVec2};

use crate::core::layout::{self, FIRST_HEIGHT_LAYER, FOG_DENSITY, JITTER_X_LAYER, JITTER_Z_LAYER, LAYER_COUNT};
use crate::core::math::simplex::Octave;

/// The side of a cell, in world units.
pub const CELL_SIZE: f64 = layout::CELL_SIZE as f64;

/// One term of the terrain: `weight × noise + bias`.
///
/// Shaders get it as a [`layout::NoiseLayer`].
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Layer {
    /// The noise.
    pub wave: Octave,
    /// What the noise is multiplied by.
    pub weight: f32,
    /// What is then added.
    pub bias: f32,
}

/// Every term of the terrain. Each quantity is the sum over its range of this table.
pub const LAYERS: [Layer; LAYER_COUNT as usize] = [
    Layer::new(0.0028, 7.0, 0.85, 0.12),
    Layer::new(0.0011, 19.0, 0.5, 0.0),
    Layer::new(0.027, 3.0, 0.45, 0.0),
    Layer::new(0.23, 11.0, 0.55, 0.0),
    Layer::new(0.0013, 4.0, -40.0, 0.0),
    Layer::new(0.0006, 32.0, -90.0, 0.0),
    Layer::new(200.0, 12.0, 10.0, 0.0),
    Layer::new(0.3, 0.0, 8.0, -4.0),
    Layer::new(0.4, 0.0, 8.0, -4.0),
];
/// The layers of the density.
pub const DENSITY: Range<usize> = 0..FIRST_HEIGHT_LAYER as usize;
/// The layers of a particle's height.
pub const HEIGHT: Range<usize> = DENSITY.end..JITTER_X_LAYER as usize;
/// The hills alone: the height without its roughness.
pub const SMOOTH_HEIGHT: Range<usize> = HEIGHT.start..HEIGHT.end - 1;
/// The layer that shifts a particle along x.
pub const JITTER_X: Range<usize> = HEIGHT.end..JITTER_Z_LAYER as usize;
/// The layer that shifts a particle along z.
pub const JITTER_Z: Range<usize> = JITTER_X.end..LAYERS.len();

impl Layer {
    const fn new(frequency: f64, offset: f64, weight: f32, bias: f32) -> Self {
        Self { wave: Octave::new(frequency * CELL_SIZE, offset), weight, bias }
    }
}

fn sum(layers: Range<usize>, noise: impl Fn(&Octave) -> f32) -> f32 {
    LAYERS[layers].iter().map(|layer| layer.weight * noise(&layer.wave) + layer.bias).sum()
}

/// The cell that holds a world (x, z).
pub fn cell_at(ground: DVec2) -> IVec2 {
    (ground / CELL_SIZE).floor().as_ivec2()
}

/// How thickly a cell is settled. Below 0 it is a hole, and it may pass 1.
pub fn density(cell: IVec2) -> f32 {
    sum(DENSITY, |wave| wave.at(cell))
}

/// Where a cell's first particle lies, and so its node.
pub fn position(cell: IVec2) -> DVec3 {
    let corner = cell.as_dvec2() * CELL_SIZE;
    let [x, y, z] = [JITTER_X, HEIGHT, JITTER_Z].map(|layers| f64::from(sum(layers, |wave| wave.at(cell))));
    DVec3::new(corner.x + x, y, corner.y + z)
}

/// A cell's 16 random bits, as `terrain_fill.comp` has them.
pub fn seed(cell: IVec2) -> u16 {
    let hash = |x: u32| {
        let x = (x ^ x >> 16).wrapping_mul(0x7feb_352d);
        let x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
        x ^ x >> 16
    };
    hash(hash(cell.x as u32).wrapping_add(cell.y as u32)) as u16
}

/// The height of the hills at any world (x, z). Particles lie within 10 units of it.
pub fn smooth_height(ground: DVec2) -> f64 {
    sum(SMOOTH_HEIGHT, |wave| wave.between(ground / CELL_SIZE)).into()
}

/// How much light the fog lets through from a view depth. A `thickness` of 1 is the usual fog.
pub fn fog(depth: f32, thickness: f32) -> f32 {
    (-(FOG_DENSITY * thickness * depth).powi(2)).exp()
}
