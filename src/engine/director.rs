//! Decides which scene plays and which is built next. Every change to a running show goes through here.

use std::collections::HashMap;

use anyhow::Result;

use super::builder::{Built, SceneBuilder};
use crate::scene::{SceneContext, Upload};
use crate::settings::Assignment;
use crate::show::{Group, Playhead, SceneEntry, SceneId, Show, Timeline};

pub struct Director {
    pub show: Show,
    pub timeline: Timeline,
    pub playhead: Playhead,
    pub context: SceneContext,
    /// Counts the changes to the show.
    pub revision: u64,
    /// Counts the times that its file has been read again.
    pub reloads: u64,
    /// Counts the changes after which every scene must be built again.
    pub generation: u64,
    /// Why each scene failed when it was last tried.
    pub failures: HashMap<SceneId, String>,
    /// Why the latest override that could not be built was taken back.
    pub rejection: Option<String>,
    builder: SceneBuilder,
    /// Finished builds that wait to be used: of the current scene and of the next, at most.
    built: Vec<Built>,
    /// Each scene as it was before the overrides that have not been built yet.
    before_overrides: HashMap<SceneId, SceneEntry>,
}

impl Director {
    pub fn new(show: Show, context: SceneContext) -> Self {
        Self {
            timeline: show.timeline(),
            show,
            playhead: Playhead::default(),
            context,
            revision: 0,
            reloads: 0,
            generation: 0,
            failures: HashMap::new(),
            rejection: None,
            builder: SceneBuilder::default(),
            built: Vec::new(),
            before_overrides: HashMap::new(),
        }
    }

    pub fn current(&self) -> &SceneEntry {
        &self.show.scenes[self.playhead.now.scene]
    }

    pub fn set(&mut self, group: Group, assignment: Assignment) -> Result<()> {
        let index = if let Group::Scene(id) = group { self.show.index_of(id) } else { None };
        let before = index.map(|index| (index, self.show.scenes[index].clone()));
        self.show.set(group, assignment)?;
        if let Some((_, before)) = before.filter(|(index, before)| self.show.scenes[*index].version != before.version) {
            self.before_overrides.entry(before.id).or_insert(before);
        }
        self.follow_show();
        Ok(())
    }

    /// Plays an edited show from the same place on. Overrides end here.
    pub fn replace(&mut self, show: Show) {
        let earlier = std::mem::replace(&mut self.show, show);
        self.follow_show();
        self.playhead = self.playhead.fitted_to(&self.timeline, |scene| self.show.index_of(earlier.scenes[scene].id));
        let version_in = |show: &Show, id| show.index_of(id).map(|index| show.scenes[index].version);
        self.failures.retain(|&id, _| version_in(&self.show, id) == version_in(&earlier, id));
        self.before_overrides.clear();
        self.reloads += 1;
    }

    /// Forgets what has been built, or is being built.
    pub fn discard_builds(&mut self) {
        (self.builder, self.built) = Default::default();
    }

    /// Whether a scene can start with no wait. One that has failed can be passed over with none.
    pub fn is_built(&mut self, scene: usize) -> bool {
        if let Some(finished) = self.builder.poll() {
            let next = self.playhead.next(&self.timeline).map(|next| self.show.scenes[next].id);
            self.built.retain(|built| built.entry.id != finished.entry.id && Some(built.entry.id) == next);
            self.built.push(finished);
        }
        self.built.iter().any(|built| built.entry.version == self.show.scenes[scene].version)
    }

    pub fn build_in_background(&mut self, scene: usize) {
        if !self.is_built(scene) {
            let context = self.context_for(scene);
            self.builder.start_if_idle(&self.show.scenes[scene], &context);
        }
    }

    /// A finished build of the current scene, with its version. That may be older than the newest, while a fader moves.
    pub fn take_rebuilt(&mut self) -> Option<(u64, Result<Upload>)> {
        let (is_newest, id) = (self.is_built(self.playhead.now.scene), self.current().id);
        let built = self.built.extract_if(.., |built| built.entry.id == id).next()?;
        (is_newest || built.upload.is_ok()).then(|| self.settle(built))?
    }

    /// The current scene, which this waits for, with its version.
    pub fn take_current(&mut self) -> (u64, Result<Upload>) {
        loop {
            let entry = self.current().clone();
            let built = self
                .built
                .extract_if(.., |built| built.entry.version == entry.version)
                .next()
                .or_else(|| self.builder.wait_for(entry.version));
            let built = built.unwrap_or_else(|| Built::new(entry, &self.context_for(self.playhead.now.scene)));
            if let Some(outcome) = self.settle(built) {
                return outcome;
            }
        }
    }

    /// Logs a scene's failure, once for each cause.
    pub fn note_failure(&mut self, id: SceneId, error: &anyhow::Error) {
        let cause = format!("{error:#}");
        if let Some(index) = self.show.index_of(id)
            && self.failures.insert(id, cause.clone()).as_ref() != Some(&cause)
        {
            log::error!("scene {} is passed over: {cause}", index + 1);
        }
    }

    /// None if the build of the current scene failed under overrides, which are then taken back.
    fn settle(&mut self, Built { entry, upload }: Built) -> Option<(u64, Result<Upload>)> {
        let version = entry.version;
        match (&upload, self.before_overrides.remove(&entry.id)) {
            (Err(error), Some(before)) => {
                log::warn!("a change to scene {} is taken back: {error:#}", self.playhead.now.scene + 1);
                self.rejection = Some(format!("{error:#}"));
                self.show.scenes[self.playhead.now.scene] = before;
                self.follow_show();
                return None;
            }
            (Ok(_), Some(_)) if version != self.current().version => {
                drop(self.before_overrides.insert(entry.id, entry))
            }
            _ => {}
        }
        Some((version, upload))
    }

    fn context_for(&self, scene: usize) -> SceneContext {
        SceneContext {
            falls_from: self.show.falling_into(scene).map(|title| title.spec.clone()),
            ..self.context.clone()
        }
    }

    fn follow_show(&mut self) {
        // A scene that waits its turn may hold the end of a title that has just changed.
        let (show, playing) = (&self.show, self.playhead.now.scene);
        let is_fallen_into = |id| show.index_of(id).is_some_and(|it| it != playing && show.falling_into(it).is_some());
        self.built.retain(|built| !is_fallen_into(built.entry.id));
        let context = SceneContext { frame: self.context.frame, mode: self.context.mode, ..self.show.context() };
        if context.needs_rebuild(&self.context) {
            self.generation += 1;
            self.discard_builds();
        }
        (self.timeline, self.context) = (self.show.timeline(), context);
        self.revision += 1;
    }
}
