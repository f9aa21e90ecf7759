//! The manual's tables of commands and settings are made from the program's own.

use std::fs;

use super::{commands, is_setting};
use crate::app::measure::DeviceModel;
use crate::scene::Profile;
use crate::scene::gallery::GallerySettings;
use crate::scene::title::TitleSettings;
use crate::settings::{Assignment, NameOrFile, Setting, Settings};
use crate::show::{PlaySettings, StageSettings, WallSettings};

const REWRITE: &str = "EMBERFIELD_REWRITE_MANUAL";
const END_MARK: &str = "<!-- end of table -->";

fn table<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    line(heading.map(String::from)) + &"|---".repeat(N) + "|\n" + &String::from_iter(rows.map(line))
}

fn code(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("`{text}`") }
}

fn command_table() -> String {
    let rows = commands().into_iter().skip(1).map(|command| {
        let operands = command.get_positionals().map(|operand| format!(" {operand}"));
        [code(&format!("{command}{}", String::from_iter(operands))), command.get_about().unwrap().to_string()]
    });
    table(["command", "does"], rows)
}

/// The flags that are not settings. One that means the same in several commands has one row.
fn flag_table() -> String {
    let mut rows: Vec<[String; 3]> = Vec::new();
    for command in commands().into_iter().skip(1) {
        for flag in command.get_arguments().filter(|flag| !flag.is_hide_set() && !is_setting(flag)) {
            let Some(name) = flag.get_long() else { continue };

            let values = flag.get_value_names().filter(|_| flag.get_action().takes_values()).unwrap_or_default();
            let usage = code(&format!("--{name}{}", String::from_iter(values.iter().map(|value| format!(" {value}")))));
            let default = flag.get_default_values().first().map(|it| format!("; by default, {}", it.display()));
            let help = flag.get_help().unwrap().to_string() + &default.unwrap_or_default();
            match rows.iter_mut().find(|[known, _, meaning]| (known, meaning) == (&usage, &help)) {
                Some([_, owners, _]) => *owners += &format!(", {command}"),
                None => rows.push([usage, command.to_string(), help]),
            }
        }
    }
    table(["flag", "of", "meaning"], rows.into_iter())
}

/// `preset` changes some of the defaults, and both are then shown.
fn settings<T: Settings>(preset: &[Assignment]) -> String {
    let row = |setting: &Setting<T>| {
        let takes = match (&setting.range, setting.choices) {
            _ if setting.is_switch => "`true`, `false`".into(),
            (Some(range), _) => format!("{}, {} to {}", setting.unit, range.start(), range.end()),
            (None, []) => setting.unit.into(),
            (None, choices) => Vec::from_iter(choices.iter().map(|choice| code(choice))).join(", "),
        };
        let mut default = code(setting.default);
        if let Some(adjusted) = preset.iter().find(|adjusted| adjusted.name == setting.name()) {
            default = format!("{} ({default})", code(&adjusted.values.join(",")));
        }
        [code(&setting.name()), takes, default, format!("{:?}", setting.update).to_lowercase(), setting.help().into()]
    };
    table(["setting", "takes", "default", "change", "meaning"], T::TABLE.iter().map(row))
}

fn model_figures() -> String {
    table(["figure", "meaning"], DeviceModel::TABLE.iter().map(|figure| [code(&figure.name()), figure.help().into()]))
}

fn built_in_profiles() -> String {
    let names = ["ultra", "desktop", "mobile", "mobile-low"];
    let profiles = names.map(|name| Profile::load(&NameOrFile::Name(name.into())).unwrap().entries());
    let row = |index: usize| {
        let [a, b, c, d] = profiles.each_ref().map(|entries| entries[index].1.replace('"', ""));
        [code(&profiles[0][index].0), a, b, c, d]
    };
    table(["setting", names[0], names[1], names[2], names[3]], (0..Profile::TABLE.len()).map(row))
}

#[test]
fn the_manual_lists_every_command_flag_and_setting() {
    let path = format!("{}/docs/reference.md", env!("CARGO_MANIFEST_DIR"));
    let written = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let tables = [
        ("commands", command_table()),
        ("flags", flag_table()),
        ("stage", settings::<StageSettings>(&[])),
        ("show", settings::<PlaySettings>(&[])),
        ("wall", settings::<WallSettings>(&[])),
        ("title", settings::<TitleSettings>(TitleSettings::default().preset.assignments())),
        ("gallery", settings::<GallerySettings>(&[])),
        ("profile", settings::<Profile>(&[])),
        ("built-in profiles", built_in_profiles()),
        ("model", model_figures()),
    ];
    let current = tables.iter().fold(written.clone(), |page, (name, table)| {
        let mark = format!("<!-- {name} -->");
        let (before, rest) = page.split_once(&mark).unwrap();
        format!("{before}{mark}\n{table}{END_MARK}{}", rest.split_once(END_MARK).unwrap().1)
    });
    if std::env::var_os(REWRITE).is_some() {
        fs::write(path, current).unwrap();
    } else {
        assert!(current == written, "{path} is stale: run {REWRITE}=1 cargo test --lib reference");
    }
}
