//! The columns of `captions.csv`, and what a row says in them.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use csv::StringRecord;

use super::Caption;
use super::date::WrittenDate;
use super::facts::{Facts, Translation};

/// The columns that a language can have, each with its other names.
const WORDS: [&[&str]; 4] = [
    &["title", "titles"],
    &["caption", "captions", "description"],
    &["credit", "credits", "photographer", "author"],
    &["tags", "tag", "keywords"],
];
const DATE: &[&str] = &["date", "dates", "datetaken", "year"];

type WordColumns = [Option<usize>; WORDS.len()];

pub struct Columns {
    pub header: StringRecord,
    file: usize,
    date: Option<usize>,
    words: WordColumns,
    languages: BTreeMap<String, WordColumns>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Row {
    pub caption: Caption,
    pub facts: Facts,
}

impl Row {
    pub fn is_blank(&self) -> bool {
        *self == Self::default()
    }
}

impl Columns {
    /// None if the row is no header.
    pub fn of(header: StringRecord) -> Option<Self> {
        let labels: Vec<_> = header.iter().map(|cell| cell.to_lowercase().replace([' ', '_', '-'], "")).collect();
        let column = |names: &[&str]| names.iter().find_map(|name| labels.iter().position(|label| label == name));
        let file = column(&["file", "filename", "photo", "image"])?;
        let mut languages = BTreeMap::<_, WordColumns>::new();
        for (column, (word, language)) in header.iter().enumerate().filter_map(|(at, it)| Some((at, translated(it)?))) {
            languages.entry(language).or_default()[word].get_or_insert(column);
        }
        let columns = Self { file, date: column(DATE), words: WORDS.map(column), languages, header };
        (columns.read_columns().count() > 1).then_some(columns)
    }

    /// The labels of the columns that are passed over, each with the missing column that it is one slip away from.
    pub fn unread(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let is_read = |column| self.read_columns().any(|read| read == column);
        let unread =
            self.header.iter().enumerate().filter(move |&(column, label)| !is_read(column) && !label.is_empty());
        unread.map(|(_, label)| {
            let known = WORDS.iter().zip(self.words).chain([(&DATE, self.date)]);
            let missing = known.filter(|(_, column)| column.is_none()).map(|(names, _)| names[0]);
            let is_near =
                |meant: &&str| strsim::damerau_levenshtein(&label.to_lowercase(), meant) <= 1 + meant.len() / 7;
            (label, { missing }.find(is_near))
        })
    }

    /// A row's file name and what it says; none if it has neither. A date that cannot be read is left out, and reported.
    pub fn read<'a>(
        &self,
        row: &'a StringRecord,
        report: impl FnOnce(anyhow::Error),
    ) -> Result<Option<(&'a str, Row)>> {
        if let Some(extra) = row.iter().skip(self.header.len()).find(|cell| !cell.is_empty()) {
            bail!("\"{extra}\" has no column; put text that holds a comma or semicolon in quotation marks");
        }
        let cell = |column: Option<usize>| column.and_then(|column| row.get(column)).unwrap_or_default();
        let words = |[title, text, credit, tags]: WordColumns| {
            let [title, text, credit] = [title, text, credit].map(|column| cell(column).to_owned());
            let tags = cell(tags).split([',', ';', '|', '\n', '，', '、', '；', '،']).map(str::trim);
            (Caption { title, text, credit }, Vec::from_iter(tags.filter(|tag| !tag.is_empty()).map(String::from)))
        };
        let translations = self.languages.iter().filter_map(|(language, &columns)| {
            let (caption, tags) = words(columns);
            (!caption.is_empty() || !tags.is_empty()).then(|| Translation { language: language.clone(), caption, tags })
        });
        let (translations, (caption, mut tags)) = (Vec::from_iter(translations), words(self.words));
        if let Some(first) = translations.iter().find(|it| tags.is_empty() && !it.tags.is_empty()) {
            tags.clone_from(&first.tags);
        }
        let date = Some(cell(self.date)).filter(|date| !date.is_empty());
        let date = date.and_then(|date| WrittenDate::parse(date).map_err(report).ok());
        let (file, row) = (cell(Some(self.file)), Row { caption, facts: Facts { date, tags, translations } });
        if row.is_blank() && file.is_empty() {
            return Ok(None);
        }
        ensure!(!file.is_empty(), "the row names no photo; fill in its file");
        Ok(Some((file, row)))
    }

    fn read_columns(&self) -> impl Iterator<Item = usize> {
        let words = self.languages.values().chain([&self.words]).flatten();
        words.chain([&self.date]).flatten().copied().chain([self.file])
    }
}

/// Which of [`WORDS`] a label such as `title_fr` or `Caption (zh-TW)` is, and its language.
fn translated(label: &str) -> Option<(usize, String)> {
    let label = label.to_lowercase();
    let parts = Vec::from_iter(label.split(|it: char| !it.is_alphanumeric()).filter(|part| !part.is_empty()));
    let [name, tag @ ..] = &parts[..] else { return None };
    let is_language = matches!(tag, [language] | [language, _] if language.len() == 2)
        && tag.iter().all(|part| part.len() <= 4 && part.bytes().all(|byte| byte.is_ascii_alphabetic()));
    Some((WORDS.iter().position(|names| is_language && names.contains(name))?, tag.join("-")))
}
