//! The command line: a file for each command.

mod bench;
mod calibrate;
mod check;
mod compare;
mod completions;
mod devices;
mod flags;
mod gallery;
mod init;
mod manual;
mod measuring;
mod options;
mod output;
mod play;
mod report;
mod saving;
#[cfg_attr(not(windowed), path = "no_screen.rs")]
mod screen;
mod selftest;
mod signals;
#[cfg(test)]
mod tests;
mod title;
mod tune;
mod usage_hints;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::core::error::UsageError;

/// Dissolving titles and photo galleries, drawn as particles with Vulkan. With no command, plays the demo.
#[derive(Parser)]
#[command(name = "emberfield", version, args_conflicts_with_subcommands = true, max_term_width = 120)]
#[command(after_help = "Examples:
  emberfield
  emberfield --size 1280x720 --out demo.mp4
  emberfield title EMBER --preset embers
  emberfield gallery ~/Pictures
  emberfield help title")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    demo: play::Options,
}

#[derive(Subcommand)]
enum Command {
    Title(title::Title),
    Gallery(gallery::Gallery),
    Play(play::Play),
    Init(init::Init),
    Schema(init::Schema),
    Check(check::Check),
    Bench(bench::Bench),
    Tune(tune::Tune),
    Compare(compare::Compare),
    Calibrate(calibrate::Calibrate),
    Devices(devices::Devices),
    Selftest(selftest::Selftest),
    Completions(completions::Completions),
    #[command(hide = true)]
    Manual(manual::Manual),
    /// Compiles changed GLSL into shaders/spirv
    #[cfg(feature = "live-shaders")]
    #[command(hide = true)]
    Shaders,
}

/// Runs the `emberfield` program on this process's arguments.
///
/// The status is 0 when done, 1 after a failure and 2 after a wrong call.
pub fn run() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args_os());
    let cli = Cli::try_parse_from(&arguments).unwrap_or_else(|error| usage_hints::with_tip(error, &arguments).exit());
    start_logging();
    crate::media::picture::silence_decoder_panics();
    match dispatch(cli).and_then(|()| crate::gpu::check_validation()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::error!("{error:#}");
            ExitCode::from(if error.is::<UsageError>() { 2 } else { 1 })
        }
    }
}

fn dispatch(cli: Cli) -> Result<()> {
    match cli.command {
        None => cli.demo.play(None),
        Some(Command::Title(command)) => command.run(),
        Some(Command::Gallery(command)) => command.run(),
        Some(Command::Play(command)) => command.run(),
        Some(Command::Init(command)) => command.run(),
        Some(Command::Schema(command)) => command.run(),
        Some(Command::Check(command)) => command.run(),
        Some(Command::Bench(command)) => command.run(),
        Some(Command::Tune(command)) => command.run(),
        Some(Command::Compare(command)) => command.run(),
        Some(Command::Calibrate(command)) => command.run(),
        Some(Command::Devices(command)) => command.run(),
        Some(Command::Selftest(command)) => command.run(),
        Some(Command::Completions(command)) => command.run(Cli::command()),
        Some(Command::Manual(command)) => command.run(Cli::command()),
        #[cfg(feature = "live-shaders")]
        Some(Command::Shaders) => crate::gpu::LiveShaders::default().refresh().map(drop),
    }
}

/// Notes go to standard error. `EMBERFIELD_LOG=warn` keeps only warnings and errors.
fn start_logging() {
    let level = std::env::var("EMBERFIELD_LOG").ok().and_then(|level| level.parse().ok());
    env_logger::Builder::new()
        .filter_module("emberfield", level.unwrap_or(log::LevelFilter::Info))
        .format(|out, record| {
            let label = match record.level() {
                log::Level::Error => "error: ",
                log::Level::Warn => "warning: ",
                _ => "",
            };
            writeln!(out, "{label}{}", report::printable(&record.args().to_string()))
        })
        .init();
}
