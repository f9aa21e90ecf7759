//! `emberfield manual`, for packagers.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, Command};
use clap_mangen::Man;

use crate::core::files::{self, Inputs};

/// Writes a manual page for the program and for each command
#[derive(Args)]
pub struct Manual {
    /// The folder for them
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Manual {
    pub fn run(self, program: Command) -> Result<()> {
        let mut program = program.disable_help_subcommand(true);
        program.build();
        fs::create_dir_all(&self.folder).with_context(|| files::cannot_write(&self.folder))?;
        let commands = program.get_subcommands().filter(|command| !command.is_hide_set());
        commands.chain([&program]).try_for_each(|command| write_page(command, &self.folder))
    }
}

fn write_page(command: &Command, folder: &Path) -> Result<()> {
    let help = command.get_after_help().map_or_default(ToString::to_string);
    let page = Man::new(command.clone().after_help(None)).source(concat!("emberfield ", env!("CARGO_PKG_VERSION")));
    let mut text = Vec::new();
    page.render(&mut text)?;
    // The library would run the examples together as one paragraph.
    let examples = help.trim_start_matches("Examples:\n").replace('\\', "\\e").replace('-', "\\-");
    let (calls, notes) = examples.split_once("\n\n").unwrap_or((&examples, ""));
    let calls = String::from_iter(calls.lines().map(|line| format!("\\&{}\n", line.trim_start())));
    text.extend(format!(".SH EXAMPLES\n.nf\n{calls}.fi\n.PP\n\\&{notes}\n").bytes());
    files::write(&folder.join(page.get_filename()), text, &Inputs::default())
}
