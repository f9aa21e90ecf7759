//! What to play and how: settings from presets, files and flags, in that order.

mod colours;
mod control;
mod file;
mod gallery;
mod layers;
mod play;
mod profile;
mod schema;
mod setting;
mod stage;
#[cfg(test)]
pub mod tests;
mod title;
mod value;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use glam::UVec2;

pub use self::control::Control;
use self::file::Document;
pub use self::gallery::GallerySettings;
pub use self::layers::Layers;
pub use self::play::{PlaySettings, Transition};
pub use self::profile::Profile;
pub use self::schema::schema;

pub use self::setting::{Assignment, Origin, Setting, Settings, UsageError, suggestion};
pub use self::stage::StageSettings;
pub use self::title::{BackgroundMotion, Field, MAX_PARTICLES, Sampling, SweepFrom, TitleSettings};
pub use self::value::{NameOrFile, Wrap};

use crate::core::math::FrameRate;
use crate::media::album::CaptionSource;
use crate::render::params::RenderPath;

const MAX_SCENES: usize = 5000;

/// A commented show to start from.
pub const STARTER: &str = include_str!("../../assets/starter.toml");

/// One scene of a show.
#[derive(Clone, Debug, PartialEq)]
pub enum SceneSettings {
    Title(Box<TitleSettings>),
    Gallery(GallerySettings),
    /// A benchmark: particles in mid-flight, white or in random colours.
    Dust {
        particles: usize,
        coloured: bool,
        seed: u64,
    },
    /// A benchmark: a square of terrain with one particle a cell.
    Terrain {
        cells: usize,
    },
}

/// Scenes in order, with every setting resolved.
#[derive(Clone, Debug, PartialEq)]
pub struct Show {
    /// The show file or settings file that it was read from.
    pub file: Option<PathBuf>,
    /// Whether it has `[[scene]]` tables, as opposed to being one title or gallery.
    pub is_show_file: bool,
    pub stage: StageSettings,
    pub play: PlaySettings,
    pub profile: Profile,
    pub scenes: Vec<SceneSettings>,
}

impl Show {
    /// The stage that `given` describes, with no scenes yet, and the assignments that are not about the stage.
    pub fn staged(given: impl IntoIterator<Item = Assignment>) -> Result<(Self, Vec<Assignment>)> {
        let (shared, rest): (Vec<_>, _) = given.into_iter().partition(|given| StageSettings::has(&given.name));
        let stage = StageSettings::with(&shared)?;
        let profile = Profile::load(&stage.profile).map_err(|error| {
            match (&stage.profile, shared.iter().rfind(|given| given.name == "profile")) {
                (NameOrFile::Name(_), Some(given)) => given.error(error),
                _ => error,
            }
        })?;
        Ok((
            Self { file: None, is_show_file: false, stage, play: PlaySettings::default(), profile, scenes: Vec::new() },
            rest,
        ))
    }

    /// As [`Self::staged`], from a file of one scene's settings, if any, and from flags.
    pub fn staged_from(file: Option<&Path>, flags: &[Assignment]) -> Result<(Self, Vec<Assignment>)> {
        let mut document = file.map(Document::read).transpose()?.unwrap_or_default();
        if let (Some(file), Some(_)) = (file, document.scenes.first()) {
            bail!("{0} is a show, with scenes: run emberfield play {0}", file.display());
        }
        document.settings.extend_from_slice(flags);
        let (show, rest) = Self::staged(document.settings)?;
        Ok((Self { file: file.map(Path::to_owned), ..show }, rest))
    }

    /// One title or gallery, from a file of its settings, if any, and from flags.
    pub fn single(kind: &str, file: Option<&Path>, flags: &[Assignment]) -> Result<Self> {
        let (mut show, rest) = Self::staged_from(file, flags)?;
        show.scenes.push(SceneSettings::resolve(&Assignment::flag("kind", kind), &rest)?);
        Ok(show)
    }

    /// A show file, or the built-in demo. Flags that are not about the stage apply to every scene.
    pub fn read(file: Option<&Path>, flags: &[Assignment]) -> Result<Self> {
        Self::parse(&Self::text_of(file)?, file, flags, &[])
    }

    /// What a show file says, or the built-in demo.
    pub fn text_of(file: Option<&Path>) -> Result<String> {
        file.map_or_else(|| Ok(include_str!("../../assets/demo.toml").into()), Document::text_of)
    }

