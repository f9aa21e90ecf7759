//! A value that someone gave to a setting, and where it was written.

use std::path::{Path, PathBuf};

use anyhow::anyhow;

use crate::core::error::UsageError;

#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    /// As they would be typed after a flag.
    pub values: Vec<String>,
    /// A value that was given as a path. It is taken as it is, even if it is not UTF-8 or is called `none`.
    pub path: Option<PathBuf>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    BuiltIn,
    Flag,
    File { path: PathBuf, line: usize },
}

impl Origin {
    /// Where its relative paths start.
    pub fn folder(&self) -> &Path {
        match self {
            Self::File { path, .. } => path.parent().unwrap_or(path),
            Self::BuiltIn | Self::Flag => "".as_ref(),
        }
    }
}

impl Assignment {
    pub fn new(name: &str, values: Vec<String>, origin: Origin) -> Self {
        Self { name: name.to_owned(), values, path: None, origin }
    }

    /// As if it were given on the command line.
    pub fn flag(name: &str, value: impl ToString) -> Self {
        Self::new(name, vec![value.to_string()], Origin::Flag)
    }

    pub fn of_path(name: &str, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..Self::flag(name, path.display()) }
    }

    /// Whether it gives the same setting the same value, wherever it was written.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        (&self.name, &self.values) == (&other.name, &other.values)
    }

    /// The error for a name that is not among those `known`.
    pub fn unknown(&self, known: impl Iterator<Item = String>) -> anyhow::Error {
        self.error(format!("there is no such setting here{}", suggestion(&self.name, known)))
    }

    /// An error that says where this was written.
    pub fn error(&self, problem: impl std::fmt::Display) -> anyhow::Error {
        match &self.origin {
            Origin::File { path, line } => anyhow!("{}:{line}: {}: {problem}", path.display(), self.name),
            Origin::BuiltIn | Origin::Flag => UsageError(format!("--{}: {problem}", self.name)).into(),
        }
    }
}

/// Text to append to an error, naming the known word that is most like a mistyped one; or nothing.
pub fn suggestion<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    let likeness = |word: &S| strsim::normalized_damerau_levenshtein(&typed.to_lowercase(), word.as_ref());
    let nearest = known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest
        .filter(|word| likeness(word) >= 0.5)
        .map_or_else(String::new, |word| format!("; did you mean {}?", word.as_ref()))
}
