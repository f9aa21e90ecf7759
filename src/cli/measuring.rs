//! What `bench`, `tune` and `calibrate` share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::report::Reporting;
use super::slips;
use crate::files::{self, Staging};
use crate::measure::{DeviceFile, Lab, Plan};
use crate::show::Assignment;

#[derive(Args)]
pub struct Measuring {
    /// The time that 95 frames in 100 must keep to; by default, the profile's
    #[arg(long, value_name = "MS", allow_hyphen_values = true)]
    budget_ms: Option<String>,
    /// Estimates times for the device that `emberfield calibrate` wrote this file on
    #[arg(long = "for", value_name = "DEVICE_FILE")]
    device_file: Option<PathBuf>,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// How many frames to draw first
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    warm_up: u32,
    /// Writes the report as one page, with plots and pictures
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Measuring {
    pub fn with_budget(&self, flags: &[Assignment]) -> Vec<Assignment> {
        flags.iter().cloned().chain(self.budget_ms.iter().map(|ms| Assignment::flag("budget-ms", ms))).collect()
    }

    pub fn lab(&self, reporting: &Reporting) -> Result<Lab> {
        reporting.check()?;
        files::ensure_spared(self.device_file.as_deref(), reporting.file())?;
        self.device_file.as_deref().map(DeviceFile::read).transpose().map(Lab::new)
    }

    pub fn plan(&self) -> Plan {
        Plan { warm_up: self.warm_up, frames: self.frames, sustain: None, illustrate: self.html.is_some() }
    }

    pub fn html(&self) -> Result<Saving<'_>> {
        Saving::to("--html", self.html.as_deref(), &["html"])
    }
}

/// A file that may have been asked for. It is known to be writable before the work, and appears only when whole.
pub struct Saving<'a>(Option<&'a Path>);

impl<'a> Saving<'a> {
    /// `extensions` are those of the kind of file that `flag` writes.
    pub fn to(flag: &str, path: Option<&'a Path>, extensions: &[&str]) -> Result<Self> {
        slips::ensure_kind(flag, path, extensions)?;
        Self(path).attempt(|path| Staging::beside(path).map(drop)).map(|()| Self(path))
    }

    pub fn write<T: AsRef<[u8]>>(&self, contents: impl FnOnce() -> Result<T>) -> Result<()> {
        self.attempt(|path| files::write_whole(path, contents()?))
    }

    fn attempt(&self, work: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        self.0.map_or(Ok(()), |path| work(path).with_context(|| format!("cannot write {}", path.display())))
    }
}
