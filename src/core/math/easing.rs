//! Easing curves. Shaders get them as tables, so they are written only here.

use strum::{Display, EnumString, VariantNames};

/// A way from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Curve {
    /// At one speed.
    Linear,
    /// Starts fast, and slows down.
    QuadOut,
    /// Starts slowly, and speeds up.
    CubicIn,
    /// Slow at both ends.
    QuadInOut,
    /// Slow at both ends, and gentler in between.
    Smoothstep,
    /// Overshoots, and swings back.
    Elastic,
}

impl Curve {
    pub(crate) fn at(self, t: f32) -> f32 {
        let t = t.clamp(0.0, 1.0);
        match self {
            Self::Linear => t,
            Self::QuadOut => 1.0 - (1.0 - t).powi(2),
            Self::CubicIn => t.powi(3),
            Self::QuadInOut if t < 0.5 => 2.0 * t * t,
            Self::QuadInOut => 1.0 - 2.0 * (1.0 - t).powi(2),
            Self::Smoothstep => t * t * (3.0 - 2.0 * t),
            Self::Elastic => 1.0 - (-6.0 * t).exp() * (10.0 * t).cos(),
        }
    }
}
