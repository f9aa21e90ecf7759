//! Every command, flag, show and link that the manual's prose holds.

use std::fs;
use std::path::{Path, PathBuf};

use super::{check_call, commands};
use crate::show::ShowSource;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths =
        fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    paths.chain([root.join("README.md")]).map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

#[test]
fn its_commands_would_run_and_its_shows_play() {
    let pages = pages();
    let lines = pages.iter().flat_map(|(_, page)| blocks(page, "sh")).flat_map(str::lines);
    assert!(lines.filter(|line| check_call(line)).count() > 25);
    let shows = pages.iter().flat_map(|(_, page)| blocks(page, "toml")).filter(|toml| toml.contains("[[scene]]"));
    assert!(shows.map(|toml| ShowSource::show(None, &[]).parse(toml).unwrap().scenes.len()).sum::<usize>() > 0);
}

#[test]
fn the_flags_that_it_names_exist() {
    let commands = commands();
    let flags = Vec::from_iter(commands.iter().flat_map(|it| it.get_arguments()).filter_map(|flag| flag.get_long()));
    for (path, page) in pages() {
        for code in prose(&page).split('`').skip(1).step_by(2) {
            let first = code.split(' ').next().unwrap_or_default();
            let is_ours = first.starts_with("--") || commands.iter().any(|command| command.get_name() == first);
            for flag in code.split([' ', '=', '\n']).filter_map(|word| word.strip_prefix("--")).filter(|_| is_ours) {
                assert!(["", "help"].contains(&flag) || flags.contains(&flag), "{}: {code}", path.display());
            }
        }
    }
}

#[test]
fn its_links_lead_somewhere() {
    for (path, page) in pages() {
        for link in prose(&page).split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name("").join(file) };
            let has_anchor = || {
                let headings = fs::read_to_string(&target).unwrap().replace('`', "").to_lowercase();
                headings.lines().any(|line| {
                    line.starts_with('#') && line.trim_start_matches(['#', ' ']).replace(' ', "-") == anchor
                })
            };
            assert!(target.exists() && (anchor.is_empty() || has_anchor()), "{}: {link}", path.display());
        }
    }
}
