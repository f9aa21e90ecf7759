//! Keeps an X server's monitors asleep. It has a thread, since a server that hangs must not hold up the supervisor.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use x11rb::protocol::dpms::{ConnectionExt as _, DPMSMode};
use x11rb::protocol::xproto::{ConnectionExt, ScreenSaver};
use x11rb::rust_connection::RustConnection;

use crate::app::kiosk::rotating_log::RotatingLog;

/// A touch or a cleaner's cloth wakes the monitors, so they are looked at this often.
const INTERVAL: Duration = Duration::from_secs(2);

/// Dropping it wakes them.
pub struct SleepingDisplays {
    wake: Sender<()>,
    finished: Receiver<()>,
}

impl SleepingDisplays {
    pub fn start(log: RotatingLog) -> Self {
        let ((wake, woken), (finish, finished)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            if let Err(error) = sleep_until(&woken) {
                log.note(&format!("warning: the displays are left to their own power saving: {error:#}"));
            }
            finish.send(()).ok();
        });
        Self { wake, finished }
    }
}

impl Drop for SleepingDisplays {
    fn drop(&mut self) {
        self.wake.send(()).ok();
        self.finished.recv_timeout(INTERVAL).ok();
    }
}

fn sleep_until(woken: &Receiver<()>) -> Result<()> {
    let is_x11 = env::var_os("DISPLAY").is_some() && env::var_os("WAYLAND_DISPLAY").is_none_or(|it| it.is_empty());
    ensure!(is_x11, "only an X server lets a program switch them off");
    let (x, _) = RustConnection::connect(None).context("cannot reach the X server")?;
    let power = || anyhow::Ok(x.dpms_info()?.reply()?);
    let was_enabled = power().context("the X server has no DPMS")?.state;
    loop {
        let now = power()?;
        if !now.state || now.power_level != DPMSMode::OFF {
            x.dpms_enable()?.check()?;
            x.dpms_force_level(DPMSMode::OFF)?.check().context("the X server's driver has no DPMS")?;
        }
        if woken.recv_timeout(INTERVAL) != Err(RecvTimeoutError::Timeout) {
            break;
        }
    }
    x.dpms_force_level(DPMSMode::ON)?.check()?;
    if !was_enabled {
        x.dpms_disable()?.check()?;
    }
    Ok(x.force_screen_saver(ScreenSaver::RESET)?.check()?)
}
