//! The manual's tables of settings are made from the program's own.

use std::fs;

use super::*;

const REWRITE: &str = "EMBERFIELD_REWRITE_MANUAL";
const END_MARK: &str = "<!-- end of settings -->";

/// `preset` changes some of the defaults, and both are then shown.
fn table<T: Settings>(preset: &[Assignment]) -> String {
    let code = |text: &str| if text.is_empty() { String::new() } else { format!("`{text}`") };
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
        let cells = [code(&setting.name()), takes, default, setting.help().into()];
        format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
    };
    "| setting | takes | default | meaning |\n|---|---|---|---|\n".to_owned()
        + &String::from_iter(T::TABLE.iter().map(row))
}

#[test]
fn the_manual_lists_every_setting() {
    for (page, group, table) in [
        ("titles", "title", table::<TitleSettings>(&TitleSettings::default().preset.assignments().unwrap())),
        ("titles", "stage", table::<StageSettings>(&[])),
        ("gallery", "gallery", table::<GallerySettings>(&[])),
    ] {
        let path = format!("{}/docs/{page}.md", env!("CARGO_MANIFEST_DIR"));
        let (text, mark) = (fs::read_to_string(&path).unwrap(), format!("<!-- {group} settings -->"));
        let (before, rest) = text.split_once(&mark).unwrap();
        let (written, after) = rest.split_once(END_MARK).unwrap();
        if std::env::var_os(REWRITE).is_some() {
            fs::write(&path, format!("{before}{mark}\n{table}{END_MARK}{after}")).unwrap();
        } else {
            assert!(
                written.trim().lines().eq(table.lines()),
                "{path} is stale: run {REWRITE}=1 cargo test --lib manual"
            );
        }
    }
}
