//! The status file, which whoever looks after a kiosk reads from afar.

use serde::Serialize;
use serde_json::Value;

use super::rotating_log::timestamp;
use super::state::StateFolder;
use crate::core::files::Draft;

#[derive(Serialize)]
pub struct Status {
    /// When this was written.
    heartbeat: String,
    pub state: State,
    started: String,
    supervisor_pid: u32,
    pub renderer_pid: Option<u32>,
    pub restarts: u32,
    pub last_failure: Option<Failure>,
    /// The status of the renderer's latest beat.
    pub renderer: Option<Value>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Starting,
    Playing,
    /// Waiting out a pause after a failure.
    Restarting,
    Stopped,
}

#[derive(Serialize)]
pub struct Failure {
    pub time: String,
    pub reason: String,
}

impl Status {
    pub fn new() -> Self {
        Self {
            heartbeat: String::new(),
            state: State::Starting,
            started: timestamp(),
            supervisor_pid: std::process::id(),
            renderer_pid: None,
            restarts: 0,
            last_failure: None,
            renderer: None,
        }
    }

    /// Writes the file; if it cannot, the heartbeat in it grows old, which is alarm enough.
    pub fn publish(&mut self, folder: &StateFolder) {
        self.heartbeat = timestamp();
        let write = |json| Draft::disposable(&folder.path().join("status.json"))?.write(json);
        serde_json::to_string_pretty(self).map(write).ok();
    }
}
