//! `emberfield selftest`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::report::{Reporting, progress};
use crate::app::measure;
use crate::core::files::Inputs;
use crate::gpu::DeviceOptions;

/// Draws reference scenes on this device, and fails if any differs from its expected picture
#[derive(Args)]
#[command(after_help = "Examples:
  emberfield selftest
  emberfield selftest --repeat 200 --pictures differences --json selftest.json")]
pub struct Selftest {
    /// The Vulkan device, as `emberfield devices` lists it
    #[arg(long, value_name = "INDEX|NAME")]
    device: Option<String>,
    /// Turns on Vulkan validation, and fails on any message
    #[arg(long)]
    validate: bool,
    /// How many times each scene is drawn: by default 30 on a GPU, where a race may show only now and then, and 2 in software
    #[arg(long, value_name = "N",  value_parser = clap::value_parser!(u32).range(1..=100_000))]
    repeat: Option<u32>,
    /// The folder for pictures of any difference; by default, one in the user's cache
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
    /// Also measures the device's memory bandwidth
    #[arg(long)]
    bandwidth: bool,
    #[command(flatten)]
    reporting: Reporting,
}

impl Selftest {
    pub fn run(self) -> Result<()> {
        self.reporting.check_output_paths(&Inputs::default())?;
        let in_cache = || dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("emberfield/selftest");
        let selftest = measure::Selftest {
            device: DeviceOptions { device: self.device, validate: self.validate, ..DeviceOptions::default() },
            attempts: self.repeat,
            pictures: self.pictures.unwrap_or_else(in_cache),
            measures_bandwidth: self.bandwidth,
        };
        let bar = progress("{wide_bar} {pos}/{len} scenes")?;
        let report = selftest.run(|done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        })?;
        bar.finish_and_clear();
        self.reporting.publish(&report, &Inputs::default())?;
        crate::gpu::check_validation()?;
        ensure!(report.passed, "this device draws wrong pictures: update its driver, or report the text above");
        Ok(())
    }
}
