//! `emberfield tune`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::flags::{EveryScene, Flags};
use super::measuring::{Measuring, Saving};
use super::report::{Reporting, progress};
use crate::measure::{self, Case, Page};
use crate::show::{StageSettings, WrongCall};

/// Finds the best-looking profile within a budget, starting from the show's profile
#[derive(Args)]
#[command(after_help = "Examples:
  emberfield tune show.toml --budget-ms 12 --out kiosk.toml
  emberfield tune gallery --profile mobile --for phone.json --out phone.toml --html tuning.html")]
pub struct Tune {
    /// A built-in scene or a show file
    #[arg(value_name = "SCENE|SHOW.toml")]
    scene: String,
    /// Writes the profile, for --profile
    #[arg(long, short, value_name = "PROFILE.toml")]
    out: Option<PathBuf>,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    stage: Flags<StageSettings>,
    #[command(flatten)]
    every_scene: Flags<EveryScene>,
}

impl Tune {
    pub fn run(self) -> Result<()> {
        let flags = self.measuring.with_budget(&[self.stage.given, self.every_scene.given].concat());
        let cases = Case::named(&self.scene, &flags)?;
        let files =
            self.out.as_ref().and_then(|out| out.canonicalize().ok()).zip(std::fs::canonicalize(&self.scene).ok());
        ensure!(
            files.is_none_or(|(out, show)| out != show),
            WrongCall("--out would write the profile over the show: choose another name".into())
        );
        let (out, html) = (Saving::to(self.out.as_deref())?, self.measuring.html()?);
        let progress = progress("{spinner} {pos} profiles tried in {elapsed}")?;
        let tuning = measure::tune(&mut self.measuring.lab()?, &self.scene, &cases, self.measuring.plan(), &progress)?;
        progress.finish_and_clear();

        out.write(|| Ok(tuning.to_toml()))?;
        html.write(|| Ok(tuning.to_html()))?;
        self.reporting.publish(&tuning)?;
        let nearest = self.out.as_ref().map(|out| format!("{} holds the nearest profile; ", out.display()));
        ensure!(
            tuning.within_budget,
            "the budget cannot be met: {}ask for {:.1} ms, or use a smaller --size",
            nearest.unwrap_or_default(),
            (tuning.p95_ms * 11.0).ceil() / 10.0
        );
        Ok(())
    }
}
