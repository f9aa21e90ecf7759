//! Says what a folder would show, and what would go wrong.

use super::Skipped;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::{Caption, CaptionSource, Captioner, Entry, FolderScan};
use crate::media::picture::{FORMATS, Fit};

/// What [`check`] found. Each list is in the order of the file names.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// The photos that decode.
    pub photos: Vec<Checked>,
    /// The files that would not be shown, system files aside.
    pub skipped: Vec<Skipped>,
    /// Faults of the captions, or of the folder as a whole.
    pub problems: Vec<String>,
    /// What is worth knowing, but no fault.
    pub notes: Vec<String>,
    /// How many photos carry text of their own, whether or not it is shown.
    pub embedded_text: usize,
    /// The first caption table that cannot be read, which is also among the problems.
    #[serde(skip)]
    pub table_error: Option<String>,
    /// Every file that was read.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
}

/// A photo that decodes.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Checked {
    /// Its path inside the folder.
    pub file: String,
    /// Its upright width and height.
    pub size: [u32; 2],
    /// Its caption's text, or else its title, or else nothing.
    pub caption: String,
}

/// Decodes every photo in a folder, on all cores, and reads its captions.
pub fn check(folder: &Path, captions: CaptionSource) -> Result<Report> {
    let FolderScan { photos, skipped, problems, notes, tables, table_errors, .. } =
        Captioner::new(captions, None).scan(folder)?;
    let (table_error, problems) = (table_errors.first().cloned(), [table_errors, problems].concat());
    let mut report = Report { skipped, problems, notes, table_error, files: tables, ..Report::default() };
    let results: Vec<_> = photos.par_iter().map(check_photo).collect();
    let mut embedded_shown = 0;
    for (entry, result) in photos.iter().zip(results) {
        report.files.extend(entry.path().map(Path::to_owned).into_iter().chain(entry.sidecars.iter().cloned()));
        match result {
            Ok(Finding { photo, problem, has_own_text }) => {
                report.problems.extend(problem.map(|problem| format!("{}: {problem}", photo.file)));
                report.photos.push(photo);
                report.embedded_text += usize::from(has_own_text);
                embedded_shown += usize::from(has_own_text && entry.caption.is_none());
            }
            Err(skipped) => report.skipped.push(skipped),
        }
    }
    if report.embedded_text > 0 {
        let (having, of) = (report.embedded_text, count(photos.len(), "photo"));
        report.notes.push(format!("embedded text is in {having} of {of}, and shown for {embedded_shown}; a show displays it only with captions = \"embedded\""));
    }
    report.skipped.sort();
    if report.photos.is_empty() {
        report.problems.push(format!("{} has no photo to show; add {FORMATS} files", folder.display()));
    }
    Ok(report)
}

struct Finding {
    photo: Checked,
    /// Why not all of its caption can be shown.
    problem: Option<String>,
    has_own_text: bool,
}

fn check_photo(photo: &Entry) -> Result<Finding, Skipped> {
    let file = photo.name.clone();
    match photo.read().and_then(|mut encoded| encoded.decode(Fit::Square(1))) {
        Ok(decoded) => {
            let own = photo.own_text(decoded.caption);
            let (has_own_text, Caption { title, text, credit }) =
                (!own.is_empty(), photo.caption.clone().unwrap_or(own));
            let is_too_long =
                [&title, &text, &credit].iter().any(|part| part.chars().count() > Caption::MAX_CHARACTERS);
            let lack =
                crate::media::text::missing_glyphs(&format!("{title} {text} {credit}").replace(char::is_control, " "));
            let problem = lack.map(|lack| format!("its caption lacks letters: {lack}")).or(is_too_long
                .then(|| format!("its caption is cut off after {} characters; shorten it", Caption::MAX_CHARACTERS)));
            let caption = if text.is_empty() { title } else { text };
            Ok(Finding { photo: Checked { file, size: decoded.full_size.into(), caption }, problem, has_own_text })
        }
        Err(error) => Err(Skipped { file, reason: format!("{error:#}") }),
    }
}

/// What needs attention comes last, where a long listing leaves it on screen.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Checked { file, size: [width, height], caption } in &self.photos {
            write_line(f, "ok", format!("{file}  {width}×{height}  {caption}").trim_end())?;
        }
        for Skipped { file, reason } in &self.skipped {
            write_line(f, "skipped", &format!("{file}: {reason}"))?;
        }
        for note in &self.notes {
            write_line(f, "note", note)?;
        }
        for problem in &self.problems {
            write_line(f, "problem", problem)?;
        }

        let (photos, problems) = (count(self.photos.len(), "photo"), count(self.problems.len(), "problem"));
        write!(f, "{photos}, {} skipped, {problems}", self.skipped.len())
    }
}

/// Names and captions come from strangers' files, and must not break lines or steer the terminal.
fn write_line(f: &mut fmt::Formatter, label: &str, text: &str) -> fmt::Result {
    writeln!(f, "{label:8} {}", text.replace(char::is_control, " "))
}

fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
