//! `emberfield check`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::report::Reporting;
use crate::album::{self, Report};
use crate::engine::Programme;
use crate::show::{SceneSettings, Show};

/// Says what would be wrong with a folder of photos or a show; needs no GPU
#[derive(Args)]
#[command(after_help = "Examples:
  emberfield check ~/Pictures
  emberfield check show.toml --json -")]
pub struct Check {
    /// What to check
    #[arg(value_name = "SHOW.toml|DIR")]
    path: PathBuf,
    #[command(flatten)]
    reporting: Reporting,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let report = if self.path.is_file() {
            check_show(Show::read(Some(&self.path), &[])?)
        } else {
            album::check(&self.path)?
        };
        self.reporting.publish(&report)
    }
}

/// Loads each scene by itself, so that one that is broken does not hide the faults of the next.
fn check_show(show: Show) -> Report {
    let mut report = Report { photos: Vec::new(), skipped: Vec::new(), problems: Vec::new() };
    for (number, scene) in (1..).zip(&show.scenes) {
        let problems = check_scene(&show, scene, &mut report).unwrap_or_else(|error| vec![format!("{error:#}")]);
        report.problems.extend(problems.iter().map(|problem| format!("scene {number}: {problem}")));
    }
    report
}

fn check_scene(show: &Show, scene: &SceneSettings, report: &mut Report) -> Result<Vec<String>> {
    let programme = Programme::load(Show { scenes: vec![scene.clone()], ..show.clone() })?;
    let mut problems: Vec<_> =
        programme.contrast_reports().filter_map(|(words, is_weak)| is_weak.then_some(words)).collect();
    if let SceneSettings::Gallery(gallery) = scene
        && let Some(folder) = &gallery.photos
    {
        let found = album::check(folder)?;
        report.photos.extend(found.photos);
        report.skipped.extend(found.skipped);
        problems.extend(found.problems);
    }
    Ok(problems)
}
