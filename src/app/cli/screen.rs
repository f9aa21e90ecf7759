//! What commands do with a display. `no_screen.rs` takes its place in a build without windows.

use anyhow::Result;

use super::options::{PlayOptions, Unattended};
use super::signals::cancel_on_signal;
use crate::app::kiosk::{self, Clock, FollowedSettings, KioskController, StateFolder};
use crate::app::window::{self, Mode, Reloader, WindowOptions};
pub use crate::app::window::{Monitor, monitors};
use crate::engine::Journal;
use crate::gpu::InjectedFault;
use crate::media::album::{self, Recovery};
use crate::settings::Assignment;
use crate::show::ShowSource;

/// Plays a lone scene from `start`, and reads it again whenever its file is saved.
pub fn play_scene(source: ShowSource, options: &PlayOptions, start: f64) -> Result<()> {
    let (hooks, mode) = (&mut Reloader::new(source), if options.is_preview { Mode::Preview } else { Mode::Live });
    let show = hooks.source.read()?;
    show.check_briefly()?;
    let (journal, duration, stop) =
        (options.journal(&show.inputs()?.into_iter().collect())?, options.duration, cancel_on_signal()?);
    window::play(show, WindowOptions { mode, hooks, journal, start, duration, speed: 1.0, stop })
}

/// Plays a show from `start`, with OSC and, as a kiosk, under a supervisor.
pub fn play_show(mut source: ShowSource, how: Unattended, start: f64, duration: Option<f64>) -> Result<()> {
    let folder = StateFolder::new(how.state)?;
    let (mode, stop) = match how.kiosk {
        false => (Mode::Live, cancel_on_signal()?),
        true if kiosk::is_renderer() => (Mode::Kiosk, kiosk::stop_with_supervisor()),
        true => {
            let settings = FollowedSettings::open(source, &folder)?;
            let clock = Clock::new(how.drill_clock, how.drill_speed);
            return kiosk::supervise(&folder, settings, clock, &*cancel_on_signal()?);
        }
    };
    if how.kiosk {
        source.flags.extend(["fullscreen", "loop"].map(|name| Assignment::flag(name, true)));
        album::quarantine_in(folder.path());
    }
    // A show may start at boot, before the drive with its photos is mounted.
    source.recovery = Recovery { awaits_folder: true, state_folder: how.kiosk.then(|| folder.path().into()) };
    InjectedFault::plan(&how.drill_failures);
    let (mut controller, show) = KioskController::open(source, folder, how.kiosk)?;
    let (hooks, journal, speed) = (&mut controller, Journal::default(), how.drill_speed.into());
    window::play(show, WindowOptions { mode, hooks, journal, start, duration, speed, stop })
}
