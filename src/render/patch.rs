//! Flat colour over a finished frame: the fade between scenes, and the preview's timeline.

use anyhow::Result;
use glam::Vec4;

use crate::gpu::{Blend, DrawPass, Program, shaders};
use crate::math::PixelRect;

#[derive(Clone, Copy)]
pub struct Patch {
    pub area: PixelRect,
    /// Premultiplied.
    pub colour: Vec4,
}

impl Patch {
    pub(super) fn draw(&self, pass: &DrawPass) -> Result<()> {
        let program = Program::covering(&shaders::PATCH_FRAG, 0, Blend::Over);
        pass.draw(&program, &[], &self.colour, self.area, 1)
    }
}
