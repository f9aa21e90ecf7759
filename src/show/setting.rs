//! Settings are declared once, in a table. Flags, files, presets, help and the manual all read that table.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::value::Value;

/// One named setting of the group `T`.
pub struct Setting<T> {
    pub(super) field: &'static str,
    pub(super) doc: &'static str,
    /// How the default is written.
    pub default: &'static str,
    /// What to call its value in help.
    pub unit: &'static str,
    pub range: Option<RangeInclusive<f64>>,
    pub choices: &'static [&'static str],
    pub is_switch: bool,
    /// Whether each use of its flag adds a value.
    pub repeats: bool,
    /// Whether its value may be a path.
    pub is_path: bool,
    /// Whether `auto` and `none` leave it unset.
    pub(super) is_optional: bool,
    pub json_types: &'static [&'static str],
    pub(super) written: fn(&T) -> Option<String>,
    pub(super) file: fn(&T) -> Option<&Path>,
    pub(super) assign: fn(&mut T, &Assignment, &Self) -> Result<(), String>,
}

impl<T> Setting<T> {
    /// The same as a flag and in a file.
    pub fn name(&self) -> String {
        self.field.trim_start_matches("r#").replace('_', "-")
    }

    pub fn help(&self) -> &'static str {
        self.doc.trim().trim_end_matches('.')
    }

    /// The word that leaves it unset.
    pub(super) fn unset(&self) -> &'static str {
        if self.default == "none" { "none" } else { "auto" }
    }

    /// Its value in `group`, as that would be typed. Not for texts, paths or colours.
    pub(super) fn typed(&self, group: &T) -> String {
        (self.written)(group).unwrap_or_else(|| self.unset().to_owned())
    }

    pub(super) fn parse<V: Value>(&self, assignment: &Assignment) -> Result<V, String> {
        let value = V::parse_all(&assignment.values, assignment.origin.folder())?;
        match (&self.range, value.number()) {
            (Some(range), Some(number)) if !range.contains(&number) => {
                Err(format!("{} is out of range: use {} to {}", assignment.values.join(""), range.start(), range.end()))
            }
            _ => Ok(value),
        }
    }
}

/// A value that someone gave to a setting.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    pub values: Vec<String>,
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
    fn folder(&self) -> &Path {
        match self {
            Self::File { path, .. } => path.parent().unwrap_or(path),
            Self::BuiltIn | Self::Flag => "".as_ref(),
        }
    }
}

impl Assignment {
    /// As if it were given on the command line.
    pub fn flag(name: &str, value: impl ToString) -> Self {
        Self { name: name.to_owned(), values: vec![value.to_string()], origin: Origin::Flag }
    }

    /// The first of its values that is the name of a logo or a photo.
    pub(super) fn picture_file(&self) -> Option<&String> {
        self.values.iter().find(|value| {
            let path = self.origin.folder().join(value);
            path.is_file()
                && (path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg"))
                    || crate::media::picture::is_photo(&path))
        })
    }

    /// The error for a name that is not among those `known`.
    pub(super) fn unknown(&self, known: impl Iterator<Item = String>) -> anyhow::Error {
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

/// A mistake on the command line, as opposed to a failure while working.
#[derive(Debug)]
pub struct UsageError(pub String);

impl std::fmt::Display for UsageError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

/// A struct declared with [`settings!`].
pub trait Settings: Default + 'static {
    const TABLE: &'static [Setting<Self>];

    fn names() -> impl Iterator<Item = String> {
        Self::TABLE.iter().map(Setting::name)
    }

    fn has(name: &str) -> bool {
        Self::names().any(|known| known == name)
    }

    /// The files that its values name.
    fn files(&self) -> Vec<&Path> {
        Self::TABLE.iter().filter_map(|setting| (setting.file)(self)).collect()
    }

    /// Applies assignments in order, so that later ones win.
    fn apply<'a>(&mut self, assignments: impl IntoIterator<Item = &'a Assignment>) -> Result<()> {
        for assignment in assignments {
            let Some(setting) = Self::TABLE.iter().find(|setting| setting.name() == assignment.name) else {
                return Err(assignment.unknown(Self::names()));
            };
            (setting.assign)(self, assignment, setting).map_err(|problem| assignment.error(problem))?;
        }
        Ok(())
    }

    fn with<'a>(assignments: impl IntoIterator<Item = &'a Assignment>) -> Result<Self> {
        let mut settings = Self::default();
        settings.apply(assignments)?;
        Ok(settings)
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

/// Declares a struct and its table. Each field is `name: Type = "default", "UNIT", range;`, the last two optional.
macro_rules! settings {
    (
        $(#[$meta:meta])*
        pub struct $group:ident {
            $(#[doc = $doc:literal] $field:ident: $kind:ty = $default:literal $(, $unit:literal $(, $range:expr)?)?;)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $group {
            $(#[doc = $doc] pub $field: $kind,)*
        }

        impl Default for $group {
            fn default() -> Self {
                Self { $($field: $crate::show::value::default_of($default),)* }
            }
        }

        impl $crate::show::Settings for $group {
            const TABLE: &'static [$crate::show::Setting<Self>] = &[$($crate::show::Setting {
                field: stringify!($field),
                doc: $doc,
                default: $default,
                unit: settings!(@first $($unit,)? <$kind as $crate::show::value::Value>::UNIT),
                range: settings!(@first $($(Some($range),)?)? None),
                choices: <$kind as $crate::show::value::Value>::CHOICES,
                is_switch: <$kind as $crate::show::value::Value>::IS_SWITCH,
                repeats: <$kind as $crate::show::value::Value>::REPEATS,
                is_path: <$kind as $crate::show::value::Value>::IS_PATH,
                is_optional: <$kind as $crate::show::value::Value>::IS_OPTIONAL,
                json_types: <$kind as $crate::show::value::Value>::JSON_TYPES,
                written: |group| $crate::show::value::Value::written(&group.$field),
                file: |group| $crate::show::value::Value::file(&group.$field),
                assign: |group, assignment, setting| setting.parse(assignment).map(|value| group.$field = value),
            },)*];
        }
    };
    (@first $first:expr $(, $rest:expr)?) => { $first };
}
pub(super) use settings;
