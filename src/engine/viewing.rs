//! What a window may change from one frame to the next, without the scene being set up again.

use anyhow::Result;

use super::Engine;
use crate::core::quality::Quality;
use crate::gpu::Commands;
use crate::render::Renderer;
use crate::render::params::{Afterimage, FrameParams};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct ViewOverrides {
    pub quality: Quality,
    /// Colours each pixel by how many particles were shaded there.
    pub shows_overdraw: bool,
}

impl ViewOverrides {
    pub(super) fn adjust(self, look: FrameParams) -> FrameParams {
        let effects = self.quality.effects();
        let (afterimage, trailed) = (Afterimage(look.afterimage.0 * effects), look.trailed && effects > 0.0);
        if self.shows_overdraw {
            look.as_overdraw()
        } else {
            FrameParams { afterimage, trailed, glow: look.glow * effects, ..look }
        }
    }
}

impl Engine {
    pub fn set_viewing(&mut self, viewing: ViewOverrides) {
        let before = std::mem::replace(&mut self.viewing, viewing);
        let layout = |viewing: ViewOverrides| (viewing.quality.resolution(), viewing.shows_overdraw);
        let particle_scale = self.particle_scale();
        if let Some(stage) = self.stage.as_mut().filter(|_| layout(before) != layout(viewing)) {
            stage.renderer = Renderer::new(self.frame, particle_scale, stage.renderer.path());
        }
    }

    /// Sends the device what an overlay needs.
    pub fn upload<T>(&mut self, record: impl FnOnce(&mut Commands) -> Result<T>) -> Result<T> {
        self.queue.submit(record).map(|(uploaded, _)| uploaded)
    }
}
