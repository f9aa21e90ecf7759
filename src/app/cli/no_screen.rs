//! Takes the place of `screen.rs` in a build without windows.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::output::PlayOptions;
use super::play::Unattended;
use crate::engine::Programme;
use crate::show::Assignment;

const NO_WINDOWS: &str = "this build of emberfield opens no windows: render with --out FILE";

pub type Monitor = String;

pub fn monitors() -> Result<Vec<Monitor>> {
    bail!(NO_WINDOWS)
}

pub fn follow(_: Programme, _: &dyn Fn() -> Result<Programme>, _: &PlayOptions, _: f64) -> Result<()> {
    bail!(NO_WINDOWS)
}

pub fn attend(_: Option<PathBuf>, _: Vec<Assignment>, _: Unattended, _: f64, _: Option<f64>) -> Result<()> {
    bail!(NO_WINDOWS)
}
