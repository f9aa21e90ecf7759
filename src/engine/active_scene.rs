//! The scene that is on the device, with the renderer that holds its trails.

use anyhow::Result;

use crate::core::quality::Quality;
use crate::gpu::{Commands, Image};
use crate::render::{Afterimage, FrameParams, Overlay, Renderer};
use crate::scene::Scene;
use crate::show::SceneId;

/// What a window changes from one frame to the next, apart from any setting.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ViewOverrides {
    pub quality: Quality,
    /// Colours each pixel by how many particles were shaded there.
    pub shows_overdraw: bool,
}

pub struct ActiveScene {
    pub id: SceneId,
    /// The entry's version and the director's generation that it was built from.
    pub build: (u64, u64),
    /// The director's revision whose live settings it has.
    pub revision: u64,
    pub scene: Box<dyn Scene>,
    pub renderer: Renderer,
    /// How far the scene has been advanced, and when its last frame was drawn, in its own seconds.
    pub seconds: f64,
    pub drawn: Option<f64>,
    /// The most particles that one of its frames can simulate.
    pub capacity: usize,
    /// Whether its next frame first compiles the pipelines of all later ones.
    pub needs_warm_up: bool,
}

impl ActiveScene {
    pub fn advance(&mut self, seconds: f64) {
        self.seconds = seconds;
        self.scene.advance(seconds);
    }

    pub fn is_unchanged(&self) -> bool {
        self.drawn.is_some_and(|drawn| drawn <= self.seconds && self.scene.is_unchanged_since(drawn))
    }

    /// Without an `output`, it only leaves its trails. On a screen, a checkerboard stands in for transparency.
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        output: Option<(&Image, &[Overlay])>,
        overrides: ViewOverrides,
        on_screen: bool,
    ) -> Result<()> {
        let elapsed = self.drawn.replace(self.seconds).map(|drawn| self.seconds - drawn).filter(|&gap| gap >= 0.0);
        if elapsed.is_none() {
            self.renderer.forget_trails();
        }
        self.scene.set_quality(overrides.quality);
        let drawable = self.scene.prepare(commands)?;
        let mut params = overrides.adjust(drawable.params());
        if on_screen {
            params.backdrop = params.backdrop.for_screen();
        }
        if let Some((output, _)) = output.filter(|_| std::mem::take(&mut self.needs_warm_up)) {
            self.renderer.warm_up(commands, drawable, &params, output)?;
            commands.gpu().save_pipelines();
        }
        self.renderer.draw(commands, drawable, &params, elapsed.unwrap_or(0.0), output)
    }
}

impl ViewOverrides {
    fn adjust(self, params: FrameParams) -> FrameParams {
        let effects = self.quality.effects();
        let (afterimage, trailed) = (Afterimage(params.afterimage.0 * effects), params.trailed && effects > 0.0);
        if self.shows_overdraw {
            params.as_overdraw()
        } else {
            FrameParams { afterimage, trailed, glow: params.glow * effects, ..params }
        }
    }
}
