//! Reads a show, or a lone scene, from its file and from flags.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::wall::{self, Wall};
use super::{PlaySettings, SceneEntry, Show, StageSettings};
use crate::media::album::Recovery;
use crate::scene::{KINDS, Kind, Profile, kind_named};
use crate::settings::{Assignment, Document, NameOrFile, SceneTable, Settings, suggestion};

const MAX_SCENES: usize = 5000;

/// Everything that it takes to read a show again.
#[derive(Clone, Default)]
pub struct ShowSource {
    /// A show file, or with `lone_kind`, a file of that scene's settings. With neither, it is the built-in demo.
    pub file: Option<PathBuf>,
    pub lone_kind: Option<&'static Kind>,
    /// They beat the file. Those that are not about the stage go to every scene.
    pub flags: Vec<Assignment>,
    pub recovery: Recovery,
}

impl ShowSource {
    pub fn show(file: Option<&Path>, flags: &[Assignment]) -> Self {
        Self { file: file.map(Path::to_owned), flags: flags.to_vec(), ..Self::default() }
    }

    pub fn lone(kind: &'static Kind, file: Option<&Path>, flags: &[Assignment]) -> Self {
        Self { lone_kind: Some(kind), ..Self::show(file, flags) }
    }

    pub fn read(&self) -> Result<Show> {
        self.parse(&self.text()?)
    }

    pub fn text(&self) -> Result<String> {
        let built_in = if self.lone_kind.is_some() { "" } else { include_str!("../../assets/demo.toml") };
        self.file.as_deref().map_or_else(|| Ok(built_in.into()), Document::text_of)
    }

    /// The show, as if its file held this text.
    pub fn parse(&self, text: &str) -> Result<Show> {
        let Document { settings, scenes } = Document::parse(text, self.file.as_deref())?;
        self.check_shape(&settings, scenes.len())?;
        let mut rest = [settings, self.flags.clone()].concat();
        let (stage, profile) =
            stage_and_profile(&Vec::from_iter(rest.extract_if(.., |given| StageSettings::has(&given.name))))?;
        let is_show_file = self.lone_kind.is_none();
        let play = PlaySettings::with(&Vec::from_iter(
            rest.extract_if(.., |given| is_show_file && PlaySettings::has(&given.name)),
        ))?
        .resolved()?;
        let wall = Vec::from_iter(rest.extract_if(.., |given| is_show_file && given.name.starts_with(wall::PREFIX)));
        let wall = Wall::new(wall, stage.rotate)?;
        let mut scenes: Vec<_> = match self.lone_kind {
            Some(kind) => vec![SceneEntry::new(kind, rest)?],
            None => scenes.into_iter().map(|table| self.scene(table, &rest)).collect::<Result<_>>()?,
        };
        for next in 1..scenes.len() {
            let title = &scenes[next - 1];
            if play.transition.falls(title.kind, scenes[next].kind) {
                // It stands until its end, and the gallery shows it falling.
                let standing = [&title.written[..], &[Assignment::flag("dissolve", false)]].concat();
                scenes[next - 1] = SceneEntry::new(title.kind, standing)?;
            }
        }
        Ok(Show {
            file: self.file.clone(),
            is_show_file,
            recovery: self.recovery.clone(),
            stage,
            play,
            wall,
            profile,
            scenes,
        })
    }

    fn check_shape(&self, settings: &[Assignment], scenes: usize) -> Result<()> {
        let name = self.name();
        if self.lone_kind.is_some() {
            ensure!(scenes == 0, "{name} is a show, with scenes: run emberfield play {name}");
            return Ok(());
        }
        ensure!(
            scenes > 0,
            "{name} has no scenes: start each with a line [[scene]]. One title's settings need no scenes, and go to emberfield title"
        );
        ensure!(scenes <= MAX_SCENES, "{name} has {scenes} scenes: the limit is {MAX_SCENES}");
        let stray = settings.iter().find(|given| !is_shared(given));
        stray.map_or(Ok(()), |stray| Err(stray.unknown(StageSettings::names().chain(PlaySettings::names()))))
    }

    fn scene(&self, SceneTable { line, mut settings }: SceneTable, for_all: &[Assignment]) -> Result<SceneEntry> {
        let name = self.name();
        let given_kind = settings.extract_if(.., |given| given.name == "kind").next();
        let given_kind =
            given_kind.with_context(|| format!("{name}:{line}: the scene needs kind = \"title\" or \"gallery\""))?;
        if let Some(shared) = settings.iter().find(|given| is_shared(given)) {
            return Err(shared.error("all scenes share this setting: put it above the first [[scene]]"));
        }
        let written = given_kind.values.concat().to_lowercase();
        let kind = kind_named(&written).ok_or_else(|| {
            let known = Vec::from_iter(KINDS.iter().map(|kind| kind.name));
            given_kind.error(format!("'{written}' is not one of {}{}", known.join(", "), suggestion(&written, &known)))
        })?;
        settings.extend_from_slice(for_all);
        let scene = SceneEntry::new(kind, settings)?;
        if let Some(content) = scene.spec.missing_content() {
            bail!("{name}:{line}: the {written} has nothing to draw: give it {content}");
        }
        Ok(scene)
    }

    fn name(&self) -> std::path::Display<'_> {
        self.file.as_deref().unwrap_or("the demo".as_ref()).display()
    }
}

fn is_shared(given: &Assignment) -> bool {
    StageSettings::has(&given.name) || PlaySettings::has(&given.name) || given.name.starts_with(wall::PREFIX)
}

fn stage_and_profile(given: &[Assignment]) -> Result<(StageSettings, Profile)> {
    let stage = StageSettings::with(given)?;
    let profile = Profile::load(&stage.profile).map_err(|error| {
        match (&stage.profile, given.iter().rfind(|it| it.name == "profile")) {
            (NameOrFile::Name(_), Some(given)) => given.error(error),
            _ => error,
        }
    })?;
    Ok((stage, profile))
}
