//! What to draw.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::{Error, attempt};
use crate::app::export::Export;
use crate::engine::{Journal, Programme};
use crate::media::encode::{Alpha, Destination};
use crate::scene::title::Point;
use crate::show::{Assignment, Settings, Show, TitleSettings};

/// What to draw, and its settings. It holds no device, is cheap to clone, and may be sent to other threads.
///
/// Nothing is read or checked until it is drawn.
#[derive(Clone, Debug)]
pub struct Scene {
    kind: Kind,
    settings: Vec<Assignment>,
}

#[derive(Clone, Debug)]
enum Kind {
    Title,
    Points(Arc<[Point]>),
    Gallery,
    Show(PathBuf),
}

impl Scene {
    /// A text that dissolves.
    pub fn title(text: &str) -> Self {
        Self::of(Kind::Title).set("text", text)
    }

    /// An SVG file or a picture that dissolves.
    pub fn logo(file: impl AsRef<Path>) -> Self {
        Self::of(Kind::Title).set("image", file.as_ref().display())
    }

    /// Your own particles, which rest and then blow away as a title's do.
    ///
    /// They take a title's presets and settings, but for those that set a text or sample it. With `assemble` they
    /// gather first, with `then` they flow into a text, and with `dissolve` off they stay. Every point is drawn,
    /// whatever the profile.
    pub fn points(points: impl IntoIterator<Item = Point>) -> Self {
        Self::of(Kind::Points(points.into_iter().collect()))
    }

    /// The built-in photos on the terrain. Set `photos` to a folder for others.
    pub fn gallery() -> Self {
        Self::of(Kind::Gallery)
    }

    /// The scenes of a show file, in order.
    pub fn show(file: impl Into<PathBuf>) -> Self {
        Self::of(Kind::Show(file.into()))
    }

    /// Gives a setting a value, written as after its flag: `("preset", "embers")`, `("glow", 1.5)`.
    ///
    /// The last value wins, but each `then` adds a text. For a path, pass `path.display()`. In a show, a setting of
    /// scenes goes to every one of them, so each must have it.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl ToString) -> Self {
        let repeats = TitleSettings::TABLE.iter().any(|setting| setting.repeats && setting.name() == name);
        match self.settings.iter_mut().find(|earlier| repeats && earlier.name == name) {
            Some(earlier) => earlier.values.push(value.to_string()),
            None => self.settings.push(Assignment::flag(name, value)),
        }
        self
    }

    /// Renders all of it, as `--out` does: to `frames/%04d.png`, or through ffmpeg to `.mp4`, `.mov`, `.webm` or `.gif`.
    ///
    /// For one picture, use a [`Renderer`](crate::Renderer).
    pub fn export(&self, file: impl AsRef<Path>) -> Result<(), Error> {
        self.export_with(file, |_, _| ControlFlow::Continue(()))
    }

    /// The same, telling `progress` after each frame how many are done, of how many.
    ///
    /// If it breaks, the export fails at once: an earlier video stays as it was, and a sequence keeps its frames so far.
    pub fn export_with(
        &self,
        file: impl AsRef<Path>,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        attempt(|| {
            let destination = Destination::new(file.as_ref())?;
            anyhow::ensure!(
                !destination.is_still(),
                "{destination} would hold one frame: name a video or frames/%04d.png, or save a Renderer's frame"
            );
            let (alpha, cancel) = (Alpha::Straight, Arc::default());
            let export = Export { destination, time: None, duration: None, range: None, alpha, cancel };
            export.run(self.load()?, |_| Ok(Journal::default()), progress)
        })
    }

    fn of(kind: Kind) -> Self {
        Self { kind, settings: Vec::new() }
    }

    pub(super) fn load(&self) -> anyhow::Result<Programme> {
        let single = |kind| Show::single(kind, None, &self.settings);
        let programme = match &self.kind {
            Kind::Title => Programme::load(single("title")?),
            Kind::Points(points) => Programme::of_points(single("title")?, points.clone()),
            Kind::Gallery => Programme::load(single("gallery")?),
            Kind::Show(file) => Programme::load(Show::read(Some(file), &self.settings)?),
        };
        programme.inspect(Programme::log_contrasts)
    }
}
