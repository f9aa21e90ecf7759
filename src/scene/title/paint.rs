//! The title's own colour, or its gradient across an area.

use glam::{Vec2, Vec3};

use super::shape::heading;
use crate::core::math::{Rect, colour};
use crate::show::TitleSettings;

pub struct Paint {
    colours: Vec<Vec3>,
    centre: Vec2,
    /// A point's dot product with this, from the centre, is its place in the gradient less one half.
    axis: Vec2,
}

impl Paint {
    pub fn new(settings: &TitleSettings, area: Rect) -> Self {
        let direction = heading(settings.gradient_angle);
        Self { colours: settings.colours(), centre: area.centre(), axis: direction / direction.abs().dot(area.size()) }
    }

    pub fn at(&self, point: Vec2) -> Vec3 {
        colour::along(&self.colours, 0.5 + (point - self.centre).dot(self.axis))
    }

    /// None for a gradient.
    pub fn only_colour(&self) -> Option<Vec3> {
        (self.colours.len() == 1).then(|| self.colours[0])
    }
}
