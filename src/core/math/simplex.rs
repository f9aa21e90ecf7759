//! 2D simplex noise over an integer grid that is as exact far from the origin as near it.
//!
//! The noise repeats every 289 lattice cells, so a skewed coordinate can be held as a 64-bit fraction of 289,
//! where overflow is the same as wrapping round the period. Only the place inside one lattice cell is ever a float.
//! [`Octave::at`] needs nothing that GLSL lacks.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, IVec2, UVec2, Vec2};

use crate::core::layout::{NOISE_PERIOD as PERIOD, NOISE_UNSKEW as UNSKEW};

const SKEW: f64 = 0.366_025_403_784_438_65;
const TWO_TO_32: f64 = (1u64 << 32) as f64;

/// One frequency of noise. Cell (x, z) lies at the skewed coordinates `a·x + b·z + c` and `b·x + a·z + c`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Octave {
    /// What one cell adds along its own axis, as a fraction of the period.
    pub a: u64,
    /// What one cell adds along the other axis, as a fraction of the period.
    pub b: u64,
    /// Where cell (0, 0) lies on both axes, as a fraction of the period.
    pub c: u64,
}

impl Octave {
    /// The octave `noise(step × cell + offset)`. Neither argument may be negative.
    pub const fn new(step: f64, offset: f64) -> Self {
        Self {
            a: fraction_of_period(step * (1.0 + SKEW)),
            b: fraction_of_period(step * SKEW),
            c: fraction_of_period(offset * (1.0 + 2.0 * SKEW)),
        }
    }

    /// The noise at a cell, in [−1, 1].
    pub fn at(&self, cell: IVec2) -> f32 {
        noise(self.skewed(cell.x, cell.y), self.skewed(cell.y, cell.x))
    }

    /// The noise anywhere, in units of cells. Only for octaves whose step is shorter than the period.
    pub fn between(&self, cells: DVec2) -> f32 {
        let (cell, within) = (cells.floor().as_ivec2(), cells.fract_gl());
        let part = |own: f64, other: f64| (self.a as f64 * own + self.b as f64 * other) as u64;
        noise(
            self.skewed(cell.x, cell.y).wrapping_add(part(within.x, within.y)),
            self.skewed(cell.y, cell.x).wrapping_add(part(within.y, within.x)),
        )
    }

    fn skewed(&self, own: i32, other: i32) -> u64 {
        self.a.wrapping_mul(own as u64).wrapping_add(self.b.wrapping_mul(other as u64)).wrapping_add(self.c)
    }
}

const fn fraction_of_period(value: f64) -> u64 {
    (value % PERIOD as f64 / PERIOD as f64 * TWO_TO_32 * TWO_TO_32) as u64
}

/// The lattice cell of a skewed coordinate, and how far into that cell it lies.
fn split(skewed: u64) -> (u32, f32) {
    let product = (skewed >> 32) * u64::from(PERIOD);
    ((product >> 32) as u32, product as u32 as f32 / TWO_TO_32 as f32)
}

fn permute(value: u32) -> u32 {
    value * (34 * value + 1) % PERIOD
}

fn noise(u: u64, v: u64) -> f32 {
    let ((column, across), (row, down)) = (split(u), split(v));
    let corner = |step: UVec2| {
        let skewed = Vec2::new(across, down) - step.as_vec2();
        let offset = skewed - skewed.element_sum() * UNSKEW;
        let hash = permute(permute(row + step.y) + column + step.x);
        let ring = (hash % 41) as f32 * (2.0 / 41.0) - 1.0;
        let gradient = Vec2::new(ring - (ring + 0.5).floor(), ring.abs() - 0.5);
        let kernel = (0.5 - offset.length_squared()).max(0.0).powi(4);
        kernel * (1.792_842_9 - 0.853_734_73 * gradient.length_squared()) * gradient.dot(offset)
    };
    let middle = if across >= down { UVec2::X } else { UVec2::Y };
    130.0 * (corner(UVec2::ZERO) + corner(middle) + corner(UVec2::ONE))
}
