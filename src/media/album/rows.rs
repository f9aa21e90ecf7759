//! The rows of a CSV table, from any line on.

use csv::{Position, ReaderBuilder, StringRecord, StringRecordsIntoIter, Trim};

/// A table's rows, each with the number of its first line.
pub struct Rows<'a> {
    text: &'a str,
    delimiter: u8,
    lines_above: u64,
    records: StringRecordsIntoIter<&'a [u8]>,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, delimiter: u8, lines_above: u64) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
        Self { text, delimiter, lines_above, records: builder.from_reader(text.as_bytes()).into_records() }
    }

    /// The text from where the reader stood before a row, which is above any blank lines that it skipped.
    fn text_from(&self, row: &StringRecord) -> &'a str {
        &self.text[row.position().map_or(0, Position::byte) as usize..]
    }

    /// Goes on from the second line of a row.
    pub fn resume_below(&mut self, row: &StringRecord, line: u64) {
        let (_, rest) = self.text_from(row).trim_start_matches('\n').split_once('\n').unwrap_or_default();
        *self = Self::new(rest, self.delimiter, line);
    }
}

impl Iterator for Rows<'_> {
    type Item = (u64, StringRecord);

    fn next(&mut self) -> Option<Self::Item> {
        let row = self.records.next()?.ok()?;
        let blank_lines = self.text_from(&row).bytes().take_while(|&byte| byte == b'\n').count() as u64;
        Some((self.lines_above + row.position()?.line() + blank_lines, row))
    }
}
