//! `emberfield bench`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::flags::{EveryScene, Flags};
use super::report::Reporting;
use crate::encode::{Alpha, Destination, Encoder, Job};
use crate::engine::{Canvas, Engine, Programme, Purpose};
use crate::measure::{self, BUILT_IN_SCENES, Effort, Report};
use crate::show::{StageSettings, WrongCall};

/// Times scenes, and holds them against a profile's frame rate
#[derive(Args)]
#[command(after_help = "Examples:
  emberfield bench
  emberfield bench dust --particles 1000000 --path compute
  emberfield bench show.toml --profile mobile --json report.json")]
pub struct Bench {
    /// Built-in scenes or show files
    #[arg(value_name = "SCENE|SHOW.toml", default_values = BUILT_IN_SCENES)]
    scenes: Vec<String>,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// How many frames to draw first
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    warm_up: u32,
    /// Saves the last timed frame as a PNG
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    stage: Flags<StageSettings>,
    #[command(flatten)]
    every_scene: Flags<EveryScene>,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let flags = [self.stage.given, self.every_scene.given].concat();
        let picture = self.picture.map(Destination::new).transpose()?;
        ensure!(picture.as_ref().is_none_or(Destination::is_still), WrongCall("--picture takes one .png file".into()));
        let programmes = self.scenes.iter().map(|name| Programme::load(measure::show_for(name, &flags)?));
        let programmes = programmes.collect::<Result<Vec<_>>>()?;
        let (mut runs, mut device) = (Vec::new(), None);
        for (name, programme) in self.scenes.iter().zip(programmes) {
            let mut engine = Engine::headless(programme, Purpose::Benchmark)?;
            let canvas = Canvas::new(engine.gpu(), engine.frame_size())?;
            runs.push(measure::run(name, &mut engine, &canvas, Effort { warm_up: self.warm_up, frames: self.frames })?);
            device = Some(engine.gpu().adapter.clone());
            if let Some(destination) = picture.as_ref().filter(|_| runs.len() == self.scenes.len()) {
                save(&mut engine, &canvas, destination)?;
            }
        }
        self.reporting.publish(&Report { device: device.context("there is no scene to time")?, runs })
    }
}

fn save(engine: &mut Engine, canvas: &Canvas, destination: &Destination) -> Result<()> {
    let show = &engine.programme().show;
    let mut encoder = Encoder::start(Job {
        destination: destination.clone(),
        size: engine.frame_size(),
        rate: show.fps(),
        frames: 0..1,
        transparent: show.is_transparent(),
        alpha: Alpha::Straight,
        cancel: Default::default(),
    })?;
    encoder.push(&engine.read(canvas)?)?;
    encoder.finish()
}
