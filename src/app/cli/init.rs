//! `emberfield init` and `emberfield schema`

use std::iter::once;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::report::print;
use crate::core::files::{self, Draft, Inputs};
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
        let name = path.display();
        ensure!(path.symlink_metadata().is_err(), "{name} exists already: name another file, or remove it first");
        let mut schema_names =
            once(SCHEMA_NAME.to_owned()).chain((2..).map(|number| format!("show-{number}.schema.json")));
        let schema_name = schema_names.find(|name| is_free_for_schema(&path.with_file_name(name))).unwrap_or_default();
        let (starter, nothing) = (show::STARTER.replace(SCHEMA_NAME, &schema_name), Inputs::default());
        let draft = Draft::new(&path, &nothing).with_context(|| files::cannot_write(&path))?;
        // The schema goes first: a show without one would block the next try.
        files::write(&path.with_file_name(&schema_name), schema_text(), &nothing)?;
        draft.write_new(starter).with_context(|| files::cannot_write(&path))?;
        log::info!("wrote {name} and its schema, {schema_name}; see it with: emberfield play {name}");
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

/// Whether there is no such file, or it is the schema of this or another release.
fn is_free_for_schema(path: &Path) -> bool {
    let title = || {
        Some(serde_json::from_str::<serde_json::Value>(&files::read_text(path, 1).ok()?).ok()?.get("title")?.clone())
    };
    path.symlink_metadata().is_err() || title().is_some_and(|title| title == show::schema()["title"])
}
