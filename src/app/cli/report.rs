//! What commands print: progress, and a report as text or as JSON.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::saving::Saving;
use crate::core::files::Inputs;

#[derive(Args)]
pub struct Reporting {
    /// Writes the report as JSON; - is standard output, which then holds nothing else
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

impl Reporting {
    /// Call before the work.
    pub fn check_output_paths(&self, inputs: &Inputs) -> Result<()> {
        self.saving(inputs).map(drop)
    }

    pub fn file(&self) -> Option<&Path> {
        self.json.as_deref().filter(|path| path.as_os_str() != "-")
    }

    pub fn publish(&self, report: &(impl Serialize + Display), inputs: &Inputs) -> Result<()> {
        let json = serde_json::to_string_pretty(report)? + "\n";
        let for_people = || format!("{}\n", printable(report.to_string().trim_end()));
        print(&if self.json.is_some() && self.file().is_none() { json.clone() } else { for_people() })?;
        self.saving(inputs)?.write(|| Ok(json))
    }

    fn saving<'a>(&'a self, inputs: &'a Inputs) -> Result<Saving<'a>> {
        Saving::to("--json", self.file(), &["json"], inputs)
    }
}

pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot print the report"),
    }
}

/// Spells out control characters but for line breaks, so that text from a file cannot steer the terminal.
pub fn printable(text: &str) -> String {
    let is_unsafe = |character: char| character.is_control() && character != '\n';
    text.chars()
        .map(|character| if is_unsafe(character) { character.escape_default().to_string() } else { character.into() })
        .collect()
}

/// Shown only on a terminal.
pub fn progress(template: &str) -> Result<ProgressBar> {
    Ok(ProgressBar::no_length().with_style(ProgressStyle::with_template(template)?))
}
