//! JSON files that users keep: reports and device files. Every later release must open them.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::core::files;

/// Goes up only when a field is removed or changes its meaning, and the older formats are then converted here.
const FORMAT: u32 = 1;
const MAX_FILE_MIB: u64 = 64;

/// What wrote a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    format: u32,
    pub emberfield: String,
}

impl Stamp {
    pub fn current() -> Self {
        Self { format: FORMAT, emberfield: env!("CARGO_PKG_VERSION").into() }
    }
}

/// `kind` says what the file should be, and what makes one.
pub fn read<T: DeserializeOwned>(path: &Path, kind: &str) -> Result<T> {
    let name = path.display().to_string();
    parse(&files::read_text(path, MAX_FILE_MIB).with_context(|| format!("cannot read {name} as {kind}"))?, &name, kind)
}

pub fn parse<T: DeserializeOwned>(text: &str, name: &str, kind: &str) -> Result<T> {
    let unfit = || format!("{name} is not {kind}");
    let Stamp { format, emberfield } = serde_json::from_str(text).with_context(unfit)?;
    ensure!(format <= FORMAT, "{name} has format {format}, from emberfield {emberfield}: update this one to read it");
    serde_json::from_str(text).with_context(unfit)
}
