//! A folder to run the program in, a desktop for its windows, and ways to look at what comes out.

mod desktop;
mod picture;
mod weston;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub use self::desktop::{Desktop, Process, XORG};
pub use self::picture::Picture;
pub use self::weston::Weston;

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// An empty working folder, removed on drop.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Makes any folders on the way.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Copies a file or folder of `tests/fixtures` here, under its own name.
    pub fn with_fixture(self, name: &str) -> Self {
        self.tool("cp", "-r").arg(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).arg(".").succeeds();
        self
    }

    /// A shell script that stands in for a program.
    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self.path(name)
    }

    /// The names in a folder, hidden ones included, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program, in this folder and with no display. `arguments` are split at spaces; add others with `.arg`.
    pub fn emberfield(&self, arguments: &str) -> Command {
        self.isolated(env!("CARGO_BIN_EXE_emberfield"), arguments)
    }

    /// A program that draws, kept from the user's display and files.
    pub fn isolated(&self, program: &str, arguments: &str) -> Command {
        let mut command = self.tool(program, arguments);
        // Shared between tests, so that the driver compiles each shader once.
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.env("XDG_STATE_HOME", self.path("state"));
        // A kiosk would ask the real desktop to stay awake.
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", self.path("bus").display()));
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "EMBERFIELD_LOG", "EMBERFIELD_FFMPEG"] {
            command.env_remove(variable);
        }
        command
    }

    /// Another program, in this folder.
    pub fn tool(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    /// One frame, drawn with validation on.
    #[track_caller]
    pub fn render(&self, arguments: &str) -> Picture {
        self.emberfield(&format!("{arguments} --validate --out still.png")).succeeds();
        self.picture("still.png")
    }

    #[track_caller]
    pub fn picture(&self, name: &str) -> Picture {
        Picture::decode(&fs::read(self.path(name)).unwrap())
    }

    /// The whole lines of a trace or a recording, which may still be growing.
    pub fn json_lines(&self, name: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.path(name)).unwrap_or_default();
        let whole = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        whole.map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// What a command wrote.
pub struct Printed {
    pub out: String,
    pub notes: String,
}

/// Runs a command to its end.
pub trait Run {
    fn exits_with(&mut self, status: i32) -> Printed;

    #[track_caller]
    fn succeeds(&mut self) -> Printed {
        self.exits_with(0)
    }

    /// With exactly one error message, which holds all of `words`.
    #[track_caller]
    fn fails(&mut self, status: i32, words: &[&str]) {
        let notes = self.exits_with(status).notes;
        let errors: Vec<_> = notes.split("error: ").skip(1).collect();
        assert!(errors.len() == 1 && words.iter().all(|word| errors[0].contains(word)), "{words:?} not in {notes}");
    }
}

impl Run for Command {
    #[track_caller]
    fn exits_with(&mut self, status: i32) -> Printed {
        let output = self.output().unwrap_or_else(|error| panic!("cannot run {self:?}: {error}; run scripts/test"));
        let [out, notes] = [output.stdout, output.stderr].map(String::from_utf8_lossy_owned);
        assert_eq!(output.status.code(), Some(status), "{self:?}\n{notes}");
        Printed { out, notes }
    }
}

/// Asks again and again until there is an answer.
#[track_caller]
pub fn wait_for<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = answer() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}
