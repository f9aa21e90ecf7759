//! Reads TOML into assignments that remember their lines.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use toml::de::{DeTable, DeValue};

use super::{Assignment, Origin};
use crate::core::files;

const MAX_FILE_MIB: u64 = 1;
const QUOTED_CHARACTERS: usize = 120;
pub const BACKSLASH_HINT: &str = "put a path with backslashes in single quotes";

/// A settings file: its own assignments, then those of each `[[scene]]`.
#[derive(Default)]
pub struct Document {
    pub settings: Vec<Assignment>,
    pub scenes: Vec<SceneTable>,
}

pub struct SceneTable {
    pub line: usize,
    pub settings: Vec<Assignment>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&Self::text_of(path)?, Some(path))
    }

    pub fn text_of(path: &Path) -> Result<String> {
        files::read_text(path, MAX_FILE_MIB).with_context(|| format!("cannot read {}", path.display()))
    }

    /// `path` is absent for what is built in.
    pub fn parse(text: &str, path: Option<&Path>) -> Result<Self> {
        let source = TomlFile { path, line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect() };
        let table = DeTable::parse(text).map_err(|error| {
            let line = source.line_of(error.span().map_or(0, |span| span.start));
            let written = text.lines().nth(line - 1).unwrap_or_default().trim();
            let hint = hint_for(written).map_or_else(String::new, |hint| format!("; {hint}"));
            anyhow!("{}:{line}: {} in `{}`{hint}", source.name(), error.message(), quoted(written))
        })?;
        let mut document = Self::default();
        for (key, value) in table.get_ref() {
            match value.get_ref() {
                DeValue::Array(tables) if key.get_ref() == "scene" => {
                    for scene in tables {
                        let line = source.line_of(scene.span().start);
                        let DeValue::Table(table) = scene.get_ref() else {
                            bail!("{}:{line}: start each scene with a line [[scene]]", source.name());
                        };
                        let settings = table.iter().map(|(key, value)| source.assignment(key, value.get_ref()));
                        document.scenes.push(SceneTable { line, settings: settings.collect::<Result<_>>()? });
                    }
                }
                DeValue::Table(table) if key.get_ref() == "wall" => {
                    for (key, value) in table {
                        let own = source.assignment(key, value.get_ref())?;
                        document.settings.push(Assignment { name: format!("wall.{}", own.name), ..own });
                    }
                }
                other => document.settings.push(source.assignment(key, other)?),
            }
        }
        Ok(document)
    }
}

struct TomlFile<'a> {
    path: Option<&'a Path>,
    line_ends: Vec<usize>,
}

impl TomlFile<'_> {
    fn name(&self) -> std::path::Display<'_> {
        self.path.unwrap_or(Path::new("built-in settings")).display()
    }

    fn line_of(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }

    fn assignment(&self, key: &toml::Spanned<toml::de::DeString>, value: &DeValue) -> Result<Assignment> {
        let line = self.line_of(key.span().start);
        let origin = self.path.map_or(Origin::BuiltIn, |path| Origin::File { path: path.to_owned(), line });
        let mut assignment = Assignment::new(key.get_ref(), Vec::new(), origin);
        let values = match value {
            DeValue::Array(items) => items.iter().map(|item| written(item.get_ref())).collect(),
            single => written(single).map(|text| vec![text]),
        };
        assignment.values = values
            .ok_or_else(|| assignment.error("the only tables are scenes, each headed [[scene]], and one [wall]"))?;
        Ok(assignment)
    }
}

/// For the slips that people make most in a line that is not TOML.
fn hint_for(line: &str) -> Option<&'static str> {
    let value = line.split_once('=').map(|(_, value)| value.trim_start());
    Some(match value {
        _ if line.contains('\\') => BACKSLASH_HINT,
        _ if line.starts_with('[') || line.is_empty() => return None,
        None => "write a setting as name = value, and start a heading or a note with #",
        Some(value) if value.starts_with(['“', '”', '„', '‘', '’', '«']) => "use straight quotation marks",
        Some(value) if value.starts_with('#') => "put a colour in quotation marks",
        Some(value) if value.contains(';') => "give each setting a line of its own, with no semicolon",
        Some(value) if value.starts_with(char::is_numeric) && value.contains(',') => {
            "write numbers as 1.5 and 50000, and a pair as [0.5, 0.25]"
        }
        Some(_) => return None,
    })
}

/// The start of a line, with the characters that would not be seen spelt out.
fn quoted(line: &str) -> String {
    let is_unseen = |letter: char| letter.is_control() || letter.is_whitespace() && letter != ' ';
    let shown = |letter: char| if is_unseen(letter) { letter.escape_default().to_string() } else { letter.into() };
    line.chars().take(QUOTED_CHARACTERS).map(shown).collect()
}

/// A plain value, as it would be typed after a flag.
fn written(value: &DeValue) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(number) => Some(number.to_string()),
        DeValue::Float(number) => Some(number.to_string()),
        DeValue::Boolean(switch) => Some(switch.to_string()),
        DeValue::Datetime(date) => Some(date.to_string()),
        DeValue::Array(_) | DeValue::Table(_) => None,
    }
}
