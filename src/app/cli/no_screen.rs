//! Takes the place of `screen.rs` in a build without windows.

use anyhow::{Result, bail};

use super::options::{PlayOptions, Unattended};
use crate::show::ShowSource;

const NO_WINDOWS: &str = "this build of emberfield opens no windows: render with --out FILE";

pub type Monitor = String;

pub fn monitors() -> Result<Vec<Monitor>> {
    bail!(NO_WINDOWS)
}

pub fn play_scene(_: ShowSource, _: &PlayOptions, _: f64) -> Result<()> {
    bail!(NO_WINDOWS)
}

pub fn play_show(_: ShowSource, _: Unattended, _: f64, _: Option<f64>) -> Result<()> {
    bail!(NO_WINDOWS)
}
