//! `emberfield calibrate`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::flags::{Flags, Selection};
use super::report::{print, progress};
use super::saving::Saving;
use crate::app::measure;
use crate::show::{ShowSource, StageSettings};

/// Measures this device into a file, with which bench and tune estimate its times on another machine
#[derive(Args)]
#[command(after_help = "Examples:
  emberfield calibrate --out kiosk.json
  ssh kiosk emberfield calibrate > kiosk.json
  emberfield bench show.toml --for kiosk.json")]
pub struct Calibrate {
    /// Writes the device file here; by default, or with -, to standard output
    #[arg(long, short, visible_alias = "json", value_name = "FILE")]
    out: Option<PathBuf>,
    /// Draws frames a third as tall, in one round: for a very slow device, at the price of rougher estimates
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    device: Flags<Device>,
}

/// The settings that say how the device is opened.
struct Device;

impl Selection for Device {
    type Of = StageSettings;
    const HEADING: &'static str = "Device";

    fn includes(name: &str) -> bool {
        matches!(name, "device" | "validate" | "profile")
    }
}

impl Calibrate {
    pub fn run(self) -> Result<()> {
        let out = self.out.as_deref().filter(|path| path.as_os_str() != "-");
        let inputs = ShowSource::show(None, &self.device.given).read()?.named_files().collect();
        let (saving, progress) =
            (Saving::to("--out", out, &["json"], &inputs)?, progress("{wide_bar} {pos}/{len} scenes")?);
        let file = measure::calibrate(&self.device.given, self.quick, &progress)?;
        progress.finish_and_clear();
        log::info!("calibrated {}; the prices miss a typical frame by {:.0}%", file.device, 100.0 * file.misfit);
        let json = serde_json::to_string_pretty(&file)? + "\n";
        match out {
            Some(_) => saving.write(|| Ok(json)),
            None => print(&json),
        }
    }
}
