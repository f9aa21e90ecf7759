//! Where a particle or a texel gets its colour: its own, or the title's `color`, which can then change live.

use glam::{Vec2, Vec3, Vec4};

use super::TitleSettings;
use crate::core::layout::{PAINT_STOPS, Paint};
use crate::core::math::Rect;
use crate::core::math::packing::{pack_unorm_2x16, pack_unorm_4x8};
use crate::settings::MAX_GRADIENT_STOPS;

const _: () = assert!(PAINT_STOPS as usize > MAX_GRADIENT_STOPS);

#[derive(Clone, Copy, Debug)]
pub enum InkColour {
    /// With straight alpha.
    Own(Vec4),
    /// The title's colour, at a place along its gradient from 0 to 1.
    Painted { place: f32, alpha: f32 },
}

impl InkColour {
    /// As `shaders/scene/title/paint.glsl` reads it.
    pub fn pack(self) -> u32 {
        match self {
            Self::Own(colour) => Some(pack_unorm_4x8(colour)).filter(|word| word >> 24 != 0).unwrap_or(0),
            Self::Painted { place, alpha } => pack_unorm_2x16(Vec2::X * place) | pack_unorm_4x8(Vec4::Z * alpha),
        }
    }
}

impl From<Vec4> for InkColour {
    fn from(colour: Vec4) -> Self {
        Self::Own(colour)
    }
}

/// The direction and extent of the gradient across an area.
pub struct GradientAxis {
    centre: Vec2,
    /// A point's dot product with this, from the centre, is its place in the gradient less one half.
    axis: Vec2,
}

impl GradientAxis {
    pub fn new(settings: &TitleSettings, area: Rect) -> Self {
        let direction = heading(settings.gradient_angle);
        Self { centre: area.centre(), axis: direction / direction.abs().dot(area.size()) }
    }

    pub fn paint(&self, point: Vec2, alpha: f32) -> InkColour {
        InkColour::Painted { place: (0.5 + (point - self.centre).dot(self.axis)).clamp(0.0, 1.0), alpha }
    }
}

/// Which colours a title's particles have between them.
#[derive(Clone, Copy, Default)]
pub struct ColourUse {
    has_painted: bool,
    first_own: Option<Vec3>,
    has_several_own: bool,
}

impl ColourUse {
    pub fn including(self, colour: InkColour) -> Self {
        match colour {
            InkColour::Painted { .. } => Self { has_painted: true, ..self },
            InkColour::Own(own) => {
                let first = self.first_own.unwrap_or(own.truncate());
                Self {
                    first_own: Some(first),
                    has_several_own: self.has_several_own || first != own.truncate(),
                    ..self
                }
            }
        }
    }

    /// The colour of them all, if they share one under these gradient stops.
    pub fn only_colour(self, stops: &[Vec3]) -> Option<Vec3> {
        let mut all = stops.iter().copied().filter(|_| self.has_painted).chain(self.first_own);
        all.next().filter(|&first| !self.has_several_own && all.all(|colour| colour == first))
    }
}

impl Paint {
    pub fn of(stops: &[Vec3]) -> Self {
        let last = stops.len() - 1;
        Self { stops: std::array::from_fn(|index| stops[index.min(last)].extend(last as f32).into()) }
    }

    pub fn is_gradient(&self) -> bool {
        self.stops[0][3] > 0.0
    }
}

/// A unit vector in the frame, whose y runs down, for an angle where 0 is right and 90 up.
pub fn heading(degrees: f32) -> Vec2 {
    Vec2::from_angle(-degrees.to_radians())
}