    /// A show, as if `file` held this text. Each change is for the scene of its index, and beats the flags.
    pub fn parse(
        text: &str,
        file: Option<&Path>,
        flags: &[Assignment],
        changes: &[(usize, Assignment)],
    ) -> Result<Self> {
        let document = Document::parse(text, file)?;
        let name = file.unwrap_or("the demo".as_ref()).display();
        ensure!(
            !document.scenes.is_empty(),
            "{name} has no scenes: start each with a line [[scene]]. One title's settings go to title --settings"
        );
        ensure!(
            document.scenes.len() <= MAX_SCENES,
            "{name} has {} scenes: the limit is {MAX_SCENES}",
            document.scenes.len()
        );
        let known = || StageSettings::names().chain(PlaySettings::names());
        let is_shared = |given: &Assignment| known().any(|name| name == given.name);
        if let Some(stray) = document.settings.iter().find(|given| !is_shared(given)) {
            return Err(stray.unknown(known()));
        }
        let (mut show, mut for_all) = Self::staged(document.settings.into_iter().chain(flags.iter().cloned()))?;
        (show.file, show.is_show_file) = (file.map(Path::to_owned), true);
        show.play.apply(&Vec::from_iter(for_all.extract_if(.., |given| PlaySettings::has(&given.name))))?;
        for (index, mut scene) in document.scenes.into_iter().enumerate() {
            let kind = scene.settings.extract_if(.., |given| given.name == "kind").next();
            let kind = kind
                .with_context(|| format!("{name}:{}: the scene needs kind = \"title\" or \"gallery\"", scene.line))?;
            if let Some(shared) = scene.settings.iter().find(|given| is_shared(given)) {
                return Err(shared.error("all scenes share this setting: put it above the first [[scene]]"));
            }
            scene.settings.extend_from_slice(&for_all);
            scene.settings.extend(changes.iter().filter(|change| change.0 == index).map(|change| change.1.clone()));
            let settings = SceneSettings::resolve(&kind, &scene.settings)?;
            let is_empty = matches!(&settings, SceneSettings::Title(title) if title.is_empty());
            ensure!(!is_empty, "{name}:{}: the title has nothing to draw: give it text, image or baked", scene.line);
            show.scenes.push(settings);
        }
        Ok(show)
    }

    pub fn size(&self) -> UVec2 {
        self.stage.size.unwrap_or(self.profile.size)
    }

    pub fn fps(&self) -> FrameRate {
        self.stage.fps.unwrap_or(self.profile.fps)
    }

    /// A title's settings, as this stage plays them.
    pub fn staging(&self, title: &TitleSettings) -> TitleSettings {
        if self.stage.reduced_motion { title.with_reduced_motion() } else { title.clone() }
    }

    /// A show is public, so it displays a photo's own text only where its scene asks for that by name.
    pub fn caption_source(&self, gallery: &GallerySettings) -> CaptionSource {
        if self.is_show_file && gallery.captions == CaptionSource::Auto {
            CaptionSource::Table
        } else {
            gallery.captions
        }
    }

    /// The time that its frames must keep to.
    pub fn budget_ms(&self) -> f64 {
        self.profile.budget_ms.unwrap_or(self.fps().time_of(1) * 1e3)
    }

    /// Whether a window starts it again at its end.
    pub fn loops(&self) -> bool {
        self.stage.r#loop.unwrap_or(!matches!(self.scenes[..], [SceneSettings::Gallery(_)]))
    }

    /// None leaves the choice to the engine.
    pub fn path(&self) -> Option<RenderPath> {
        self.stage.path.or(self.profile.path)
    }

    /// Its own file, and every file that a setting names.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let of_scenes = self.scenes.iter().flat_map(|scene| match scene {
            SceneSettings::Title(title) => title.files(),
            SceneSettings::Gallery(gallery) => gallery.files(),
            SceneSettings::Dust { .. } | SceneSettings::Terrain { .. } => Vec::new(),
        });
        self.file.as_deref().into_iter().chain(self.stage.files()).chain(of_scenes)
    }

    /// Whether any scene lets what is behind it show through.
    pub fn is_transparent(&self) -> bool {
        self.scenes
            .iter()
            .any(|scene| matches!(scene, SceneSettings::Title(title) if title.background_colour().is_none()))
    }
}

impl SceneSettings {
    fn resolve(kind: &Assignment, given: &[Assignment]) -> Result<Self> {
        match kind.values.concat().to_lowercase().as_str() {
            "title" => Ok(Self::Title(Box::new(TitleSettings::resolve(given)?))),
            "gallery" => Ok(Self::Gallery(GallerySettings::with(given)?)),
            other => Err(kind
                .error(format!("'{other}' is neither title nor gallery{}", suggestion(other, ["title", "gallery"])))),
        }
    }
}
