//! Smooth noise, baked once into a tile that repeats, so that each of millions of look-ups is cheap.

use std::f64::consts::TAU;

use glam::{FloatExt, IVec2, Vec2};
use noise::{NoiseFn, Perlin};

pub struct NoiseTile {
    /// In [-1, 1], row by row.
    values: Vec<f32>,
}

impl NoiseTile {
    pub const SIDE: i32 = 128;
    /// About how many noise cells lie along one side.
    pub const CELLS_PER_SIDE: f32 = 8.0;

    pub fn new(seed: u64) -> Self {
        let perlin = Perlin::new((seed ^ seed >> 32) as u32);
        // Sampling 4D noise on a torus makes both axes wrap.
        let circle = |step: i32| {
            let (sin, cos) = (TAU * f64::from(step) / f64::from(Self::SIDE)).sin_cos();
            [sin, cos].map(|value| 0.37 + value * f64::from(Self::CELLS_PER_SIDE) / TAU)
        };
        let values = Self::texels().map(|texel| {
            let ([a, b], [c, d]) = (circle(texel.x), circle(texel.y));
            perlin.get([a, b, c, d]) as f32
        });
        let mut values: Vec<_> = values.collect();
        let peak = values.iter().fold(f32::MIN_POSITIVE, |peak, value| peak.max(value.abs()));
        values.iter_mut().for_each(|value| *value /= peak);
        Self { values }
    }

    /// In [-1, 1]. One unit of `point` is about one noise cell.
    pub fn at(&self, point: Vec2) -> f32 {
        let point = point * (Self::SIDE as f32 / Self::CELLS_PER_SIDE);
        let (corner, fraction) = (point.floor().as_ivec2(), point - point.floor());
        let row = |y| self.texel(corner + IVec2::new(0, y)).lerp(self.texel(corner + IVec2::new(1, y)), fraction.x);
        row(0).lerp(row(1), fraction.y)
    }

    /// Two decorrelated samples.
    pub fn vector_at(&self, point: Vec2) -> Vec2 {
        Vec2::new(self.at(point), self.at(point.perp() + Self::CELLS_PER_SIDE * 0.43))
    }

    /// A flow with no sources or sinks, row by row: the curl of two octaves. No vector is longer than one.
    pub fn curl(&self) -> Vec<Vec2> {
        let potential = |texel: IVec2| self.texel(texel) + 0.22 * self.texel(texel.perp() * 3);
        let slope = |texel: IVec2, axis: IVec2| potential(texel + axis) - potential(texel - axis);
        let flow: Vec<_> =
            Self::texels().map(|texel| Vec2::new(slope(texel, IVec2::Y), -slope(texel, IVec2::X))).collect();
        let max_length = flow.iter().fold(f32::MIN_POSITIVE, |max_length, vector| max_length.max(vector.length()));
        flow.into_iter().map(|vector| vector / max_length).collect()
    }

    fn texels() -> impl Iterator<Item = IVec2> {
        (0..Self::SIDE).flat_map(|y| (0..Self::SIDE).map(move |x| IVec2::new(x, y)))
    }

    fn texel(&self, texel: IVec2) -> f32 {
        let wrapped = texel & (Self::SIDE - 1);
        self.values[(wrapped.y * Self::SIDE + wrapped.x) as usize]
    }
}
