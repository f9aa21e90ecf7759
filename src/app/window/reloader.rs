//! Follows a show's file. Each save is read and checked in the background, while the last good show plays on.

use std::collections::HashMap;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::PlaybackHooks;
use crate::core::background::spawn_in_background;
use crate::core::files::Watch;
use crate::engine::{Playback, device_options};
use crate::gpu::Gpu;
use crate::show::{SceneId, Show, ShowSource};

/// Scenes that there was no time to check are left for their turns.
const CHECKING_TIME: Duration = Duration::from_secs(2);

pub struct SavedShow {
    pub text: String,
    pub show: Show,
    /// The scenes that are new, or written differently.
    pub changed: Vec<SceneId>,
}

pub struct Reloader {
    pub source: ShowSource,
    watch: Option<Watch>,
    reading: Option<Receiver<Result<SavedShow>>>,
}

impl Reloader {
    pub fn new(source: ShowSource) -> Self {
        Self { watch: source.file.clone().map(Watch::new), source, reading: None }
    }

    /// The outcome of the latest save, once. A save waits for the visitor to leave.
    pub fn saved_show(&mut self, playback: &Playback) -> Option<Result<SavedShow>> {
        if playback.is_in_use() {
            return None;
        }
        if self.reading.is_none() && self.watch.as_mut().is_some_and(Watch::was_saved) {
            let (source, playing) = (self.source.clone(), playback.show().clone());
            self.reading = Some(spawn_in_background(move || {
                let text = source.text()?;
                let mut show = source.parse(&text)?;
                verify_changes(&mut show, &playing).map(|changed| SavedShow { text, show, changed })
            }));
        }
        self.reading.as_ref()?.try_recv().ok().inspect(|_| self.reading = None)
    }
}

impl PlaybackHooks for Reloader {
    fn poll(&mut self, playback: &mut Playback) -> Result<()> {
        match self.saved_show(playback) {
            Some(Ok(saved)) => playback.director.replace(saved.show),
            Some(Err(error)) => log::error!("{error:#}"),
            None => {}
        }
        Ok(())
    }

    fn source(&self) -> &ShowSource {
        &self.source
    }
}

/// Has `show` succeed `earlier`, and tries now what would otherwise fail in a later scene or at the next start.
/// Returns the scenes that are new, or written differently.
pub fn verify_changes(show: &mut Show, earlier: &Show) -> Result<Vec<SceneId>> {
    show.succeed(earlier)?;
    if show.stage.device.is_some() && show.stage.device != earlier.stage.device {
        Gpu::open(&device_options(show), None)?;
    }
    let before = HashMap::<_, _>::from_iter(earlier.scenes.iter().map(|scene| (scene.id, scene)));
    let (mut changed, context, start) = (Vec::new(), show.context(), Instant::now());
    for (index, scene) in show.scenes.iter().enumerate() {
        let before = before.get(&scene.id);
        if before.is_some_and(|before| before.is_written_as(scene)) {
            continue;
        }
        changed.push(scene.id);
        if start.elapsed() < CHECKING_TIME {
            show.load([index], Duration::MAX)?;
            if before.is_none_or(|before| before.version != scene.version) {
                drop(scene.spec.build(&context)?);
            }
        }
    }
    Ok(changed)
}
