//! A show with every setting resolved. It reads no asset until it is asked to.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::UVec2;

use super::matching::match_scenes;
use super::timeline::Timeline;
use super::{PlaySettings, SceneEntry, SceneId, StageSettings, Wall};
use crate::core::math::FrameRate;
use crate::media::album::Recovery;
use crate::render::RenderPath;
use crate::scene::{Loaded, Profile, RenderMode, SceneContext};
use crate::settings::{Assignment, Settings, Values};

/// Whose setting is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    Scene(SceneId),
    Profile,
}

#[derive(Clone)]
pub struct Show {
    /// The show file or settings file that it was read from.
    pub file: Option<PathBuf>,
    /// Whether it has `[[scene]]` tables, as opposed to being one title or gallery.
    pub is_show_file: bool,
    pub recovery: Recovery,
    pub stage: StageSettings,
    pub play: PlaySettings,
    pub wall: Option<Wall>,
    pub profile: Profile,
    /// At least one.
    pub scenes: Vec<SceneEntry>,
}

impl Show {
    /// Of the whole frame. By default, each monitor of a wall has the profile's size.
    pub fn size(&self) -> UVec2 {
        let whole = |wall: &Wall| wall.frame(wall.monitors[0].1.rotated_size(self.profile.size));
        self.stage.size.or(self.wall.as_ref().map(whole)).unwrap_or(self.profile.size)
    }

    pub fn fps(&self) -> FrameRate {
        self.stage.fps.unwrap_or(self.profile.fps)
    }

    /// The time that its frames must keep to.
    pub fn budget_ms(&self) -> f64 {
        self.profile.budget_ms.unwrap_or(self.fps().time_of(1) * 1e3)
    }

    /// None leaves the choice to the engine.
    pub fn path(&self) -> Option<RenderPath> {
        self.stage.path.or(self.profile.path)
    }

    /// Whether a window starts it again at its end.
    pub fn loops(&self) -> bool {
        self.stage.r#loop.unwrap_or(self.scenes.len() > 1 || self.scenes[0].spec.ends_empty())
    }

    /// Whether any scene lets what is behind it show through.
    pub fn is_transparent(&self) -> bool {
        self.scenes.iter().any(|scene| scene.spec.background().is_some_and(|colour| colour.w < 1.0))
    }

    pub fn timeline(&self) -> Timeline {
        Timeline::new(&self.scenes, &self.play, self.loops())
    }

    /// For an export at the show's own size.
    pub fn context(&self) -> SceneContext {
        SceneContext {
            profile: self.profile.clone(),
            frame: self.size(),
            fps: self.fps(),
            reduced_motion: self.stage.reduced_motion,
            is_in_show: self.is_show_file,
            mode: RenderMode::Export,
            recovery: self.recovery.clone(),
            falls_from: None,
        }
    }

    /// The scene before this one, if it ends by falling into it.
    pub fn falling_into(&self, scene: usize) -> Option<&SceneEntry> {
        let before = &self.scenes[scene.checked_sub(1)?];
        self.play.transition.falls(before.kind, self.scenes[scene].kind).then_some(before)
    }

    pub fn index_of(&self, id: SceneId) -> Option<usize> {
        self.scenes.iter().position(|scene| scene.id == id)
    }

    /// None for a scene that is no longer in the show.
    pub fn values(&self, group: Group) -> Option<&dyn Values> {
        match group {
            Group::Scene(id) => Some(self.scenes[self.index_of(id)?].spec.settings()),
            Group::Profile => Some(&self.profile),
        }
    }

    /// Overrides one setting. After an error, the show is as it was.
    pub fn set(&mut self, group: Group, assignment: Assignment) -> Result<()> {
        let Group::Scene(id) = group else { return self.profile.apply([&assignment]) };
        let index = self.index_of(id).context("that scene is no longer in the show")?;
        self.scenes[index].with(assignment).map(|changed| self.scenes[index] = changed)
    }

    /// Gives each scene the identity and the assets that it had in an earlier reading of the file.
    pub fn succeed(&mut self, earlier: &Self) -> Result<()> {
        for (matched, scene) in match_scenes(&earlier.scenes, &self.scenes).into_iter().zip(&mut self.scenes) {
            if let Some(index) = matched {
                *scene = scene.succeeding(&earlier.scenes[index])?;
            }
        }
        Ok(())
    }

    /// Loads these scenes in turn and logs their contrast, until one fails or the time is spent.
    pub fn load(&self, scenes: impl IntoIterator<Item = usize>, time_limit: Duration) -> Result<Vec<Loaded>> {
        let (context, start) = (self.context(), Instant::now());
        let load = |scene: usize| {
            let loaded = self.scenes[scene].spec.load(&context)?;
            if let Some(contrast) = &loaded.contrast {
                log::log!(if contrast.is_weak { log::Level::Warn } else { log::Level::Info }, "{}", contrast.message);
            }
            Ok(loaded)
        };
        scenes.into_iter().take_while(|_| start.elapsed() < time_limit).map(load).collect()
    }

    /// Before a window opens: finds the faults of a short show now, and leaves those of a long one for their turns.
    pub fn check_briefly(&self) -> Result<()> {
        self.load(0..self.scenes.len(), Duration::from_millis(700)).map(drop)
    }

    /// Its own file, and every file that a setting names.
    pub fn named_files(&self) -> impl Iterator<Item = &Path> {
        let of_scenes = self.scenes.iter().flat_map(|scene| scene.spec.settings().files());
        self.file.as_deref().into_iter().chain(self.stage.files()).chain(of_scenes)
    }

    /// Every file that it reads.
    pub fn inputs(&self) -> Result<Vec<PathBuf>> {
        let (context, mut inputs) = (self.context(), Vec::from_iter(self.named_files().map(PathBuf::from)));
        for scene in &self.scenes {
            inputs.extend(scene.spec.further_inputs(&context)?);
        }
        Ok(inputs)
    }
}
