//! Keeps a renderer running during the opening hours, until it is told to stop.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::followed_settings::FollowedSettings;
use super::heartbeat::Heartbeat;
use super::hours::{Clock, SleepingDisplays};
use super::osc::{self, OscCommand};
use super::osc_socket::OscSocket;
use super::port::Port;
use super::renderer::{ChildMessage, RendererProcess, STOPPING_TIME};
use super::rotating_log::{RotatingLog, timestamp};
use super::services::Services;
use super::state::StateFolder;
use super::status::{Failure, State};

const TICK: Duration = Duration::from_millis(100);
/// A renderer that is silent for this long has hung.
const PATIENCE: Duration = Duration::from_secs(3);
/// The same while it starts, or sets up a scene, a show or a device.
const PATIENCE_WITH_DELAYS: Duration = Duration::from_secs(30);
/// A renderer that lasts this long was sound, and its failure counts as the first.
const SOUND_RUN: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// Runs this program again, with the same arguments, as the renderer. Returns once that has been stopped on purpose.
pub fn supervise(folder: &StateFolder, settings: FollowedSettings, clock: Clock, stop: &AtomicBool) -> Result<()> {
    let _claim = folder.claim()?;
    // Asked now: after an upgrade, Linux names the deleted file.
    let program = std::env::current_exe().context("cannot find this program, to start it as the renderer")?;
    let rotating_log = RotatingLog::in_folder(folder.path());
    rotating_log
        .note(&format!("kiosk started; Ctrl+Alt+Q closes it; its log and status are in {}", folder.path().display()));
    if let Err(fault) = folder.check_writable() {
        rotating_log.note(&format!("warning: the show plays with no log or status: {fault:#}"));
    }
    let services = Services::new(folder.clone(), settings, clock, rotating_log.clone());
    let mut supervisor = Supervisor { stop, rotating_log, services, suspect: None, failed_show: None };
    supervisor.keep_running(&program);
    supervisor.services.enter(State::Stopped, None);
    supervisor.rotating_log.note("kiosk stopped");
    Ok(())
}

struct Supervisor<'a> {
    stop: &'a AtomicBool,
    rotating_log: RotatingLog,
    services: Services,
    /// The show that the running renderer is trying, and the last that one died under, by their checksums.
    suspect: Option<u32>,
    failed_show: Option<u32>,
}

/// How a renderer stopped on purpose.
enum Ending {
    /// As after Ctrl+Alt+Q, which ends the kiosk.
    ByItself,
    AsAsked,
}

