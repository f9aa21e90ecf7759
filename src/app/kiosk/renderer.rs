//! The renderer as a process: the supervisor's handle on it, and its own end of the tie.
//!
//! Its standard input is a pipe, on which a byte asks for a picture. The end of that pipe means stop, so a renderer
//! outlives no supervisor, not even one that is killed.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;
use std::{env, thread};

use serde_json::Value;

use super::heartbeat::Heartbeat;

/// Set for the renderer, which has the same arguments as its supervisor.
const MARK: &str = "EMBERFIELD_SUPERVISED";
/// The checksum of the show's text under which an earlier renderer died.
const FAILED_SHOW: &str = "EMBERFIELD_FAILED_SHOW";
/// Has glibc hand large blocks back when they are freed. Else each thread's arena keeps a photo's worth for good.
const RETURN_LARGE_BLOCKS: [(&str, &str); 2] =
    [("MALLOC_MMAP_THRESHOLD_", "524288"), ("MALLOC_TRIM_THRESHOLD_", "2097152")];
/// How long a renderer has to stop by itself.
pub const STOPPING_TIME: Duration = Duration::from_secs(3);
/// Longer lines are cut up. A picture of pure noise still fits.
const MAX_LINE_BYTES: u64 = 1 << 22;

static IS_PICTURE_WANTED: AtomicBool = AtomicBool::new(false);

/// What a renderer has written.
pub enum ChildMessage {
    Heartbeat(Heartbeat<Value>),
    Line(String),
    Nothing,
    /// It has closed its output, as it does when it ends.
    End,
}

/// Killed on drop.
pub struct RendererProcess {
    process: Child,
    heard: Receiver<ChildMessage>,
}

impl RendererProcess {
    pub fn start(program: &Path, failed_show: Option<u32>) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(env::args_os().skip(1)).env(MARK, "1").envs(RETURN_LARGE_BLOCKS);
        command.envs(failed_show.map(|checksum| (FAILED_SHOW, checksum.to_string())));
        // Ctrl-C in a terminal is then for the supervisor alone.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (sender, heard) = mpsc::sync_channel(64);
        if let Some((pulses, notes)) = process.stdout.take().zip(process.stderr.take()) {
            relay(pulses, sender.clone());
            relay(notes, sender);
        }
        Ok(Self { process, heard })
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    pub fn listen(&self, at_most: Duration) -> ChildMessage {
        match self.heard.recv_timeout(at_most) {
            Ok(heard) => heard,
            Err(RecvTimeoutError::Timeout) => ChildMessage::Nothing,
            Err(RecvTimeoutError::Disconnected) => ChildMessage::End,
        }
    }

    pub fn ask_for_picture(&mut self) {
        self.process.stdin.as_mut().map(|pipe| pipe.write_all(b"\n"));
    }

    pub fn ask_to_stop(&mut self) {
        self.process.stdin = None;
    }

    /// After [`ChildMessage::End`].
    pub fn exit_status(&mut self) -> io::Result<ExitStatus> {
        self.process.wait()
    }
}

impl Drop for RendererProcess {
    fn drop(&mut self) {
        self.process.kill().ok();
        // A process that is stuck in a driver may never die, and must not hold up the next one.
        for _ in 0..50 {
            if !matches!(self.process.try_wait(), Ok(None)) {
                break;
            }
            thread::sleep(Duration::from_millis(10));
        }
    }
}

/// Drivers write to both streams too, so whatever is not a heartbeat is for the log.
fn relay(stream: impl Read + Send + 'static, sender: SyncSender<ChildMessage>) {
    thread::spawn(move || {
        let (mut stream, mut line) = (BufReader::new(stream), Vec::new());
        while stream.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|bytes| bytes > 0) {
            let text = || ChildMessage::Line(String::from_utf8_lossy(&line).into_owned());
            if sender.send(serde_json::from_slice(&line).map_or_else(|_| text(), ChildMessage::Heartbeat)).is_err() {
                break;
            }
            line.clear();
        }
    });
}

/// Whether a supervisor started this process.
pub fn is_renderer() -> bool {
    env::var_os(MARK).is_some()
}

/// A flag that is set when the supervisor asks this process to stop, or is gone.
pub fn stop_with_supervisor() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    let raised = flag.clone();
    thread::spawn(move || {
        io::stdin().lock().bytes().map_while(Result::ok).for_each(|_| IS_PICTURE_WANTED.store(true, Ordering::Relaxed));
        raised.store(true, Ordering::Relaxed);
        thread::sleep(STOPPING_TIME);
        std::process::exit(1);
    });
    flag
}

/// True once after the supervisor has asked for a picture.
pub fn take_wish_for_picture() -> bool {
    IS_PICTURE_WANTED.swap(false, Ordering::Relaxed)
}

pub fn failed_show() -> Option<u32> {
    env::var(FAILED_SHOW).ok()?.parse().ok()
}
