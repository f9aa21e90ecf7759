//! What is laid over a finished frame: the curtain between scenes, the preview's timeline, and the panel.

use std::rc::Rc;

use anyhow::Result;
use glam::Vec4;

use super::Sheet;
use crate::gpu::{Blend, DrawPass, Program, shaders};
use crate::math::PixelRect;

#[derive(Clone)]
pub enum Patch {
    /// The colour is premultiplied.
    Flat {
        area: PixelRect,
        colour: Vec4,
    },
    /// Black specks over this share of the frame.
    Crumbs {
        covered: f32,
    },
    Sheet(Rc<Sheet>),
}

impl Patch {
    pub(super) fn draw(&self, pass: &DrawPass) -> Result<()> {
        let over = |shader| Program::covering(shader, 0, Blend::Over);
        match *self {
            Self::Sheet(ref sheet) => sheet.draw(pass),
            Self::Flat { area, colour } => pass.draw(&over(&shaders::PATCH_FRAG), &[], &colour, area, 1),
            Self::Crumbs { covered } => {
                let push = pass.frame.size().as_vec2().extend(covered);
                pass.draw(&over(&shaders::CRUMBLE_FRAG), &[], &push, pass.frame, 1)
            }
        }
    }
}
