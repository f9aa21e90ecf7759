//! Whoever looks after a show while it plays.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::Presenter;
use crate::core::files::Watch;
use crate::engine::Programme;

pub trait PlaybackHooks {
    /// Has its turn between frames, twenty times a second, even while the window is hidden. An error ends the show.
    fn attend(&mut self, presenter: &mut Presenter) -> Result<()>;

    /// The file that the show is read from, for the panel to save to.
    fn file(&self) -> Option<&Path> {
        None
    }

    /// The next frame has a scene or a device to set up first.
    fn expect_delay(&mut self) {}

    /// `is_recovery` marks the first frame after a failure.
    fn frame_shown(&mut self, _took: Duration, _is_recovery: bool) {}
}

/// Applies every save of a settings file. One that is broken is reported, and the last good one plays on.
pub struct Follower<'a> {
    pub watch: Option<Watch>,
    pub load: &'a dyn Fn() -> Result<Programme>,
}

impl PlaybackHooks for Follower<'_> {
    fn file(&self) -> Option<&Path> {
        self.watch.as_ref().map(|watch| &*watch.path)
    }

    fn attend(&mut self, presenter: &mut Presenter) -> Result<()> {
        if self.watch.as_mut().is_some_and(Watch::was_saved)
            && let Err(error) = (self.load)().and_then(|programme| presenter.replace(programme))
        {
            log::error!("{error:#}");
        }
        Ok(())
    }
}
