//! What one window or canvas shows of a playback's frame.

use glam::{UVec2, Vec2};

use super::Canvas;
use crate::core::math::{PixelRect, Rotation};
use crate::gpu::{Buffer, Swapchain};
use crate::render::Overlay;

#[derive(Clone, Copy, PartialEq)]
pub struct View {
    /// In the pixels of the upright frame.
    pub part: PixelRect,
    pub rotation: Rotation,
}

impl View {
    pub fn whole(frame: UVec2) -> Self {
        Self { part: PixelRect::covering(frame), rotation: Rotation::None }
    }

    /// Where a point of the window, in shares of that, lies in the frame, in shares of that.
    pub fn place_in_frame(&self, in_window: Vec2, frame: UVec2) -> Vec2 {
        let in_part = self.rotation.window_to_image_uv(in_window) * self.part.size().as_vec2();
        (self.part.min.as_vec2() + in_part) / frame.as_vec2()
    }
}

/// Where a view's picture goes.
pub enum Target<'a> {
    /// Nowhere: the frame only leaves its trails.
    Trails,
    Canvas(&'a Canvas),
    /// To a canvas, and from there to memory that the CPU can read.
    Readback(&'a Canvas, &'a Buffer),
    /// To a window, under some overlays.
    Window(&'a mut Swapchain, &'a [Overlay]),
}

#[derive(Clone, PartialEq)]
pub struct DisplayFault {
    pub message: String,
    /// Whether nothing shows at all.
    pub no_monitor: bool,
}
