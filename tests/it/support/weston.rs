//! A private Wayland compositor with no screen.

use std::process::{Command, Stdio};

use super::{Picture, Process, Run, Sandbox, wait_until};

pub struct Weston {
    _compositor: Process,
    /// Holds its socket and its screenshots.
    folder: Sandbox,
}

impl Weston {
    /// With one output of 480x300.
    pub fn start() -> Self {
        let folder = Sandbox::new();
        let options = "--backend=headless-backend.so --use-pixman --width=480 --height=300 --socket=socket \
                       --no-config --idle-time=0 --debug";
        let mut command = folder.tool("weston", options);
        let compositor = Process::start(command.env("XDG_RUNTIME_DIR", folder.path("")).stderr(Stdio::null()));
        wait_until("weston", || folder.path("socket").exists());
        Self { _compositor: compositor, folder }
    }

    /// Has a program open its windows here.
    pub fn host<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("XDG_RUNTIME_DIR", self.folder.path("")).env("WAYLAND_DISPLAY", "socket")
    }

    /// All of the output, as it is now.
    pub fn screen(&self) -> Picture {
        self.host(self.folder.tool("weston-screenshooter", "").env_remove("XDG_PICTURES_DIR")).succeeds();
        let name = self.folder.list("").into_iter().find(|name| name.ends_with(".png")).unwrap();
        let picture = self.folder.picture(&name);
        std::fs::remove_file(self.folder.path(&name)).unwrap();
        picture
    }
}
