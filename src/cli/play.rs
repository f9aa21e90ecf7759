//! `emberfield play`, and `emberfield` alone.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::flags::{EveryScene, Flags};
use super::output::{Manner, Output, seconds};
use crate::show::{PlaySettings, Show, StageSettings};

/// Plays a show: titles and galleries in order
#[derive(Args)]
#[command(after_help = "Examples:
  emberfield play show.toml --fullscreen
  emberfield play show.toml --out show.mp4")]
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
        self.options.play(self.show)
    }
}

impl Options {
    pub fn play(self, file: Option<PathBuf>) -> Result<()> {
        let flags = [self.play.given, self.stage.given, self.scenes.given].concat();
        let manner = Manner { file: file.clone(), duration: self.duration, ..Manner::default() };
        self.output.deliver(|| Show::read(file.as_deref(), &flags), manner)
    }
}
