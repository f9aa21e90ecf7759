//! The table of a group of settings, and the macro that declares it.

use std::any::Any;
use std::ops::{Deref, RangeInclusive};
use std::path::Path;

use anyhow::Result;

use super::{Assignment, Value};

/// What it takes for a new value to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Update {
    /// The next frame has it.
    Live,
    /// The scene is built again, in the background.
    Rebuild,
    /// The program must start again.
    Restart,
}

/// All that is said of a setting, whatever its group.
pub struct SettingInfo {
    pub field: &'static str,
    pub doc: &'static str,
    pub update: Update,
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
    pub is_optional: bool,
    pub json_types: &'static [&'static str],
}

impl SettingInfo {
    /// The same as a flag and in a file.
    pub fn name(&self) -> String {
        self.name_characters().collect()
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name_characters().eq(name.chars())
    }

    pub fn help(&self) -> &'static str {
        self.doc.trim().trim_end_matches('.')
    }

    /// The word that leaves it unset.
    pub fn unset_word(&self) -> &'static str {
        if self.default == "none" { "none" } else { "auto" }
    }

    pub fn parse<V: Value>(&self, assignment: &Assignment) -> Result<V, String> {
        let as_typed = || V::parse_all(&assignment.values, assignment.origin.folder());
        let value = assignment.path.as_deref().and_then(V::from_path).map_or_else(as_typed, Ok)?;
        match (&self.range, value.number()) {
            (Some(range), Some(number)) if !range.contains(&number) => {
                Err(format!("{} is out of range: use {} to {}", assignment.values.join(""), range.start(), range.end()))
            }
            _ => Ok(value),
        }
    }

    fn name_characters(&self) -> impl Iterator<Item = char> {
        self.field.trim_start_matches("r#").chars().map(|character| if character == '_' { '-' } else { character })
    }
}

/// One setting of the group `T`, with the functions that reach its field.
pub struct Setting<T> {
    pub info: SettingInfo,
    pub written: fn(&T) -> Option<String>,
    pub file: fn(&T) -> Option<&Path>,
    pub assign: fn(&mut T, &Assignment, &SettingInfo) -> Result<(), String>,
    pub differs: fn(&T, &T) -> bool,
    pub copy: fn(&mut T, &T),
}

impl<T> Deref for Setting<T> {
    type Target = SettingInfo;

    fn deref(&self) -> &SettingInfo {
        &self.info
    }
}

/// A struct declared with [`settings!`].
pub trait Settings: Default + 'static {
    const TABLE: &'static [Setting<Self>];

    fn infos() -> Vec<&'static SettingInfo> {
        Self::TABLE.iter().map(|setting| &setting.info).collect()
    }

    fn names() -> impl Iterator<Item = String> {
        Self::TABLE.iter().map(|setting| setting.name())
    }

    fn has(name: &str) -> bool {
        Self::TABLE.iter().any(|setting| setting.is_named(name))
    }

    /// Applies assignments in order, so that later ones win.
    fn apply<'a>(&mut self, assignments: impl IntoIterator<Item = &'a Assignment>) -> Result<()> {
        for assignment in assignments {
            let Some(setting) = Self::TABLE.iter().find(|setting| setting.is_named(&assignment.name)) else {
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

    /// Whether it differs from `earlier` in a setting that needs a rebuild.
    fn needs_rebuild(&self, earlier: &Self) -> bool {
        Self::TABLE.iter().any(|setting| setting.update == Update::Rebuild && (setting.differs)(self, earlier))
    }

    fn copy_live_from(&mut self, newer: &Self) {
        Self::TABLE
            .iter()
            .filter(|setting| setting.update == Update::Live)
            .for_each(|setting| (setting.copy)(self, newer));
    }
}

/// A group of settings whose type is not known.
pub trait Values: Any {
    /// Each setting with its value as that would be typed. Texts, paths and colours read as unset.
    fn typed(&self) -> Vec<(&'static SettingInfo, String)>;

    /// The files and folders that its values name.
    fn files(&self) -> Vec<&Path>;

    fn typed_value(&self, name: &str) -> Option<String> {
        self.typed().into_iter().find_map(|(info, value)| info.is_named(name).then_some(value))
    }
}

impl dyn Values {
    pub fn downcast<T: Settings>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

impl<T: Settings> Values for T {
    fn typed(&self) -> Vec<(&'static SettingInfo, String)> {
        T::TABLE.iter().map(|it| (&it.info, (it.written)(self).unwrap_or_else(|| it.unset_word().to_owned()))).collect()
    }

    fn files(&self) -> Vec<&Path> {
        T::TABLE.iter().filter_map(|setting| (setting.file)(self)).collect()
    }
}

/// Declares a struct and its table. Each field is `live name: Type = "default", "UNIT", range;`, with the last two
/// optional, and `rebuild` or `restart` in place of `live` where a new value needs that.
macro_rules! settings {
    (
        $(#[$meta:meta])*
        pub struct $group:ident {$(
            #[doc = $doc:literal]
            $update:ident $field:ident: $kind:ty = $default:literal $(, $unit:literal $(, $range:expr)?)?;
        )*}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $group {
            $(#[doc = $doc] pub $field: $kind,)*
        }

        impl Default for $group {
            fn default() -> Self {
                static PARSED: std::sync::LazyLock<$group> =
                    std::sync::LazyLock::new(|| $group { $($field: $crate::settings::default_of($default),)* });
                PARSED.clone()
            }
        }

        impl $crate::settings::Settings for $group {
            const TABLE: &'static [$crate::settings::Setting<Self>] = &[$($crate::settings::Setting {
                info: $crate::settings::SettingInfo {
                    field: stringify!($field),
                    doc: $doc,
                    update: settings!(@update $update),
                    default: $default,
                    unit: settings!(@first $($unit,)? <$kind as $crate::settings::Value>::UNIT),
                    range: settings!(@first $($(Some($range),)?)? None),
                    choices: <$kind as $crate::settings::Value>::CHOICES,
                    is_switch: <$kind as $crate::settings::Value>::IS_SWITCH,
                    repeats: <$kind as $crate::settings::Value>::REPEATS,
                    is_path: <$kind as $crate::settings::Value>::IS_PATH,
                    is_optional: <$kind as $crate::settings::Value>::IS_OPTIONAL,
                    json_types: <$kind as $crate::settings::Value>::JSON_TYPES,
                },
                written: |group| $crate::settings::Value::written(&group.$field),
                file: |group| $crate::settings::Value::file(&group.$field),
                assign: |group, assignment, info| info.parse(assignment).map(|value| group.$field = value),
                differs: |group, other| group.$field != other.$field,
                copy: |group, other| group.$field.clone_from(&other.$field),
            },)*];
        }
    };
    (@first $first:expr $(, $rest:expr)?) => { $first };
    (@update live) => { $crate::settings::Update::Live };
    (@update rebuild) => { $crate::settings::Update::Rebuild };
    (@update restart) => { $crate::settings::Update::Restart };
}
pub(crate) use settings;
