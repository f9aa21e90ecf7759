//! What is laid over a finished frame: the transition between scenes, the preview's timeline, and the panel.

use std::rc::Rc;

use anyhow::Result;
use glam::Vec4;

use super::UiMesh;
use crate::core::math::PixelRect;
use crate::gpu::{Blend, DrawPass, Program, shaders};

#[derive(Clone)]
pub enum Overlay {
    /// The colour is premultiplied.
    Flat {
        area: PixelRect,
        colour: Vec4,
    },
    /// Black specks over this share of the frame.
    Crumble {
        covered: f32,
    },
    UiMesh(Rc<UiMesh>),
}

impl Overlay {
    pub fn draw(&self, pass: &DrawPass) -> Result<()> {
        let over = |shader| Program::fullscreen(shader, 0, Blend::Over);
        match *self {
            Self::UiMesh(ref mesh) => mesh.draw(pass),
            Self::Flat { area, colour } => pass.draw(&over(&shaders::RECTANGLE_FRAG), &[], &colour, area, 1),
            Self::Crumble { covered } => {
                let push = pass.frame.size().as_vec2().extend(covered);
                pass.draw(&over(&shaders::CRUMBLE_FRAG), &[], &push, pass.frame, 1)
            }
        }
    }
}
