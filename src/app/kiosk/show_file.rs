//! Keeps a show playing whatever is saved to its file, and keeps a copy of the last version that has played.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::app::window::{Reloader, verify_changes};
use crate::core::files::{self, Inputs};
use crate::engine::Playback;
use crate::show::{SceneId, Show, ShowSource};

/// A scene that hangs or crashes the renderer has done so by then, since two frames are in flight.
const FRAMES_TO_PROVE: u32 = 4;

pub struct ShowFile {
    pub(super) reloader: Reloader,
    /// The text that plays, while it is not yet known to be good.
    trial: Option<Trial>,
    /// Why the file, as it was last saved, is not what plays.
    pub(super) error: Option<String>,
}

struct Trial {
    text: String,
    /// The scenes that differ from the last good show's, and have not played yet.
    unproven: HashSet<SceneId>,
    /// The scene of the latest frames, and how many those are.
    shown: Option<(SceneId, u32)>,
}

impl ShowFile {
    /// With a state folder, a file that is broken or missing gives way to its last good version. So does the one
    /// whose checksum is `failed`, under which the last renderer died. `on_trial` hears of a text that is about to be tried.
    pub fn open(source: ShowSource, failed: Option<u32>, on_trial: impl FnOnce(u32)) -> Result<(Self, Show)> {
        let mut file = Self { reloader: Reloader::new(source.clone()), trial: None, error: None };
        let good_text = file.copy().and_then(|copy| fs::read_to_string(copy).ok());
        let good_show = good_text.as_ref().and_then(|text| source.parse(text).ok());
        let saved = source.text().and_then(|text| {
            let (mut show, mut unproven) = (source.parse(&text)?, Vec::new());
            if let Some(good_show) = good_show.as_ref().filter(|_| good_text.as_ref() != Some(&text)) {
                if failed == Some(checksum(&text)) {
                    return Err(anyhow!("the saved show crashed or hung the renderer: lower its particles or its size, and save it again"));
                }
                on_trial(checksum(&text));
                unproven = verify_changes(&mut show, good_show)?;
            }
            file.begin_trial(text, unproven);
            Ok(show)
        });
        match (saved, good_show) {
            (Err(error), Some(good_show)) => {
                file.reject(&error);
                Ok((file, good_show))
            }
            (saved, _) => Ok((file, saved?)),
        }
    }

    /// Plays the file if it has been saved and is sound. Returns whether it has.
    pub(super) fn poll(&mut self, playback: &mut Playback) -> bool {
        match self.reloader.saved_show(playback) {
            Some(Ok(saved)) => {
                log::info!("playing the saved show");
                playback.director.replace(saved.show);
                let earlier = self.trial.take().into_iter().flat_map(|trial| trial.unproven);
                let unproven = earlier.filter(|&id| playback.show().index_of(id).is_some()).chain(saved.changed);
                self.begin_trial(saved.text, unproven.chain([playback.director.current().id]));
                return true;
            }
            Some(Err(error)) => self.reject(&error),
            None => {}
        }
        false
    }

    /// The checksum of the text that is to blame if the renderer dies now.
    pub(super) fn suspect(&self, playback: &Playback) -> Option<u32> {
        let director = &playback.director;
        let mut in_use =
            [director.playhead.now.scene].into_iter().chain(director.playhead.upcoming(&director.timeline));
        let is_at_risk = |trial: &&Trial| in_use.any(|scene| trial.unproven.contains(&director.show.scenes[scene].id));
        self.trial.as_ref().filter(is_at_risk).map(|trial| checksum(&trial.text))
    }

    pub(super) fn frame_shown(&mut self, playback: &Playback) {
        let Some(trial) = self.trial.as_mut().filter(|_| playback.is_up_to_date()) else { return };
        let id = playback.director.current().id;
        let frames = 1 + trial.shown.filter(|&(shown, _)| shown == id).map_or(0, |(_, frames)| frames);
        trial.shown = Some((id, frames));
        if frames >= FRAMES_TO_PROVE && !playback.director.failures.contains_key(&id) {
            trial.unproven.remove(&id);
            if let Some((trial, copy)) = self.trial.take_if(|trial| trial.unproven.is_empty()).zip(self.copy())
                && let Err(error) = files::write(&copy, trial.text, &Inputs::default())
            {
                log::warn!("{error:#}");
            }
        }
    }

    fn begin_trial(&mut self, text: String, unproven: impl IntoIterator<Item = SceneId>) {
        (self.trial, self.error) = (Some(Trial { text, unproven: unproven.into_iter().collect(), shown: None }), None);
    }

    fn reject(&mut self, error: &anyhow::Error) {
        log::error!("{error:#}; the last good show plays on");
        self.error = Some(format!("{error:#}"));
    }

    fn copy(&self) -> Option<PathBuf> {
        let source = &self.reloader.source;
        Some(files::last_good_copy(source.recovery.state_folder.as_ref()?, source.file.as_ref()?))
    }
}

fn checksum(text: &str) -> u32 {
    crc32fast::hash(text.as_bytes())
}
