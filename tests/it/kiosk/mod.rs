//! Shows that run unattended, seen as a technician sees them: on the screen, in the log and in the status file.

mod hours;
mod live;
mod recovery;
mod remote;
mod room;
mod soak;
mod staff;
mod window;

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;

use self::room::Listener;
use crate::support::{Desktop, Process, Run, Sandbox, wait_for, wait_until};

const SCREEN: &str = "320x200";
const RED: [u8; 4] = [128, 0, 0, 255];
const GREEN: [u8; 4] = [0, 64, 0, 255];
/// Cheap to draw, so that tests can run side by side.
const STAGE: &str = "profile = 'mobile-low'\nfps = 15\npath = 'compute'\ntransition-duration = 0.2\n";
const GALLERY: &str = "[[scene]]\nkind = 'gallery'\nphotos = 'photos'\nzoom = 0.9\nparticles = 2000\n";

/// A scene whose letters stand for ten minutes.
fn title([red, green, blue, _]: [u8; 4]) -> String {
    format!(
        "[[scene]]\nkind = 'title'\ntext = 'EMBER'\nhold = 600\nglow = 0\nbackground = 'rgb({red},{green},{blue})'\n"
    )
}

/// Writes `show.toml`.
fn save(sandbox: &Sandbox, parts: &[&str]) {
    sandbox.write("show.toml", format!("{STAGE}{}", parts.concat()));
}

/// Waits until a title's background reaches every corner of the screen.
#[track_caller]
fn fills(desktop: &Desktop, colour: [u8; 4]) {
    wait_until("the title to fill the screen", || {
        let screen = desktop.screen();
        let last = screen.size() - 1;
        [glam::UVec2::ZERO, last.with_x(0), last.with_y(0), last].iter().all(|&corner| screen.at(corner) == colour)
    });
}

/// `emberfield play show.toml --kiosk`, killed on drop.
struct Kiosk<'a> {
    sandbox: &'a Sandbox,
    supervisor: Process,
}

impl<'a> Kiosk<'a> {
    fn command(sandbox: &Sandbox, arguments: &str) -> Command {
        sandbox.emberfield(&format!("play show.toml --kiosk {arguments}"))
    }

    fn spawn(sandbox: &'a Sandbox, command: &mut Command) -> Self {
        Self { sandbox, supervisor: Process::start(command.stderr(Stdio::null())) }
    }

    fn start(sandbox: &'a Sandbox, desktop: &Desktop, arguments: &str) -> Self {
        Self::spawn(sandbox, Self::command(sandbox, arguments).env("DISPLAY", &desktop.display))
    }

    /// Null until this kiosk has written it. It is never half written.
    fn status(&self) -> Value {
        let text = fs::read_to_string(self.sandbox.path("state/emberfield/status.json"));
        let status = text.map(|text| serde_json::from_str::<Value>(&text).unwrap()).ok();
        status.filter(|status| status["supervisor_pid"] == self.supervisor.0.id()).unwrap_or_default()
    }

    #[track_caller]
    fn status_where(&self, what: &str, test: impl Fn(&Value) -> bool) -> Value {
        wait_for(what, || Some(self.status()).filter(&test))
    }

    /// Waits for what the renderer says of itself to pass a test.
    #[track_caller]
    fn vitals_where(&self, what: &str, test: impl Fn(&Value) -> bool) -> Value {
        self.status_where(what, |status| !status["renderer"].is_null() && test(&status["renderer"]))["renderer"].take()
    }

    /// Waits for new frames to be shown, and returns the status.
    #[track_caller]
    fn plays(&self) -> Value {
        let before = self.status();
        let frames = |status: &Value| status["renderer"]["frames"].as_u64().unwrap_or(0);
        self.status_where("frames", |status| frames(status) > 0 && frames(status) != frames(&before))
    }

    fn log(&self) -> String {
        fs::read_to_string(self.sandbox.path("state/emberfield/log.txt")).unwrap_or_default()
    }

    #[track_caller]
    fn logs(&self, words: &str) {
        wait_until(words, || self.log().contains(words));
    }

    fn signal(&self, name: &str, process: &Value) {
        self.sandbox.tool("sh", "-c").arg(format!("kill -{name} {process}")).succeeds();
    }

    /// With SIGTERM.
    #[track_caller]
    fn stop(self) {
        self.signal("TERM", &self.supervisor.0.id().into());
        self.ends();
    }

    #[track_caller]
    fn ends(mut self) {
        let exit = wait_for("the kiosk to end", || self.supervisor.0.try_wait().unwrap());
        assert!(exit.success() && self.status()["state"] == "stopped", "{exit}: {}", self.log());
    }
}

impl Drop for Kiosk<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}{:#}", self.log(), self.status());
        }
    }
}

/// A process that has ended counts as gone, even if nobody has collected it.
fn is_gone(process: &Value) -> bool {
    fs::read_to_string(format!("/proc/{process}/stat")).map_or(true, |stat| stat.contains(") Z "))
}
