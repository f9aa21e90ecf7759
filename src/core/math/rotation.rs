//! Quarter turns of the picture, for monitors that are mounted on their sides.

use glam::{UVec2, Vec2};
use strum::{Display, EnumString, VariantNames};

/// Clockwise, and named in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString, VariantNames)]
pub enum Rotation {
    /// Upright.
    #[strum(serialize = "0")]
    None,
    /// 90°.
    #[strum(serialize = "90")]
    Quarter,
    /// Upside down.
    #[strum(serialize = "180")]
    Half,
    /// 270°.
    #[strum(serialize = "270")]
    ThreeQuarters,
}

impl Rotation {
    /// The window's size from the picture's, or the other way round.
    pub(crate) fn rotated_size(self, size: UVec2) -> UVec2 {
        if matches!(self, Self::Quarter | Self::ThreeQuarters) { UVec2::new(size.y, size.x) } else { size }
    }

    /// The point of the upright picture that shows at a point of the window; both from 0 to 1, with the origin top left.
    pub(crate) fn window_to_image_uv(self, shown: Vec2) -> Vec2 {
        match self {
            Self::None => shown,
            Self::Quarter => Vec2::new(shown.y, 1.0 - shown.x),
            Self::Half => Vec2::ONE - shown,
            Self::ThreeQuarters => Vec2::new(1.0 - shown.y, shown.x),
        }
    }
}
