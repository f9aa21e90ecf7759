//! `emberfield play`, and `emberfield` alone.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::flags::{EveryScene, Flags};
use super::output::{Output, seconds};
use super::{screen, usage_hints};

use super::options::{PlayOptions, Unattended};

use crate::show::{PlaySettings, ShowSource, StageSettings};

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
        let source = ShowSource::show(file.as_deref(), &flags);
        let Some(start) = self.output.window_start() else {
            let options = PlayOptions { duration: self.duration, ..PlayOptions::default() };
            return self.output.export_or_play(source, options);
        };
        screen::play_show(source, self.unattended, start, self.duration)
    }
}
