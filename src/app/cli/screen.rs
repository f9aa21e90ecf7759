//! What commands do with a display. `no_screen.rs` takes its place in a build without windows.

use std::path::PathBuf;

use anyhow::Result;

use super::output::PlayOptions;
use super::play::Unattended;
use super::signals::interruption;
use crate::app::kiosk::{self, KioskController, ShowFile, StateFolder};
use crate::app::window::{self, Follower, Mode, Playback};
pub use crate::app::window::{Monitor, monitors};
use crate::core::files::Watch;
use crate::engine::{Journal, Programme};
use crate::gpu::InjectedFault;
use crate::show::{Assignment, Show};

/// Plays a lone scene from `start`, and loads it again whenever its file is saved.
pub fn follow(
    programme: Programme,
    load: &dyn Fn() -> Result<Programme>,
    options: &PlayOptions,
    start: f64,
) -> Result<()> {
    let mode = if options.is_preview { Mode::Preview } else { Mode::Live };
    let attendant = &mut Follower { watch: options.file.clone().map(Watch::new), load };
    let (journal, duration, stop) =
        (options.journal(&programme.inputs().into_iter().collect())?, options.duration, interruption()?);
    window::play(programme, Playback { mode, attendant, journal, start, duration, speed: 1.0, stop })
}

/// Plays a show from `start`, under a steward and, as a kiosk, a supervisor.
pub fn attend(
    file: Option<PathBuf>,
    mut flags: Vec<Assignment>,
    how: Unattended,
    start: f64,
    duration: Option<f64>,
) -> Result<()> {
    let folder = StateFolder::new(how.state)?;
    let (mode, stop) = match how.kiosk {
        false => (Mode::Live, interruption()?),
        true if kiosk::is_renderer() => (Mode::Kiosk, kiosk::stop_with_supervisor()),
        true => {
            // A mistake among the flags would never mend, so it is not left to the renderer.
            Show::read(None, &flags)?;
            return kiosk::supervise(&folder, &*interruption()?);
        }
    };
    if how.kiosk {
        flags.extend(["fullscreen", "loop"].map(|name| Assignment::flag(name, true)));
        crate::media::album::quarantine_in(folder.path());
    }
    InjectedFault::plan(&how.drill_failures);
    let (show, programme) = ShowFile::open(file, flags, how.kiosk.then(|| folder.clone()))?;
    let (attendant, journal) = (&mut KioskController::new(show, folder, how.kiosk), Journal::default());
    let speed = how.drill_speed.into();
    window::play(programme, Playback { mode, attendant, journal, start, duration, speed, stop })
}
