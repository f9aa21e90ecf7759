//! Resizing in linear light, a row at a time.

use std::collections::VecDeque;
use std::sync::LazyLock;

use glam::{UVec2, Vec2, Vec4};
use moxcms::TransferCharacteristics::Srgb;

use super::Picture;
use crate::core::math::Rect;

/// Enough that every sRGB byte comes back from linear light unchanged.
const LINEAR_STEPS: usize = 1 << 14;
/// Clear pixels keep a trace of weight, so that their colour survives and texture filtering meets no black there.
const LEAST_ALPHA: f32 = 1e-4;

static SRGB_TO_LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| Srgb.linearize(byte as f64 / 255.0) as f32));
static LINEAR_TO_SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..=LINEAR_STEPS).map(|step| (Srgb.gamma(step as f64 / LINEAR_STEPS as f64) * 255.0).round() as u8).collect()
});

/// Takes a picture's rows from the top, and keeps only the few sums that later rows still add to.
pub struct Resampler {
    columns: Vec<Taps>,
    rows: Vec<Taps>,
    rows_taken: usize,
    rows_made: usize,
    /// The latest row, linear and premultiplied.
    light: Vec<Vec4>,
    /// Unfinished output rows from `rows_made` on, still at the input's width.
    sums: VecDeque<Vec<Vec4>>,
    output: Picture,
}

impl Resampler {
    /// Maps a `crop` of a picture of size `input` onto one of size `output`.
    pub fn new(input: UVec2, crop: Rect, output: UVec2) -> Self {
        Self {
            columns: Taps::along(input.x, [crop.min.x, crop.max.x], output.x),
            rows: Taps::along(input.y, [crop.min.y, crop.max.y], output.y),
            rows_taken: 0,
            rows_made: 0,
            light: vec![Vec4::ZERO; input.x as usize],
            sums: VecDeque::new(),
            output: Picture { size: output, rgba: Vec::with_capacity(output.x as usize * output.y as usize * 4) },
        }
    }

    /// Takes the next row, as sRGB with straight alpha.
    pub fn push(&mut self, rgba: &[u8]) {
        let y = self.rows_taken;
        self.rows_taken += 1;
        let fed = self.rows[self.rows_made..].partition_point(|taps| taps.first <= y);
        if fed == 0 {
            return;
        }
        linearize(rgba, &mut self.light);
        self.sums.resize_with(fed, || vec![Vec4::ZERO; self.light.len()]);
        for (sum, taps) in self.sums.iter_mut().zip(&self.rows[self.rows_made..]) {
            add_weighted(sum, &self.light, taps.weights[y - taps.first]);
        }
        while let Some(sum) = self.sums.pop_front_if(|_| self.rows[self.rows_made].end() == y + 1) {
            self.output.rgba.extend(self.columns.iter().flat_map(|taps| encode(taps.apply(&sum))));
            self.rows_made += 1;
        }
    }

    /// The picture, once every row has been pushed.
    pub fn finish(self) -> Picture {
        self.output
    }
}

fn linearize(rgba: &[u8], light: &mut [Vec4]) {
    let linear = &*SRGB_TO_LINEAR;
    for (light, &[r, g, b, a]) in light.iter_mut().zip(rgba.as_chunks().0) {
        let color = Vec4::new(linear[usize::from(r)], linear[usize::from(g)], linear[usize::from(b)], 1.0);
        *light = color * (f32::from(a) * (1.0 / 255.0) + LEAST_ALPHA);
    }
}

fn add_weighted(sum: &mut [Vec4], light: &[Vec4], weight: f32) {
    for (sum, light) in sum.iter_mut().zip(light) {
        *sum += *light * weight;
    }
}

fn encode(light: Vec4) -> [u8; 4] {
    let srgb = &*LINEAR_TO_SRGB;
    let steps = light * (LINEAR_STEPS as f32 / light.w) + 0.5;
    let byte = |step: f32| srgb[(step as usize).min(LINEAR_STEPS)];
    [byte(steps.x), byte(steps.y), byte(steps.z), (light.w * 255.0 + 0.5) as u8]
}

/// The run of input pixels that makes one output pixel.
struct Taps {
    first: usize,
    weights: Vec<f32>,
}

impl Taps {
    fn along(input: u32, [start, end]: [f32; 2], output: u32) -> Vec<Self> {
        let step = f64::from(end - start) / f64::from(output);
        let (margin, width) = (f64::from(start), step.max(1.0));
        let taps = |index: u32| {
            let center = margin + (f64::from(index) + 0.5) * step;
            let first = (center - 2.0 * width).round() as usize;
            let end = ((center + 2.0 * width).round() as usize).min(input as usize);
            let weights = (first..end).map(|pixel| catmull_rom((pixel as f64 + 0.5 - center) / width));
            let total: f64 = weights.clone().sum();
            Self { first, weights: weights.map(|weight| (weight / total) as f32).collect() }
        };
        (0..output).map(taps).collect()
    }

    fn end(&self) -> usize {
        self.first + self.weights.len()
    }

    fn apply(&self, row: &[Vec4]) -> Vec4 {
        row[self.first..].iter().zip(&self.weights).map(|(light, weight)| *light * *weight).sum()
    }
}

/// Sharp with little ringing, and exact where the size does not change.
fn catmull_rom(distance: f64) -> f64 {
    match distance.abs() {
        x if x < 1.0 => (1.5 * x - 2.5) * x * x + 1.0,
        x if x < 2.0 => ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0,
        _ => 0.0,
    }
}

impl Picture {
    /// This picture followed by each half of it, down to one pixel.
    pub fn with_mipmaps(self) -> Vec<Picture> {
        std::iter::successors(Some(self), |level| (level.size != UVec2::ONE).then(|| level.halved())).collect()
    }

    fn halved(&self) -> Picture {
        let mut resampler = Resampler::new(
            self.size,
            Rect { min: Vec2::ZERO, max: self.size.as_vec2() },
            (self.size / 2).max(UVec2::ONE),
        );
        self.rgba.chunks_exact(self.size.x as usize * 4).for_each(|row| resampler.push(row));
        resampler.finish()
    }
}
