//! Triangles with one texture, laid over a finished frame: the panel.

use std::ops::Range;
use std::rc::Rc;

use anyhow::Result;

use crate::core::layout::UiBatch;
use crate::core::math::PixelRect;
use crate::gpu::{Bind, Blend, Buffer, DrawPass, Image, Program, Topology, shaders};

pub struct UiMesh {
    /// Three [`crate::core::layout::UiVertex`] for each triangle.
    pub vertices: Buffer,
    pub texture: Rc<Image>,
    /// Runs of vertices, each with the pixels that it may touch.
    pub batches: Vec<(Range<u32>, PixelRect)>,
}

impl UiMesh {
    pub(super) fn draw(&self, pass: &DrawPass) -> Result<()> {
        let program = Program {
            vertex: &shaders::UI_VERT,
            fragment: &shaders::UI_FRAG,
            variant: 0,
            blend: Blend::Over,
            topology: Topology::Triangles,
        };
        let binds = [Bind::Storage(&self.vertices), Bind::Image(&self.texture)];
        self.batches.iter().try_for_each(|(vertices, within)| {
            let batch = UiBatch { pixel_to_clip: 2.0 / pass.frame.size().as_vec2(), first: vertices.start };
            pass.draw(&program, &binds, &batch, *within, vertices.len() as u32 / 3)
        })
    }
}