impl Supervisor<'_> {
    fn keep_running(&mut self, program: &Path) {
        let mut failures_in_a_row = 0;
        while !self.is_stopping() {
            if !self.services.is_open() {
                self.stay_closed();
                failures_in_a_row = 0;
                continue;
            }
            let start = Instant::now();
            let error = match self.run_once(program) {
                Ok(Ending::ByItself) => break,
                Ok(Ending::AsAsked) => continue,
                Err(error) => error,
            };
            failures_in_a_row = if start.elapsed() >= SOUND_RUN { 1 } else { failures_in_a_row + 1 };
            let (reason, pause) = (format!("{error:#}"), pause_after(failures_in_a_row));
            self.rotating_log.note(&format!("error: {reason}; restarting in {} s", pause.as_secs_f64()));
            self.services.status.last_failure = Some(Failure { time: timestamp(), reason });
            self.services.status.restarts += 1;
            self.failed_show = self.suspect.take().or(self.failed_show);
            self.services.enter(State::Restarting, None);
            let paused = Instant::now();
            while paused.elapsed() < pause && self.should_play() {
                std::thread::sleep(TICK);
                self.services.tick();
            }
        }
    }

    /// Fails unless the renderer was stopped on purpose.
    fn run_once(&mut self, program: &Path) -> Result<Ending> {
        let mut renderer = RendererProcess::start(program, self.failed_show)
            .with_context(|| format!("cannot start {}", program.display()))?;
        self.services.enter(State::Starting, Some(renderer.id()));
        let (mut patience, mut silence, mut last_error) = (PATIENCE_WITH_DELAYS, Duration::ZERO, None);
        while self.should_play() {
            if self.services.take_wish_for_picture() {
                renderer.ask_for_picture();
            }
            let listened = Instant::now();
            match renderer.listen(TICK) {
                ChildMessage::Heartbeat(Heartbeat::Beat(renderer_status)) => {
                    self.services.take_beat(renderer_status);
                    (patience, silence, last_error) = (PATIENCE, Duration::ZERO, None);
                }
                ChildMessage::Heartbeat(Heartbeat::Delay) => {
                    (patience, silence) = (PATIENCE_WITH_DELAYS, Duration::ZERO)
                }
                ChildMessage::Heartbeat(Heartbeat::Suspect(suspect)) => self.suspect = suspect,
                ChildMessage::Heartbeat(Heartbeat::Happened(happening)) => self.services.count(&happening),
                ChildMessage::Heartbeat(Heartbeat::Awake(is_awake)) => self.services.overrule_hours(is_awake),
                ChildMessage::Heartbeat(Heartbeat::Picture(picture)) => self.services.take_picture(picture),
                ChildMessage::Line(line) => {
                    self.rotating_log.note(&line);
                    last_error = line.trim_end().strip_prefix("error: ").map(str::to_owned).or(last_error);
                }
                ChildMessage::Nothing => {}
                ChildMessage::End => {
                    let status = renderer.exit_status()?;
                    match (status.code(), last_error) {
                        (Some(0), _) => return Ok(Ending::ByItself),
                        (Some(_), Some(error)) => bail!("the renderer gave up: {error}"),
                        _ => bail!("the renderer ended with {status}"),
                    }
                }
            }
            // Time for which the whole machine stood still is not the renderer's silence.
            silence += listened.elapsed().min(2 * TICK);
            if silence > patience {
                bail!("the renderer hung for {} s", patience.as_secs());
            }
            self.services.tick();
        }
        self.see_out(renderer);
        self.suspect = None;
        Ok(Ending::AsAsked)
    }

    fn see_out(&mut self, mut renderer: RendererProcess) {
        renderer.ask_to_stop();
        let asked = Instant::now();
        while asked.elapsed() < STOPPING_TIME {
            match renderer.listen(TICK) {
                ChildMessage::Line(line) => self.rotating_log.note(&line),
                ChildMessage::Heartbeat(Heartbeat::Happened(happening)) => self.services.count(&happening),
                ChildMessage::Heartbeat(Heartbeat::Awake(is_awake)) => self.services.overrule_hours(is_awake),
                ChildMessage::End => break,
                ChildMessage::Heartbeat(_) | ChildMessage::Nothing => {}
            }
        }
    }

    /// With no renderer the GPU is idle, and the OSC port is free for the supervisor to hear `wake` on.
    fn stay_closed(&mut self) {
        self.services.enter(State::Closed, None);
        let _displays = SleepingDisplays::start(self.rotating_log.clone());
        let mut port = Port::<OscSocket>::quiet("OSC");
        while !self.services.is_open() && !self.is_stopping() {
            std::thread::sleep(TICK);
            for command in port.follow(self.services.osc_address()).map_or_default(osc::commands) {
                if let Ok(OscCommand::Awake(is_awake)) = command {
                    self.services.overrule_hours(is_awake);
                }
            }
            port.news.take().inspect(|news| self.rotating_log.note(news));
            self.services.tick();
        }
    }

    fn should_play(&self) -> bool {
        self.services.is_open() && !self.is_stopping()
    }

    fn is_stopping(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

/// None after the first; then it doubles, so that a fault which stays does not keep the machine busy.
fn pause_after(failures_in_a_row: u32) -> Duration {
    let doubled = |times| Duration::from_millis(500).saturating_mul(2u32.saturating_pow(times));
    failures_in_a_row.checked_sub(2).map_or(Duration::ZERO, doubled).min(LONGEST_PAUSE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_up_to_half_a_minute() {
        let seconds = [1, 2, 3, 4, 7, 8, u32::MAX].map(|failures| pause_after(failures).as_secs_f64());
        assert_eq!(seconds, [0.0, 0.5, 1.0, 2.0, 16.0, 30.0, 30.0]);
    }
}
