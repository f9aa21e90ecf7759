//! The library's public face: describe a [`Scene`], and draw [`Frame`]s of it with a [`Renderer`].

use std::fmt;
use std::path::{Path, PathBuf};

use crate::encode::Destination;
use crate::engine::{Canvas, Engine, Programme, Purpose, Target};
use crate::export::save_still;
use crate::show::{Assignment, Show};

/// What to draw, and its settings. They have the names and values of the command line's flags.
#[derive(Clone, Debug)]
pub struct Scene {
    kind: Kind,
    settings: Vec<Assignment>,
}

#[derive(Clone, Debug)]
enum Kind {
    Title,
    Gallery,
    Show(PathBuf),
}

impl Scene {
    /// A text that dissolves.
    pub fn title(text: &str) -> Self {
        Self { kind: Kind::Title, settings: Vec::new() }.set("text", text)
    }

    /// The built-in photos on the terrain. Set `photos` to a folder for others.
    pub fn gallery() -> Self {
        Self { kind: Kind::Gallery, settings: Vec::new() }
    }

    /// The scenes of a show file, in order.
    pub fn show(file: impl Into<PathBuf>) -> Self {
        Self { kind: Kind::Show(file.into()), settings: Vec::new() }
    }

    /// Gives a setting a value, such as `("preset", "embers")`. [`Renderer::new`] reports any mistake.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl ToString) -> Self {
        self.settings.push(Assignment::flag(name, value));
        self
    }
}

/// Draws a scene off screen, with the same pixels as an export.
pub struct Renderer {
    engine: Engine,
    canvas: Canvas,
    last_drawn: Option<f64>,
}

impl Renderer {
    /// Loads the scene, and opens a GPU, or a software driver where there is none.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        let show = match &scene.kind {
            Kind::Title => Show::single("title", None, &scene.settings),
            Kind::Gallery => Show::single("gallery", None, &scene.settings),
            Kind::Show(file) => Show::read(Some(file), &scene.settings),
        };
        let engine = show.and_then(Programme::load).and_then(|loaded| Engine::headless(loaded, Purpose::Export));
        let engine = engine.map_err(Error)?;
        let canvas = Canvas::new(engine.gpu(), engine.frame_size()).map_err(Error)?;
        Ok(Self { engine, canvas, last_drawn: None })
    }

    /// How long the scene is, in seconds; none if it never ends.
    pub fn duration(&self) -> Option<f64> {
        self.engine.programme().length()
    }

    /// The frame at a time. Frames in order, one step of `fps` apart, are quickest: any other first draws its trails.
    pub fn frame(&mut self, seconds: f64) -> Result<Frame, Error> {
        self.draw(seconds).map_err(Error)
    }

    fn draw(&mut self, seconds: f64) -> anyhow::Result<Frame> {
        anyhow::ensure!(seconds >= 0.0 && seconds.is_finite(), "there is no frame at {seconds} seconds: use 0 or more");
        let show = &self.engine.programme().show;
        let (step, is_transparent) = (show.fps().time_of(1), show.is_transparent());
        if !self.last_drawn.take().is_some_and(|last| (seconds - last - step).abs() < step * 1e-3) {
            self.engine.seek(seconds, step)?;
        }
        self.engine.draw(seconds, Target::Canvas(&self.canvas))?;
        self.last_drawn = Some(seconds);
        Ok(Frame { size: self.engine.frame_size(), pixels: self.engine.read(&self.canvas)?, is_transparent })
    }
}

/// One picture.
pub struct Frame {
    size: glam::UVec2,
    pixels: Vec<u8>,
    is_transparent: bool,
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

    /// Writes a PNG file, with straight alpha if the background is transparent.
    pub fn save(&self, png: impl AsRef<Path>) -> Result<(), Error> {
        let written = Destination::new(png.as_ref())
            .and_then(|destination| save_still(destination, self.size, self.is_transparent, &self.pixels));
        written.map_err(Error)
    }
}

/// A failure, whose message names the cause and the cure.
pub struct Error(anyhow::Error);

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:#}", self.0)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
