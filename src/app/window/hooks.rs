//! What a window's owner does between frames.

use std::time::Duration;

use anyhow::Result;

use crate::engine::Playback;
use crate::show::ShowSource;

pub trait PlaybackHooks {
    /// Runs before each frame, and twenty times a second even while the window is hidden. An error ends the show.
    fn poll(&mut self, playback: &mut Playback) -> Result<()>;

    /// Where the show comes from, for the panel to save to.
    fn source(&self) -> &ShowSource;

    /// The next frame has a scene or a device to set up first.
    fn expect_delay(&mut self) {}

    /// `is_recovery` marks the first frame after a failure.
    fn frame_shown(&mut self, _playback: &Playback, _took: Duration, _is_recovery: bool) {}
}
