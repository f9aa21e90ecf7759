//! Tables for people, which the terminal and the HTML page both show.

use std::fmt;

use indicatif::HumanCount;
use unicode_width::UnicodeWidthStr;

pub struct Table {
    pub caption: String,
    pub heading: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The columns after these hold numbers.
    pub word_columns: usize,
}

impl Table {
    pub fn new(caption: impl Into<String>, heading: &[&str], word_columns: usize) -> Self {
        let heading = heading.iter().map(|&name| name.to_owned()).collect();
        Self { caption: caption.into(), heading, rows: Vec::new(), word_columns }
    }

    pub fn push(&mut self, words: impl IntoIterator<Item = String>, numbers: impl IntoIterator<Item = String>) {
        self.rows.push(words.into_iter().chain(numbers).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let rows = || std::iter::once(&self.heading).chain(&self.rows);
        let width = |column: usize| rows().map(|row| row[column].width()).max().unwrap_or(0);
        let widths = Vec::from_iter((0..self.heading.len()).map(width));
        writeln!(out, "{}", self.caption)?;
        for row in rows() {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let padding = " ".repeat(width - cell.width());
                if column < self.word_columns { format!("  {cell}{padding}") } else { format!("  {padding}{cell}") }
            });
            writeln!(out, "{}", String::from_iter(cells).trim_end())?;
        }
        Ok(())
    }
}

/// A number with as many digits as are worth reading.
pub fn figure(value: f64) -> String {
    if value >= 1000.0 {
        HumanCount(value.round() as u64).to_string()
    } else {
        ((value * 10.0).round() / 10.0).to_string()
    }
}
