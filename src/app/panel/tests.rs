use std::fs;

use tempfile::TempDir;

use super::save::save;
use super::*;
use crate::media::album::tests::folder_with;
use crate::show::{Assignment, Control, GallerySettings, Profile, Settings, TitleSettings};

const SHOW: &str = "# The foyer.
profile = 'mobile' # for the old player

[[scene]]
kind = 'title'
text = 'A'
# Slow, for the ceiling.
speed   = 40 # was 90

# The collection.
[[scene]]
kind = 'gallery'
";

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn draft_of(edits: &[(Group, &str, &str)]) -> Draft {
    let mut draft = Draft::default();
    edits.iter().for_each(|&(group, name, value)| draft.set(group, name, "earlier", value.into()));
    draft
}

/// Saves some edits, and checks that the files then give the show that the panel played.
fn save_and_compare(folder: &TempDir, edits: &[(Group, &str, &str)]) {
    let (path, mut draft) = (folder.path().join("show.toml"), draft_of(edits));
    let played = draft.applied_to(&Show::read(Some(&path), &[]).unwrap()).unwrap();
    save(&mut draft, &played, Some(&path)).unwrap();
    let saved = Show::read(Some(&path), &[]).unwrap();
    assert_eq!((saved.scenes, saved.profile, draft.changes().count()), (played.scenes, played.profile, 0));
}

#[test]
fn saving_changes_only_the_values_and_keeps_comments_and_line_ends() {
    for line_end in ["\n", "\r\n"] {
        let folder = folder_with(&[("show.toml", SHOW.replace('\n', line_end).as_bytes())]);
        let (title, gallery) = (Group::Scene(0), Group::Scene(1));
        save_and_compare(
            &folder,
            &[(title, "speed", "55.5"), (title, "field", "radial"), (gallery, "attract", "false")],
        );
        let expected = SHOW.replace("40 # was 90\n", "55.5 # was 90\nfield = \"radial\"\n") + "attract = false\n";
        assert_eq!(read(&folder, "show.toml"), expected.replace('\n', line_end));
    }
}

#[test]
fn a_built_in_profile_is_copied_under_a_free_name_and_then_edited_in_place() {
    let folder = folder_with(&[("show.toml", SHOW.as_bytes()), ("mobile-1.toml", b"# another's")]);
    save_and_compare(&folder, &[(Group::Profile, "particles", "1234")]);
    save_and_compare(&folder, &[(Group::Profile, "render-scale", "0.5")]);
    assert_eq!(read(&folder, "show.toml"), SHOW.replace("'mobile'", "\"mobile-2.toml\""));
    assert_eq!((&*read(&folder, "mobile-1.toml"), fs::read_dir(&folder).unwrap().count()), ("# another's", 3));
}

#[test]
fn a_file_that_has_been_broken_meanwhile_is_left_alone_and_the_changes_are_kept() {
    let (folder, show) = (folder_with(&[("show.toml", b"speed = ")]), Show::read(None, &[]).unwrap());
    let mut draft = draft_of(&[(Group::Scene(0), "speed", "9")]);
    let error = save(&mut draft, &show, Some(&folder.path().join("show.toml"))).unwrap_err();
    assert!(error.to_string().starts_with("cannot save") && read(&folder, "show.toml") == "speed = ");
    assert!(save(&mut draft, &show, None).unwrap().ends_with("add these to the command: --speed=9"));
    assert_eq!(draft.changes().count(), 1);
}

#[test]
fn a_change_that_cannot_play_is_taken_back_and_earlier_ones_stay() {
    let (show, title) = (Show::parse(SHOW, None, &[], &[]).unwrap(), Group::Scene(0));
    let mut draft = Draft::default();
    draft.set(title, "speed", "40", "9".into());
    let first = draft.applied_to(&show).unwrap();
    draft.accept();
    draft.set(title, "grain-min", "2", "99".into());
    assert!(draft.applied_to(&show).is_err());
    draft.reject();
    assert!(draft.applied_to(&show).unwrap() == first && first != show);
    draft.revert();
    assert!(draft.applied_to(&first).unwrap() == show);
}

#[test]
fn every_control_reads_back_what_it_sets() {
    fn check<T: Settings>() -> usize {
        let controls = T::TABLE.iter().filter_map(|setting| Some((setting, setting.control(&T::default())?)));
        let check_one = |(setting, (control, default)): (&crate::show::Setting<T>, (Control, String))| {
            let values = match control {
                Control::Switch => vec!["true".into(), "false".into()],
                Control::Choice(choices) => choices.into_iter().map(String::from).collect(),
                Control::Number { .. } => setting.range.iter().map(|range| range.start().to_string()).collect(),
            };
            for value in values.into_iter().chain([default]) {
                let settings = T::with([&Assignment::flag(&setting.name(), &value)]).unwrap();
                assert_eq!(setting.control(&settings).unwrap().1, value, "{}", setting.name());
            }
        };
        controls.map(check_one).count()
    }
    assert!(check::<TitleSettings>() > 40 && check::<GallerySettings>() > 8 && check::<Profile>() > 8);
}
