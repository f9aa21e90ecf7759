//! `emberfield check`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::report::Reporting;
use super::usage_hints;
use crate::core::files::Inputs;
use crate::media::album::{self, CaptionSource, Report};
use crate::scene::gallery::GallerySpec;
use crate::scene::{SceneContext, SceneSpec};
use crate::show::ShowSource;

/// Says what would be wrong with a folder of photos or a show; needs no GPU
#[derive(Args)]
#[command(after_help = "Examples:
  emberfield check ~/Pictures
  emberfield check show.toml --strict --json -

The exit status is 1 if a scene or a caption table would not play, and 0 if all would, even with skipped files or problems.")]
pub struct Check {
    /// What to check
    #[arg(value_name = "SHOW.toml|DIR")]
    path: PathBuf,
    /// Also fails on any skipped file or problem
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    reporting: Reporting,
}

impl Check {
    pub fn run(self) -> Result<()> {
        self.reporting.check_output_paths(&Inputs::from_iter([&self.path]))?;
        usage_hints::ensure_for(&["play", "gallery"], &self.path)?;
        let is_show = self.path.is_file() || (!self.path.is_dir() && self.path.extension() == Some("toml".as_ref()));
        let mut findings = Findings::default();
        let outcome = if is_show {
            findings.add_show(&self.path)
        } else {
            findings.add_folder("", &self.path, CaptionSource::Auto)
        };
        findings.note_failure("", outcome);
        let Findings { report, first_failure, .. } = findings;
        self.reporting.publish(&report, &report.files.iter().collect())?;
        first_failure
            .map_or(Ok(()), |failure| Err(failure.context(format!("{} would not play", self.path.display()))))?;
        if let Some(error) = &report.table_error {
            bail!("{} would play without its captions: {error}", self.path.display());
        }
        let is_clean = report.skipped.is_empty() && report.problems.is_empty();
        ensure!(is_clean || !self.strict, "{} would play, but not all is well with it", self.path.display());
        Ok(())
    }
}

#[derive(Default)]
struct Findings {
    report: Report,
    first_failure: Option<anyhow::Error>,
    folders: HashSet<(PathBuf, CaptionSource)>,
}

impl Findings {
    /// Loads each scene by itself, so that one that is broken does not hide the faults of the next.
    fn add_show(&mut self, path: &Path) -> Result<()> {
        let show = ShowSource::show(Some(path), &[]).read()?;
        self.report.files.extend(show.named_files().map(PathBuf::from));
        let context = show.context();
        for (number, scene) in (1..).zip(&show.scenes) {
            let label = format!("scene {number}: ");
            let outcome = self.add_scene(&label, &*scene.spec, &context);
            self.note_failure(&label, outcome);
        }
        if show.scenes.len() > 1 && show.timeline().length().is_none() && show.stage.r#loop == Some(true) {
            self.report.problems.push("the last scene never ends, so the show cannot loop: give it a duration".into());
        }
        Ok(())
    }

    fn add_scene(&mut self, label: &str, scene: &dyn SceneSpec, context: &SceneContext) -> Result<()> {
        if let Some(gallery) = scene.downcast::<GallerySpec>()
            && let Some(folder) = &gallery.settings.photos
        {
            self.add_folder(label, folder, gallery.caption_source(context))?;
        }
        let weak = scene.load(context)?.contrast.filter(|report| report.is_weak);
        self.report.problems.extend(weak.map(|report| format!("{label}{}", report.message)));
        scene.build(context).map(drop)
    }

    fn add_folder(&mut self, label: &str, folder: &Path, captions: CaptionSource) -> Result<()> {
        if self.folders.insert((folder.to_owned(), captions)) {
            let Report { photos, skipped, problems, notes, embedded_text, table_error, files } =
                album::check(folder, captions)?;
            self.report.notes.extend(notes.iter().map(|note| format!("{label}{note}")));
            self.report.embedded_text += embedded_text;
            self.report.table_error = self.report.table_error.take().or(table_error);
            self.report.files.extend(files);
            self.report.photos.extend(photos);
            self.report.skipped.extend(skipped);
            self.report.problems.extend(problems.iter().map(|problem| format!("{label}{problem}")));
        }
        Ok(())
    }

    fn note_failure(&mut self, label: &str, outcome: Result<()>) {
        if let Err(error) = outcome {
            let problem = format!("{label}{error:#}");
            self.first_failure.get_or_insert_with(|| anyhow::anyhow!("{problem}"));
            self.report.problems.push(problem);
        }
    }
}
