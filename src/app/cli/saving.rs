//! A report's file, which is checked before the work and written after it.

use std::path::Path;

use anyhow::{Context, Result};

use super::usage_hints;
use crate::core::files::{self, Draft, Inputs};

/// A file that may have been asked for.
pub struct Saving<'a> {
    path: Option<&'a Path>,
    inputs: &'a Inputs,
}

impl<'a> Saving<'a> {
    /// Refuses a file that cannot be written. `extensions` are those of the kind of file that `flag` writes.
    pub fn to(flag: &str, path: Option<&'a Path>, extensions: &[&str], inputs: &'a Inputs) -> Result<Self> {
        usage_hints::ensure_kind(flag, path, extensions)?;
        if let Some(path) = path.filter(|path| !files::is_stream(path)) {
            Draft::new(path, inputs).with_context(|| files::cannot_write(path))?;
        }
        Ok(Self { path, inputs })
    }

    pub fn write<T: AsRef<[u8]>>(&self, contents: impl FnOnce() -> Result<T>) -> Result<()> {
        self.path.map_or(Ok(()), |path| files::write(path, contents()?, self.inputs))
    }
}
