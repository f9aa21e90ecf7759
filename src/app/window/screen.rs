//! One window that a playback shows on: the only one, or one monitor of a wall.

use std::sync::Arc;

use glam::UVec2;
use winit::window::Window;

use crate::gpu::Swapchain;

pub struct Screen {
    /// None until its first frame, and from a loss until it has been made anew.
    pub swapchain: Option<Swapchain>,
    pub window: Arc<Window>,
    /// Its index among the wall's monitors.
    pub place: usize,
}

impl Screen {
    pub fn new(window: Arc<Window>, place: usize) -> Self {
        Self { swapchain: None, window, place }
    }
}

pub fn size_of_window(window: &Window) -> UVec2 {
    UVec2::from_array(window.inner_size().into())
}
