//! How a command's show is played, apart from its settings.

use std::path::PathBuf;

use anyhow::Result;
use chrono::{DateTime, Utc};
use clap::Args;

use crate::core::files::Inputs;
use crate::engine::Journal;
use crate::gpu::InjectedFault;

#[derive(Default)]
pub struct PlayOptions {
    /// In place of the show's own length.
    pub duration: Option<f64>,
    /// Whether a window shows an export's frames, with pause, step and scrub.
    pub is_preview: bool,
    pub trace: Option<PathBuf>,
    pub record: Option<PathBuf>,
}

impl PlayOptions {
    pub fn journal(&self, inputs: &Inputs) -> Result<Journal> {
        Journal::create(self.trace.as_deref(), self.record.as_deref(), inputs)
    }
}

#[derive(Args)]
pub struct Unattended {
    /// Runs unattended: fills the monitor, loops, restarts after any failure, and closes only on Ctrl+Alt+Q
    #[arg(long, conflicts_with = "out")]
    pub kiosk: bool,
    /// The folder for screenshots and a kiosk's log and status [default: ~/.local/state/emberfield]
    #[arg(long, value_name = "DIR", conflicts_with = "out")]
    pub state: Option<PathBuf>,
    /// For tests: makes these Vulkan calls fail, one after another
    #[arg(long, hide = true, value_name = "CALL=FAILURE,...", value_delimiter = ',', conflicts_with = "out")]
    pub drill_failures: Vec<InjectedFault>,
    /// For tests: runs the show's clock this many times as fast
    #[arg(long, hide = true, value_name = "N", default_value_t = 1, conflicts_with = "out")]
    pub drill_speed: u32,
    /// For tests: the time at which a kiosk's calendar starts, such as 2027-03-22T00:00:00Z
    #[arg(long, hide = true, value_name = "TIME", conflicts_with = "out")]
    pub drill_clock: Option<DateTime<Utc>>,
}
