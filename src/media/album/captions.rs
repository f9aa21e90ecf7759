//! Reads `captions.csv` as spreadsheets save it.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use csv::StringRecord;

use super::Names;
use super::columns::{Columns, Row};
use super::date::WrittenDate;
use super::names::folder_of;
use super::rows::Rows;
use crate::core::files;

pub const FILE_NAME: &str = "captions.csv";
pub const MAX_FILE_MIB: u64 = 32;
const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// How far down the header may stand, below titles and notes.
const HEADER_ROWS: usize = 50;
/// Added as a last row, which only a quotation that is never closed can swallow.
const END_MARK: &str = "\0";

/// The captions of an album. A faulty row or file costs only its own.
#[derive(Default)]
pub struct Captions {
    pub by_photo: HashMap<usize, Row>,
    pub problems: Vec<String>,
    /// What is worth knowing, but no fault.
    pub notes: Vec<String>,
}

impl Captions {
    /// `name` is the table's own path inside the album: its rows name photos from its folder. Fails, having added
    /// nothing, if the table as a whole cannot be read.
    pub fn add(&mut self, name: &str, bytes: &[u8], names: &Names) -> Result<()> {
        let text = files::text_of(bytes).context("its letters would come out wrong; save it as \"CSV UTF-8\"")?;
        let text = format!("{text}\n{END_MARK}");
        let (columns, mut rows) =
            find_header(&text).context("it has no header; put the row file,title,caption,credit above the captions")?;
        let folder = folder_of(name);
        let (mut first_rows, captioned_deeper) =
            (HashMap::new(), HashSet::<usize>::from_iter(self.by_photo.keys().copied()));
        for (label, meant) in columns.unread() {
            let unread = format!("{name}: the column \"{label}\" is not read");
            match meant {
                Some(meant) => self.problems.push(format!("{unread}; did you mean {meant}?")),
                None => self.notes.push(format!("{unread}; only file, title, caption, credit, date and tags are")),
            }
        }
        let is_photo = |cell: &str| cell.contains('.') && names.find(&format!("{folder}{}", cell.trim())).is_ok();
        while let Some((line, row)) = rows.next() {
            if swallows_rows(&row, is_photo) {
                self.problems
                    .push(format!("{name}, line {line}: a quotation mark opens here and never closes; add the other"));
                rows.resume_below(&row, line);
                continue;
            }
            if row.iter().eq([END_MARK]) || row == columns.header {
                continue;
            }
            let read = columns.read(&row, |error| self.problems.push(format!("{name}, line {line}: {error}")));
            let added = read.and_then(|read| {
                let Some((file, row)) = read else { return Ok(()) };
                let photo = match names.find(&format!("{folder}{file}")) {
                    // A blank row for a photo that has gone loses nothing.
                    Err(_) if row.is_blank() => return Ok(()),
                    found => found?,
                };
                if !row.is_blank() {
                    let (first_line, first) = first_rows.entry(photo).or_insert_with(|| (line, row.clone()));
                    ensure!(*first == row, "line {first_line} already captions \"{file}\"; keep one of the two");
                }
                // Words beat a blank row of the same table, and a deeper table beats both.
                if !captioned_deeper.contains(&photo) && self.by_photo.get(&photo).is_none_or(Row::is_blank) {
                    self.by_photo.insert(photo, row);
                }
                Ok(())
            });
            if let Err(error) = added {
                self.problems.push(format!("{name}, line {line}: {error}"));
            }
        }
        let dates = || first_rows.values().filter_map(|(_, row)| row.facts.date.as_ref());
        if dates().filter_map(WrittenDate::is_ambiguous).min() == Some(true) {
            self.problems.push(format!("{name}: its dates may be day first or month first, and are taken as day first; write them as 1954-06-12"));
        }
        if dates().any(WrittenDate::is_month_first) {
            for (_, row) in self.by_photo.iter_mut().filter(|(photo, _)| !captioned_deeper.contains(photo)) {
                row.facts.date = row.facts.date.take().map(WrittenDate::with_month_first);
            }
        }
        Ok(())
    }
}

/// The delimiter is the one that gives a header. Returns it with the rows below it.
fn find_header(text: &str) -> Option<(Columns, Rows<'_>)> {
    DELIMITERS.into_iter().find_map(|delimiter| {
        let mut rows = Rows::new(text, delimiter as u8, 0);
        let columns = rows.by_ref().take(HEADER_ROWS).find_map(|(_, row)| Columns::of(row))?;
        Some((columns, rows))
    })
}

/// Whether a quotation has run on to the end, or into the next photo's row.
fn swallows_rows(row: &StringRecord, is_photo: impl Fn(&str) -> bool) -> bool {
    let mut later_lines = row.iter().flat_map(|cell| cell.lines().skip(1));
    later_lines.any(|line| line == END_MARK || line.contains(DELIMITERS) && line.split(DELIMITERS).any(&is_photo))
}
