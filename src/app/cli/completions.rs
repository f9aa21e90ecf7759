//! `emberfield completions`

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

use super::report::print;

/// Prints a script with which a shell completes commands, flags and their values
#[derive(Args)]
#[command(after_help = "Examples:
  emberfield completions bash > ~/.local/share/bash-completion/completions/emberfield
  emberfield completions zsh > ~/.zfunc/_emberfield
  emberfield completions fish > ~/.config/fish/completions/emberfield.fish
  emberfield completions powershell >> $PROFILE

Make the folder first. For zsh, it must be in $fpath.")]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut program: Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "emberfield", &mut script);
        print(&String::from_utf8(script)?)
    }
}
