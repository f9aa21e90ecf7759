//! `emberfield play`, and `emberfield` alone.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::flags::{EveryScene, Flags};
use super::output::{Output, PlayOptions, seconds};
use super::{screen, usage_hints};

use crate::gpu::InjectedFault;

use crate::show::{PlaySettings, Show, StageSettings};

/// Plays a show: titles and galleries in order
#[derive(Args)]
#[command(after_help = "Examples:
  emberfield play show.toml --fullscreen
  emberfield play show.toml --kiosk
  emberfield play show.toml --out show.mp4

A window follows the file as it is saved. `emberfield init` writes one to start from.")]
pub struct Play {
    /// A TOML file with a [[scene]] for each; the demo if there is none
    #[arg(value_name = "SHOW.toml")]
    show: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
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
}

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    unattended: Unattended,
    #[command(flatten)]
    output: Output,
    /// Stops after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    duration: Option<f64>,
    #[command(flatten)]
    play: Flags<PlaySettings>,
    #[command(flatten)]
    stage: Flags<StageSettings>,
    #[command(flatten)]
    scenes: Flags<EveryScene>,
}

impl Play {
    pub fn run(self) -> Result<()> {
        match &self.show {
            Some(file) => usage_hints::ensure_for(&["play"], file)?,
            None if Path::new("show.toml").is_file() => {
                log::warn!("this is the demo; for your show, run emberfield play show.toml")
            }
            None => {}
        }
        self.options.play(self.show)
    }
}

impl Options {
    pub fn play(self, file: Option<PathBuf>) -> Result<()> {
        let flags = [self.play.given, self.stage.given, self.scenes.given].concat();
        let Some(start) = self.output.window_start() else {
            let options = PlayOptions { duration: self.duration, ..PlayOptions::default() };
            return self.output.deliver(|| Show::read(file.as_deref(), &flags), options);
        };
        screen::attend(file, flags, self.unattended, start, self.duration)
    }
}
