//! `emberfield init` and `emberfield schema`

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::report::print;
use crate::show;

/// As the starter's first line names it.
const SCHEMA_NAME: &str = "show.schema.json";

/// Writes a commented show to start from, with a schema beside it for editors
#[derive(Args)]
#[command(after_help = "Examples:
  emberfield init
  emberfield init foyer/show.toml")]
pub struct Init {
    /// The file to write, or a folder for show.toml; a file that exists is never replaced
    #[arg(value_name = "SHOW.toml|DIR", default_value = "show.toml")]
    path: PathBuf,
}

/// Prints the JSON schema of show files, with which editors complete and check them
#[derive(Args)]
#[command(after_help = "Examples:
  emberfield schema > show.schema.json")]
pub struct Schema;

impl Init {
    pub fn run(self) -> Result<()> {
        let is_folder = self.path.is_dir() || self.path.extension().is_none();
        let path = if is_folder { self.path.join("show.toml") } else { self.path };
        let (name, schema) = (path.display(), path.with_file_name(SCHEMA_NAME));
        let created = path.parent().map_or(Ok(()), fs::create_dir_all).map(|()| File::create_new(&path));
        if matches!(&created, Ok(Err(error)) if error.kind() == ErrorKind::AlreadyExists) {
            bail!("{name} exists already: name another file, or remove it first");
        }
        let written = created.flatten().and_then(|mut file| file.write_all(show::STARTER.as_bytes()));
        written.with_context(|| format!("cannot write {name}"))?;
        fs::write(&schema, schema_text()).with_context(|| format!("cannot write {}", schema.display()))?;
        log::info!("wrote {name} and its schema; see it with: emberfield play {name}");
        Ok(())
    }
}

impl Schema {
    pub fn run(self) -> Result<()> {
        print(&schema_text())
    }
}

fn schema_text() -> String {
    format!("{:#}\n", show::schema())
}
