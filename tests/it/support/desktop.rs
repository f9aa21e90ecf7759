//! A private X server with a window manager, and the program's window on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::{Picture, Run, wait_for, wait_until};

/// Debian's wrapper would let in only those who sit at the console.
pub const XORG: &str = "/usr/lib/xorg/Xorg";

/// A child that is killed on drop.
pub struct Process(pub Child);

impl Process {
    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}; run scripts/test")))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    /// The value of `DISPLAY`.
    pub display: String,
    processes: Vec<Process>,
}

impl Desktop {
    /// With one screen of 1280x800.
    pub fn start() -> Self {
        Self::bare("1280x800").managed()
    }

    /// With no window manager, on one screen of this size.
    pub fn bare(size: &str) -> Self {
        Self::with_depth(size, 24)
    }

    /// The same, with so many bits to a pixel.
    pub fn with_depth(size: &str, depth: u32) -> Self {
        let options = format!("-displayfd 1 -nolisten tcp -noreset -screen 0 {size}x{depth}");
        Self::of_server(Command::new("Xvfb").args(options.split(' ')))
    }

    /// A real Xorg with no window manager, whose dummy driver has the outputs DUMMY0 to DUMMY15.
    pub fn with_outputs() -> Self {
        Self::of_xorg(&mut Command::new(XORG))
    }

    /// The same, from a command that may have options of its own.
    pub fn of_xorg(server: &mut Command) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let config = "Section \"Device\"\nIdentifier \"dummy\"\nDriver \"dummy\"\nVideoRam 65536\nEndSection\n\
            Section \"ServerFlags\"\nOption \"AutoAddDevices\" \"off\"\nOption \"AutoAddGPU\" \"off\"\nEndSection\n";
        std::fs::write(folder.path().join("xorg.conf"), config).unwrap();
        let options = "-displayfd 1 -nolisten tcp -noreset -novtswitch -sharevts -config xorg.conf -logfile log";
        Self::of_server(server.args(options.split(' ')).current_dir(&folder))
    }

    fn of_server(command: &mut Command) -> Self {
        let mut server = Process::start(command.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("the X server died").unwrap();
        Self { display: format!(":{number}"), processes: vec![server] }
    }

    /// Adds a window manager.
    pub fn managed(mut self) -> Self {
        // A window that opens before the manager is ready is never given the keyboard.
        let mut manager = self.tool("openbox", "--sm-disable --startup echo");
        let mut manager = Process::start(manager.stdout(Stdio::piped()).stderr(Stdio::null()));
        BufReader::new(manager.0.stdout.as_mut().unwrap()).lines().next().expect("openbox died").unwrap();
        self.processes.insert(0, manager);
        self.xdotool("mousemove 0 0");
        self
    }

    /// All of the screen, as it is now.
    pub fn screen(&self) -> Picture {
        Picture::decode(&self.tool("import", "-silent -window root -quality 10 png24:-").output().unwrap().stdout)
    }

    /// Starts the program, and waits until its window has the keyboard.
    #[track_caller]
    pub fn open(&self, command: &mut Command) -> Window<'_> {
        let notes = tempfile::NamedTempFile::new().unwrap();
        let process = Process::start(command.env("DISPLAY", &self.display).stderr(notes.reopen().unwrap()));
        let mut window = Window { desktop: self, process, notes, id: String::new() };
        window.id = wait_for("a window", || {
            assert!(window.process.0.try_wait().unwrap().is_none(), "it ended at once: {}", window.notes());
            let active = self.tool("xdotool", "getactivewindow").output().unwrap();
            active.status.success().then(|| String::from_utf8_lossy(&active.stdout).trim().to_owned())
        });
        window
    }

    /// Runs a chain of xdotool's commands, and returns what it printed.
    #[track_caller]
    pub fn xdotool(&self, commands: &str) -> String {
        self.tool("xdotool", commands).succeeds().out.trim().to_owned()
    }

    pub fn tool(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).env("DISPLAY", &self.display);
        command
    }
}

pub struct Window<'a> {
    desktop: &'a Desktop,
    process: Process,
    notes: tempfile::NamedTempFile,
    /// As xdotool names it.
    pub id: String,
}

impl Window<'_> {
    /// Keys as xdotool names them, between spaces.
    pub fn press(&self, keys: &str) {
        self.desktop.xdotool(&format!("key {keys}"));
    }

    /// To a pixel of the window.
    pub fn point(&self, x: u32, y: u32) {
        self.desktop.xdotool(&format!("mousemove --window {} {x} {y}", self.id));
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.desktop.xdotool(&format!("windowsize {} {width} {height}", self.id));
    }

    /// As its close button does. Openbox can miss the first Alt+F4 of a new keyboard, while it renews its key grabs.
    pub fn ask_to_close(&self) {
        self.desktop.tool("wmctrl", &format!("-i -c {}", self.id)).succeeds();
    }

    pub fn title(&self) -> String {
        self.desktop.xdotool(&format!("getwindowname {}", self.id))
    }

    /// Waits until the window's pixels pass a test.
    #[track_caller]
    pub fn shows(&self, what: &str, test: impl Fn(&Picture) -> bool) {
        // Given a window that has gone, import waits for ever for a click on another.
        let import = format!("10 import -silent -window {} -quality 10 png24:-", self.id);
        let mut import = self.desktop.tool("timeout", &import);
        wait_until(what, || {
            let shot = import.output().unwrap();
            assert!(shot.status.success(), "the window has gone: {}", self.notes());
            test(&Picture::decode(&shot.stdout))
        });
    }

    /// The processor time that the program has used, in hundredths of a second.
    pub fn busy_ticks(&self) -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.process.0.id())).unwrap();
        stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    /// What the program has written to standard error so far.
    pub fn notes(&self) -> String {
        std::fs::read_to_string(&self.notes).unwrap()
    }

    /// Waits for the program to end without an error.
    #[track_caller]
    pub fn closes(mut self) {
        let status = wait_for("the program to end", || self.process.0.try_wait().unwrap());
        assert!(status.success(), "{status}: {}", self.notes());
    }
}

impl Drop for Window<'_> {
    /// A test that fails because the window has gone needs its last words.
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the program wrote: {}", self.notes());
        }
    }
}
