//! What the tests of several modules share.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// One of the ways in which editors, spreadsheets and shells save a text.
#[derive(Clone, Copy, Debug)]
pub struct Saving {
    line_end: &'static str,
    encoding: &'static str,
}

impl Saving {
    pub fn any() -> impl Strategy<Value = Self> {
        let line_ends = prop::sample::select(&["\n", "\r\n", "\r"]);
        let encodings = prop::sample::select(&["UTF-8", "UTF-8 with a mark", "UTF-16LE", "UTF-16BE"]);
        (line_ends, encodings).prop_map(|(line_end, encoding)| Self { line_end, encoding })
    }

    pub fn bytes(self, text: &str) -> Vec<u8> {
        let text = text.replace('\n', self.line_end);
        let marked = format!("\u{feff}{text}");
        match self.encoding {
            "UTF-8" => text.into(),
            "UTF-16LE" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "UTF-16BE" => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => marked.into(),
        }
    }
}

/// A text with a few stretches of it replaced by what tends to upset parsers.
pub fn damaged(text: &'static str) -> impl Strategy<Value = String> {
    let scrap = "[-0-9e.,;=#'\"\\[\\]{}\\\\ \n记]{0,3}|nan|inf|-1|1e999|99999999999999999999";
    prop::collection::vec((0..text.chars().count(), 0..4usize, scrap), 1..4).prop_map(|edits| {
        let mut letters = Vec::from_iter(text.chars());
        for (start, length, scrap) in edits {
            letters.splice(start.min(letters.len())..(start + length).min(letters.len()), scrap.chars());
        }
        letters.into_iter().collect()
    })
}
