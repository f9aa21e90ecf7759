//! What to draw.

use crate::scene::title::TitleSpec;
use crate::scene::{gallery, title};
use crate::show::ShowSource;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::{Error, attempt};
use crate::app::export::Export;
use crate::engine::Journal;
use crate::media::encode::{Alpha, Destination};
use crate::scene::title::Point;
use crate::scene::title::TitleSettings;
use crate::settings::{Assignment, Settings};
use crate::show::Show;

/// What to draw, and its settings. It holds no device, is cheap to clone, and may be sent to other threads.
///
/// Nothing is read or checked until it is drawn.
#[derive(Clone, Debug)]
pub struct Scene {
    content: Content,
    settings: Vec<Assignment>,
}

#[derive(Clone, Debug)]
enum Content {
    Title,
    Points(Arc<[Point]>),
    Gallery,
    Show(PathBuf),
}

impl Scene {
    /// A text that dissolves.
    pub fn title(text: &str) -> Self {
        Self::of(Content::Title).set("text", text)
    }

    /// An SVG file or a picture that dissolves.
    pub fn logo(file: impl AsRef<Path>) -> Self {
        Self::of(Content::Title).with(Assignment::of_path("image", file.as_ref()))
    }

    /// Your own particles, which rest and then blow away as a title's do.
    ///
    /// They take a title's presets and settings, but for those that set a text or sample it. With `assemble` they
    /// gather first, with `then` they flow into a text, and with `dissolve` off they stay. Every point is drawn,
    /// whatever the profile.
    pub fn points(points: impl IntoIterator<Item = Point>) -> Self {
        Self::of(Content::Points(points.into_iter().collect()))
    }

    /// The built-in photos on the terrain. Set `photos` to a folder for others.
    pub fn gallery() -> Self {
        Self::of(Content::Gallery)
    }

    /// The scenes of a show file, in order.
    pub fn show(file: impl Into<PathBuf>) -> Self {
        Self::of(Content::Show(file.into()))
    }

    /// Gives a setting a value, written as after its flag: `("preset", "embers")`, `("glow", 1.5)`.
    ///
    /// The last value wins, but each `then` adds a text.  In a show, a setting of
    /// scenes goes to every one of them, so each must have it.
    #[must_use]
    pub fn set(self, name: &str, value: impl ToString) -> Self {
        self.with(Assignment::flag(name, value))
    }

    pub(super) fn with(mut self, assignment: Assignment) -> Self {
        let repeats = TitleSettings::TABLE.iter().any(|setting| setting.repeats && setting.is_named(&assignment.name));
        match self.settings.iter_mut().find(|earlier| repeats && earlier.name == assignment.name) {
            Some(earlier) => earlier.values.extend(assignment.values),
            None => self.settings.push(assignment),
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
            export.run(self.read()?, |_| Ok(Journal::default()), progress)
        })
    }

    fn of(content: Content) -> Self {
        Self { content, settings: Vec::new() }
    }

    /// With the faults of its first scenes found.
    pub(super) fn load(&self) -> anyhow::Result<Show> {
        self.read().and_then(|show| show.check_briefly().map(|()| show))
    }

    fn read(&self) -> anyhow::Result<Show> {
        let mut show = match &self.content {
            Content::Title | Content::Points(_) => ShowSource::lone(&title::KIND, None, &self.settings),
            Content::Gallery => ShowSource::lone(&gallery::KIND, None, &self.settings),
            Content::Show(file) => ShowSource::show(Some(file), &self.settings),
        }
        .read()?;
        if let (Content::Points(points), Some(title)) = (&self.content, show.scenes[0].spec.downcast::<TitleSpec>()) {
            show.scenes[0].spec = Arc::new(title.clone().with_points(points.clone()));
        }
        Ok(show)
    }
}
