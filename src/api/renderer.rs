//! Frames in memory.

use std::path::Path;
use std::sync::Arc;

use glam::UVec2;

use super::Scene;
use super::error::{Error, attempt};
use crate::app::export::save_still;
use crate::core::files::Inputs;
use crate::core::math::checked_seconds;
use crate::engine::{Canvas, Playback, Target};
use crate::media::encode::{Destination, Job};
use crate::scene::RenderMode;

/// Draws a scene off screen, with the same pixels as an export. It stays on the thread that made it.
pub struct Renderer {
    playback: Playback,
    canvas: Canvas,
    last_drawn: Option<f64>,
    inputs: Arc<Inputs>,
}

impl Renderer {
    /// Loads the scene, and opens a GPU, or a software driver where there is none.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        attempt(|| {
            let playback = Playback::headless(scene.load()?, RenderMode::Export)?;
            let inputs = Arc::new(Inputs::from_iter(playback.show().inputs()?));
            Ok(Self { inputs, canvas: Canvas::new(playback.gpu(), playback.frame_size())?, playback, last_drawn: None })
        })
    }

    /// How long the scene is, in seconds; none if it never ends.
    pub fn duration(&self) -> Option<f64> {
        self.playback.director.timeline.length()
    }

    /// The frame at a time. Going forward is quickest, by one step of `fps` most of all: any trails that lie between
    /// are drawn first. Going back plays a gallery again from its start.
    pub fn frame(&mut self, seconds: f64) -> Result<Frame, Error> {
        attempt(|| {
            checked_seconds(seconds)?;
            let show = self.playback.show();
            let (step, is_transparent) = (show.fps().time_of(1), show.is_transparent());
            self.playback.preroll(seconds, step, self.last_drawn.take())?;
            self.playback.draw_at(seconds, Target::Canvas(&self.canvas))?;
            self.last_drawn = Some(seconds);
            Ok(Frame {
                inputs: self.inputs.clone(),
                size: self.playback.frame_size(),
                pixels: self.playback.read(&self.canvas)?,
                is_transparent,
            })
        })
    }
}

/// One picture.
#[derive(Clone, Debug)]
pub struct Frame {
    size: UVec2,
    pixels: Vec<u8>,
    is_transparent: bool,
    inputs: Arc<Inputs>,
}

impl Frame {
    /// Its width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size.into()
    }

    /// Row by row from the top: four bytes a pixel, sRGB with premultiplied alpha.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// Writes a PNG file, with straight alpha if the background is transparent. It never replaces a file that the
    /// scene reads.
    pub fn save(&self, png: impl AsRef<Path>) -> Result<(), Error> {
        attempt(|| {
            let job = Job::still(Destination::new(png.as_ref())?, self.size, self.is_transparent);
            save_still(Job { inputs: self.inputs.clone(), ..job }, &self.pixels)
        })
    }
}
