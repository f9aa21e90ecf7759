//! Axis-aligned rectangles.

use glam::{IVec2, UVec2, Vec2};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    /// Holds nothing, and changes no union.
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn including(self, point: Vec2) -> Self {
        self.union(Self { min: point, max: point })
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Scales about the origin, then moves.
    pub fn placed(self, scale: f32, offset: Vec2) -> Self {
        Self { min: self.min * scale + offset, max: self.max * scale + offset }
    }

    /// The first pixel that it touches, and how many it touches each way: at least one.
    pub fn touched(self) -> (IVec2, UVec2) {
        (self.min.floor().as_ivec2(), (self.max.ceil() - self.min.floor()).as_uvec2().max(UVec2::ONE))
    }

    /// Where a point lies, from (0, 0) at the top left to (1, 1) at the bottom right.
    pub fn share_of(self, point: Vec2) -> Vec2 {
        (point - self.min) / self.size().max(Vec2::splat(f32::MIN_POSITIVE))
    }

    /// The pixels of a `target` that this touches, at `scale` pixels to one of its units.
    pub fn pixels(self, scale: f32, target: UVec2) -> PixelRect {
        let (min, max) = ((self.min * scale).floor().as_ivec2(), (self.max * scale).ceil().as_ivec2());
        PixelRect { min, max }.intersect(PixelRect::covering(target))
    }
}

/// Whole pixels, from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelRect {
    pub min: IVec2,
    pub max: IVec2,
}

impl PixelRect {
    pub fn covering(size: UVec2) -> Self {
        Self { min: IVec2::ZERO, max: size.as_ivec2() }
    }

    pub fn intersect(self, other: Self) -> Self {
        let common = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        if common.is_empty() { Self::covering(UVec2::ZERO) } else { common }
    }

    /// The square blocks of pixels that it touches.
    pub fn in_blocks(self, side: u32) -> Self {
        Self { min: self.min / side as i32, max: (self.max + side as i32 - 1) / side as i32 }
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpge(self.max).any()
    }

    pub fn size(self) -> UVec2 {
        (self.max - self.min).as_uvec2()
    }
}
