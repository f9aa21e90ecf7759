//! The curve that the adaptive mode moves along, from a profile as it is written down to an eighth of its work.

/// A place on the curve. Particles thin out smoothly, and resolution falls in steps of a twelfth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quality {
    /// From 0, the profile's own, to [`Self::LOWEST`].
    pub level: f32,
}

impl Quality {
    pub const LOWEST: u8 = 12;
    pub const LEVELS_TO_HALVE: f32 = 4.0;
    /// Glow and trails fade out over this many of the last levels.
    const FADING_LEVELS: f32 = 3.0;

    /// The share of the particles that is drawn. They grow to make up for it.
    pub fn density(self) -> f32 {
        (-self.level / Self::LEVELS_TO_HALVE).exp2()
    }

    /// The share of the terrain's reach. The far distance is mostly fog, and costs by its area.
    pub fn reach(self) -> f32 {
        self.density().powf(0.3)
    }

    /// The particles' resolution, as a share of the profile's.
    pub fn resolution(self) -> f32 {
        Self { level: self.level.round() }.density().sqrt()
    }

    /// The share of the glow and of the trails.
    pub fn effects(self) -> f32 {
        ((f32::from(Self::LOWEST) - self.level) / Self::FADING_LEVELS).min(1.0)
    }
}
