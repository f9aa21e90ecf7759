//! The status file, which whoever looks after a kiosk reads from afar.

use anyhow::Result;
use chrono::{DateTime, FixedOffset};
use serde::Serialize;
use serde_json::Value;
use strum::{IntoStaticStr, VariantArray};

use super::rotating_log::timestamp;
use super::state::StateFolder;
use crate::core::files::Draft;

#[derive(Clone, Serialize)]
pub struct Status {
    /// When this was written.
    heartbeat: String,
    pub state: State,
    pub started: String,
    pub local_time: DateTime<FixedOffset>,
    pub hours: Opening,
    supervisor_pid: u32,
    pub renderer_pid: Option<u32>,
    pub restarts: u32,
    pub last_failure: Option<Failure>,
    /// The status of the renderer's latest beat.
    pub renderer: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum State {
    Starting,
    Playing,
    /// Playing, but not on every monitor that it should.
    DisplayFault,
    /// Playing where nobody can see it.
    NoMonitor,
    /// Outside the opening hours, or put to sleep.
    Closed,
    /// Waiting out a pause after a failure.
    Restarting,
    Stopped,
}

/// What the opening hours and OSC have decided.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct Opening {
    pub open: bool,
    /// Whether OSC has overruled the hours.
    pub by_osc: bool,
    /// When the hours will next change that.
    pub until: Option<DateTime<FixedOffset>>,
}

#[derive(Clone, Serialize)]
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
            local_time: DateTime::default(),
            hours: Opening::default(),
            supervisor_pid: std::process::id(),
            renderer_pid: None,
            restarts: 0,
            last_failure: None,
            renderer: None,
        }
    }

    pub fn take_beat(&mut self, renderer: Value) {
        self.state = match (renderer["display_error"].is_string(), renderer["no_monitor"] == true) {
            (false, _) => State::Playing,
            (true, false) => State::DisplayFault,
            (true, true) => State::NoMonitor,
        };
        self.renderer = Some(renderer);
    }

    /// A field of the latest beat; null if there is none.
    pub fn vital(&self, name: &str) -> &Value {
        self.renderer.as_ref().map_or(&Value::Null, |renderer| &renderer[name])
    }

    /// Writes the file; if it cannot, the heartbeat in it grows old.
    pub fn publish(&mut self, folder: &StateFolder) -> Result<()> {
        self.heartbeat = timestamp();
        Draft::disposable(&folder.path().join("status.json"))?.write(serde_json::to_string_pretty(self)?)
    }
}
