//! Turns a table of settings into flags, and what was typed back into assignments.

use crate::settings::SettingInfo;
use std::ffi::{OsStr, OsString};
use std::marker::PhantomData;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint};

use crate::scene::gallery::GallerySettings;
use crate::scene::title::TitleSettings;
use crate::settings::{Assignment, Origin, Setting, Settings};
use crate::show::{PlaySettings, StageSettings};

/// Which settings a command takes as flags.
pub trait Selection {
    type Of: Settings;
    const HEADING: &'static str;

    fn includes(_name: &str) -> bool {
        true
    }

    /// The default, where it is a value that help can name.
    fn shown_default(setting: &Setting<Self::Of>) -> Option<String> {
        named_default(setting)
    }
}

impl Selection for StageSettings {
    type Of = Self;
    const HEADING: &'static str = "Stage";
}

impl Selection for PlaySettings {
    type Of = Self;
    const HEADING: &'static str = "Show";
}

impl Selection for TitleSettings {
    type Of = Self;
    const HEADING: &'static str = "Title (lengths are pixels at a frame height of 1080; a preset changes the defaults)";

    fn includes(name: &str) -> bool {
        name != "text"
    }

    fn shown_default(setting: &Setting<Self>) -> Option<String> {
        let preset = Self::default().preset.assignments();
        let adjusted = preset.iter().find(|assignment| assignment.name == setting.name());
        adjusted.map(|assignment| assignment.values.join(",")).or_else(|| named_default(setting))
    }
}

impl Selection for GallerySettings {
    type Of = Self;
    const HEADING: &'static str = "Gallery";

    fn includes(name: &str) -> bool {
        name != "photos"
    }
}

/// The settings that every kind of scene has.
pub struct EveryScene;

impl Selection for EveryScene {
    type Of = TitleSettings;
    const HEADING: &'static str = "Every scene";

    fn includes(name: &str) -> bool {
        matches!(name, "particles" | "seed")
    }
}

fn named_default<T>(setting: &Setting<T>) -> Option<String> {
    (!matches!(setting.default, "" | "auto" | "none" | "false")).then(|| setting.default.to_owned())
}

pub struct Flags<S> {
    pub given: Vec<Assignment>,
    selection: PhantomData<S>,
}

fn selected<S: Selection>() -> impl Iterator<Item = &'static Setting<S::Of>> {
    S::Of::TABLE.iter().filter(|setting| S::includes(&setting.name()))
}

impl<S: Selection> Args for Flags<S> {
    fn augment_args(command: Command) -> Command {
        command.args(selected::<S>().map(|setting| {
            let flag = Arg::new(setting.name()).long(setting.name()).value_name(setting.unit).help_heading(S::HEADING);
            let default =
                S::shown_default(setting).map_or_else(String::new, |default| format!(" [default: {default}]"));
            let flag = flag.help(format!("{}{default}", setting.help())).action(ArgAction::Append);
            if setting.is_switch {
                flag.value_parser(clap::value_parser!(OsString))
                    .num_args(0..=1)
                    .require_equals(true)
                    .default_missing_value("true")
            } else {
                let hint = if setting.is_path { ValueHint::AnyPath } else { ValueHint::Other };
                flag.allow_hyphen_values(true).value_parser(HintedValueParser(setting)).value_hint(hint)
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<S: Selection> FromArgMatches for Flags<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = selected::<S>().filter_map(|setting| {
            let mut values: Vec<OsString> = matches.get_many(&setting.name())?.cloned().collect();
            // The last of a repeated flag wins, so that a script's caller can override it.
            // Two logos are not an override but a wish for both, so those are left for the setting to refuse.
            values.dedup_by(|a, b| a == b && !setting.repeats);
            if !setting.repeats && setting.name() != "image" {
                values.drain(..values.len() - 1);
            }
            if let [path] = &values[..]
                && setting.is_path
                && path.to_str().is_none()
            {
                return Some(Assignment::of_path(&setting.name(), path.as_ref()));
            }
            Some(Assignment::new(
                &setting.name(),
                values.iter().map(|value| value.to_string_lossy().into()).collect(),
                Origin::Flag,
            ))
        });
        Ok(Self { given: given.collect(), selection: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// Offers choices to help and to shells, but takes any text: the setting itself judges it, as it does a file's.
#[derive(Clone)]
struct HintedValueParser(&'static SettingInfo);

impl TypedValueParser for HintedValueParser {
    type Value = OsString;

    fn parse_ref(&self, command: &Command, flag: Option<&Arg>, typed: &OsStr) -> Result<OsString, clap::Error> {
        // Only a path may be other than UTF-8.
        if self.0.is_path {
            Ok(typed.to_owned())
        } else {
            StringValueParser::new().parse_ref(command, flag, typed).map(Into::into)
        }
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        (!self.0.choices.is_empty()).then(|| Box::new(self.0.choices.iter().map(PossibleValue::new)) as _)
    }
}
