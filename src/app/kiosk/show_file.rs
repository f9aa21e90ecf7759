//! The show as it is meant to play now: the last good text of its file, and what has been set over OSC since.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::state::StateFolder;
use crate::app::window::Presenter;
use crate::core::files::{self, Inputs, Watch};
use crate::engine::{Programme, device_options};
use crate::gpu::Gpu;
use crate::media::album::Recovery;
use crate::show::{Assignment, Show};

pub struct ShowFile {
    /// None for the demo.
    pub(super) path: Option<PathBuf>,
    flags: Vec<Assignment>,
    /// Where a kiosk keeps a copy of the last good text, for its next start.
    kept_in: Option<StateFolder>,
    watch: Option<Watch>,
    text: String,
    /// Each with the index of its scene.
    changes: Vec<(usize, Assignment)>,
    /// Why the file, as it was last saved, is not what plays.
    pub(super) error: Option<String>,
}

impl ShowFile {
    /// With a state folder, a file that is broken or missing gives way to its last good version.
    pub fn open(
        path: Option<PathBuf>,
        flags: Vec<Assignment>,
        kept_in: Option<StateFolder>,
    ) -> Result<(Self, Programme)> {
        let watch = path.clone().map(Watch::new);
        let mut file = Self { path, flags, kept_in, watch, text: String::new(), changes: Vec::new(), error: None };
        let programme = match file.read() {
            Ok((text, programme)) => {
                file.accept(text);
                programme
            }
            Err(error) => {
                let copy = file.copy().and_then(|copy| fs::read_to_string(copy).ok());
                let Some((Ok(programme), text)) = copy.map(|text| (file.audition(&text), text)) else {
                    return Err(error);
                };
                file.text = text;
                file.reject(&error);
                programme
            }
        };
        Ok((file, programme))
    }

    pub(super) fn was_saved(&mut self) -> bool {
        self.watch.as_mut().is_some_and(Watch::was_saved)
    }

    /// Plays the file as it is now, in place of all changes. If it is broken, that is reported and nothing changes.
    pub(super) fn reload(&mut self, presenter: &mut Presenter) {
        match self.read().and_then(|(text, programme)| presenter.replace(programme).map(|()| text)) {
            Ok(text) => {
                log::info!("playing the saved show");
                self.accept(text);
            }
            Err(error) => self.reject(&error),
        }
    }

    /// Sets a value of one scene, until the file is saved or the program restarts.
    pub(super) fn change(&mut self, scene: usize, change: Assignment, presenter: &mut Presenter) -> Result<()> {
        let mut changes = self.changes.clone();
        changes.retain(|(earlier_scene, earlier)| (*earlier_scene, &earlier.name) != (scene, &change.name));
        changes.push((scene, change));
        presenter.replace(self.load(&self.text, &changes)?).map(|()| self.changes = changes)
    }

    fn read(&self) -> Result<(String, Programme)> {
        let text = Show::text_of(self.path.as_deref())?;
        self.audition(&text).map(|programme| (text, programme))
    }

    /// A kiosk also tries what would otherwise fail only in a later scene, or at the next start.
    fn audition(&self, text: &str) -> Result<Programme> {
        let programme = self.load(text, &[])?;
        if self.kept_in.is_some() {
            programme.rehearse()?;
            if programme.show.stage.device.is_some() {
                Gpu::open(&device_options(&programme.show), None)?;
            }
        }
        programme.log_contrasts();
        Ok(programme)
    }

    fn load(&self, text: &str, changes: &[(usize, Assignment)]) -> Result<Programme> {
        // A show may start at boot, before the drive with its photos is mounted.
        let recovery = Recovery { awaits_folder: true, state_folder: self.kept_in.as_ref().map(|it| it.path().into()) };
        Programme::load_with(Show::parse(text, self.path.as_deref(), &self.flags, changes)?, &recovery)
    }

    fn accept(&mut self, text: String) {
        if let Some(copy) = self.copy()
            && let Err(error) = files::write(&copy, &text, &Inputs::default())
        {
            log::warn!("{error:#}");
        }
        (self.text, self.changes, self.error) = (text, Vec::new(), None);
    }

    fn reject(&mut self, error: &anyhow::Error) {
        log::error!("{error:#}; the last good show plays on");
        self.error = Some(format!("{error:#}"));
    }

    fn copy(&self) -> Option<PathBuf> {
        Some(files::last_good_copy(self.kept_in.as_ref()?.path(), self.path.as_ref()?))
    }
}
