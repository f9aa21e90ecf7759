//! What commands print: progress, and a report for people or as JSON for scripts.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::slips;

#[derive(Args)]
pub struct Reporting {
    /// Writes the report as JSON; - is standard output, which then holds nothing else
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

impl Reporting {
    /// Call before the work.
    pub fn check(&self) -> Result<()> {
        slips::ensure_kind("--json", self.json.as_deref(), &["json"])
    }

    pub fn file(&self) -> Option<&Path> {
        self.json.as_deref().filter(|path| path.as_os_str() != "-")
    }

    pub fn publish(&self, report: &(impl Serialize + Display)) -> Result<()> {
        let json = serde_json::to_string_pretty(report)? + "\n";
        let file = self.file();
        let printed = if self.json.is_some() && file.is_none() { &json } else { &report.to_string() };
        print(printed)?;
        file.map_or(Ok(()), |path| {
            std::fs::write(path, json).with_context(|| format!("cannot write {}", path.display()))
        })
    }
}

pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot print the report"),
    }
}

/// Shown only on a terminal.
pub fn progress(template: &str) -> Result<ProgressBar> {
    Ok(ProgressBar::no_length().with_style(ProgressStyle::with_template(template)?))
}
