//! Says what a folder would show, and what would go wrong.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::{Caption, Entry, Survey};
use crate::picture::{FORMATS, Fit};

/// What [`check`] found. Each list is in the order of the file names.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// The photos that decode.
    pub photos: Vec<Checked>,
    /// The files that would not be shown, system litter aside.
    pub skipped: Vec<Skipped>,
    /// Faults of the captions, or of the folder as a whole.
    pub problems: Vec<String>,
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

/// A file that would not be shown.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Skipped {
    /// Its path inside the folder.
    pub file: String,
    /// Why, and what to do.
    pub reason: String,
}

/// Decodes every photo in a folder, on all cores, and reads its captions.
pub fn check(folder: &Path) -> Result<Report> {
    let Survey { photos, skipped, problems, .. } = Survey::of(folder)?;
    let mut report = Report { photos: Vec::new(), skipped, problems };
    let results: Vec<_> = photos.par_iter().map(check_photo).collect();
    for result in results {
        match result {
            Ok((photo, lack)) => {
                report.problems.extend(lack.map(|lack| format!("{}: its caption lacks letters: {lack}", photo.file)));
                report.photos.push(photo);
            }
            Err(skipped) => report.skipped.push(skipped),
        }
    }
    report.skipped.sort();
    if report.photos.is_empty() {
        report.problems.push(format!("{} has no photo to show; add {FORMATS} files", folder.display()));
    }
    Ok(report)
}

/// Also says which characters of its caption cannot be shown.
fn check_photo(photo: &Entry) -> Result<(Checked, Option<String>), Skipped> {
    let file = photo.name.clone();
    match photo.read().and_then(|mut encoded| encoded.decode(Fit::Square(1))) {
        Ok(decoded) => {
            let Caption { title, text, credit } = photo.caption_or(decoded.caption);
            let lack = crate::text::missing_glyphs(&format!("{title} {text} {credit}").replace(char::is_control, " "));
            let caption = if text.is_empty() { title } else { text };
            Ok((Checked { file, size: decoded.full_size.into(), caption }, lack))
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
        for problem in &self.problems {
            write_line(f, "problem", problem)?;
        }
        let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (photos, problems) = (count(self.photos.len(), "photo"), count(self.problems.len(), "problem"));
        write!(f, "{photos}, {} skipped, {problems}", self.skipped.len())
    }
}

/// Names and captions come from strangers' files, and must not break lines or steer the terminal.
fn write_line(f: &mut fmt::Formatter, label: &str, text: &str) -> fmt::Result {
    writeln!(f, "{label:8} {}", text.replace(char::is_control, " "))
}
