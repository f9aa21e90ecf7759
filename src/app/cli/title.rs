//! `emberfield title`

use super::options::PlayOptions;
use anyhow::Context;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::flags::Flags;
use super::output::Output;
use super::usage_hints;
use crate::core::error::UsageError;
use crate::scene::title::TitleSettings;
use crate::scene::title::{self, TitleSpec};
use crate::settings::Assignment;
use crate::show::{ShowSource, StageSettings};

/// Dissolves a text or a logo into particles
#[derive(Args)]
#[command(after_help = "Examples:
  emberfield title \"粒子消散 EMBER\"
  emberfield title EMBER --preset embers --out ember.mp4
  emberfield title --image logo.svg --background transparent --size 3840x2160 --out logo.mov
  emberfield title EMBER --font Brand.otf --bake brand.ember

In the window: Space pauses, the arrows step, dragging scrubs, L loops, F fills the screen and Escape closes.")]
pub struct Title {
    /// The words; a line break starts a new line. Put -- before a text that starts with a hyphen
    text: Option<String>,
    /// A TOML file of a title's settings. Flags beat it, and a window follows it as it is saved
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Saves the title to a file that --baked plays without its fonts or logo; needs no GPU
    #[arg(long, value_name = "FILE.ember", conflicts_with_all = ["out", "time"])]
    bake: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    stage: Flags<StageSettings>,
    #[command(flatten)]
    title: Flags<TitleSettings>,
}

impl Title {
    pub fn run(self) -> Result<()> {
        self.text.as_deref().and_then(usage_hints::doubt_about).inspect(|doubt| log::warn!("{doubt}"));
        let later = self.title.given.iter().filter(|given| given.name == "then").flat_map(|given| &given.values);
        later
            .filter(|text| usage_hints::is_picture_name(text))
            .for_each(|name| log::warn!("--then takes a text, so this draws the name {name}"));
        let text = self.text.map(|text| Assignment::flag("text", text));
        let flags: Vec<_> = self.stage.given.into_iter().chain(self.title.given).chain(text).collect();
        let source = ShowSource::lone(&title::KIND, self.settings.as_deref(), &flags);
        if let Some(path) = self.bake {
            let is_named_so = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("ember"));
            ensure!(is_named_so, UsageError(format!("--bake: {} must end in .ember", path.display())));
            let show = source.read()?;
            let title = show.scenes[0].spec.downcast::<TitleSpec>().context("only a title can be baked")?;
            return title.bake(&path, &show.context(), &show.named_files().collect());
        }
        let options = PlayOptions { is_preview: true, ..PlayOptions::default() };
        self.output.export_or_play(source, options)
    }
}
