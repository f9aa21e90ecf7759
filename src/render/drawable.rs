//! All that the renderer knows of a scene.

use anyhow::Result;

use super::{FrameParams, SpriteSink};
use crate::gpu::DrawPass;

/// A scene, as the renderer sees it. In a dry run, it also calls the shaders that only its later frames need.
pub trait Drawable {
    fn params(&self) -> FrameParams;

    /// Whether some of its frames are streaked and others not.
    fn may_streak(&self) -> bool {
        false
    }

    /// The most particles that one frame simulates.
    fn capacity(&self) -> usize;

    /// Runs the simulation over every particle that may show.
    fn simulate(&self, sink: &mut SpriteSink) -> Result<()>;

    /// Draws what stays sharp, over the particles.
    fn draw_solids(&self, pass: &DrawPass) -> Result<()>;

    /// Draws the light that solids give off, into the small image that becomes the glow. A mono glow takes it in white.
    fn draw_radiance(&self, _pass: &DrawPass) -> Result<()> {
        Ok(())
    }
}
