use std::fs;

use tempfile::TempDir;

use super::save::save;
use super::*;
use crate::media::album::tests::folder_with;
use crate::scene::Profile;
use crate::scene::gallery::GallerySettings;
use crate::scene::title::TitleSettings;
use crate::settings::{Assignment, Control, SettingInfo, Settings, Values};
use crate::show::Show;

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

/// A show that plays from `show.toml`, and the panel's edits to it.
struct Editor {
    source: ShowSource,
    director: Director,
    edits: Edits,
}

impl Editor {
    fn open(folder: &TempDir) -> Self {
        let source = ShowSource::show(Some(&folder.path().join("show.toml")), &[]);
        let show = source.read().unwrap();
        Self { director: Director::new(show.clone(), show.context()), source, edits: Edits::default() }
    }

    /// No scene means the profile.
    fn set(&mut self, scene: Option<usize>, name: &str, value: &str) -> Result<()> {
        let group = scene.map_or(Group::Profile, |scene| Group::Scene(self.director.show.scenes[scene].id));
        self.edits.set(&mut self.director, group, name, value)
    }

    fn save(&mut self) -> Result<String> {
        save(&mut self.edits, &self.director.show, &self.source)
    }
}

fn values(show: &Show) -> Vec<String> {
    let groups = show.scenes.iter().map(|scene| scene.spec.settings()).chain([&show.profile as _]);
    groups.flat_map(|group| group.typed()).map(|(_, value)| value).collect()
}

/// Saves some edits, and checks that the files then give the show that the panel played.
fn save_and_compare(folder: &TempDir, edits: &[(Option<usize>, &str, &str)]) {
    let mut editor = Editor::open(folder);
    edits.iter().for_each(|&(scene, name, value)| editor.set(scene, name, value).unwrap());
    editor.save().unwrap();
    assert_eq!((values(&editor.source.read().unwrap()), editor.edits.all.len()), (values(&editor.director.show), 0));
}

#[test]
fn saving_changes_only_the_values_and_keeps_comments_and_line_ends() {
    for line_end in ["\n", "\r\n"] {
        let folder = folder_with(&[("show.toml", SHOW.replace('\n', line_end).as_bytes())]);
        let (title, gallery) = (Some(0), Some(1));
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
    save_and_compare(&folder, &[(None, "particles", "1234")]);
    save_and_compare(&folder, &[(None, "render-scale", "0.5")]);
    assert_eq!(read(&folder, "show.toml"), SHOW.replace("'mobile'", "\"mobile-2.toml\""));
    assert_eq!((&*read(&folder, "mobile-1.toml"), fs::read_dir(&folder).unwrap().count()), ("# another's", 3));
}

#[test]
fn a_change_goes_to_its_own_scene_after_another_is_inserted_above_it() {
    const INSERTED: &str = "[[scene]]\nkind = 'title'\ntext = 'New'\n\n[[scene]]";
    for is_reloaded in [false, true] {
        let folder = folder_with(&[("show.toml", SHOW.as_bytes())]);
        let (mut editor, edited) = (Editor::open(&folder), SHOW.replacen("[[scene]]", INSERTED, 1));
        editor.set(Some(0), "speed", "9").unwrap();
        fs::write(folder.path().join("show.toml"), &edited).unwrap();
        if is_reloaded {
            let mut show = editor.source.read().unwrap();
            show.succeed(&editor.director.show).unwrap();
            editor.director.replace(show);
            editor.edits.follow(&mut editor.director);
        }
        editor.save().unwrap();
        assert_eq!(read(&folder, "show.toml"), edited.replace("= 40", "= 9"));
    }
}

#[test]
fn a_file_that_has_been_broken_meanwhile_is_left_alone_and_the_changes_are_kept() {
    let folder = folder_with(&[("show.toml", SHOW.as_bytes())]);
    let mut editor = Editor::open(&folder);
    editor.set(Some(0), "speed", "9").unwrap();
    fs::write(folder.path().join("show.toml"), "speed = ").unwrap();
    assert!(
        editor.save().unwrap_err().to_string().starts_with("cannot save") && read(&folder, "show.toml") == "speed = "
    );
    editor.source.file = None;
    assert!(editor.save().unwrap().ends_with("add these to the command: --speed=9"));
    assert_eq!(editor.edits.all.len(), 1);
}

#[test]
fn a_bad_value_is_refused_and_reverting_restores_the_file_s_values() {
    let folder = folder_with(&[("show.toml", SHOW.as_bytes())]);
    let mut editor = Editor::open(&folder);
    let saved = values(&editor.director.show);
    editor.set(Some(0), "speed", "9").unwrap();
    let changed = values(&editor.director.show);
    assert!(editor.set(Some(0), "grain-min", "999").is_err());
    assert!(values(&editor.director.show) == changed && changed != saved);
    editor.edits.revert(&mut editor.director).unwrap();
    assert_eq!((values(&editor.director.show), editor.edits.all.len()), (saved, 0));
}

#[test]
fn every_control_reads_back_what_it_sets() {
    fn check<T: Settings>() -> usize {
        let controls = T::default()
            .typed()
            .into_iter()
            .filter_map(|(setting, default)| Some((setting, setting.control()?, default)));
        let check_one = |(setting, control, default): (&SettingInfo, Control, String)| {
            let values = match control {
                Control::Switch => vec!["true".into(), "false".into()],
                Control::Choice(choices) => choices.into_iter().map(String::from).collect(),
                Control::Number { .. } => setting.range.iter().map(|range| range.start().to_string()).collect(),
            };
            for value in values.into_iter().chain([default]) {
                let settings = T::with([&Assignment::flag(&setting.name(), &value)]).unwrap();
                assert_eq!(settings.typed_value(&setting.name()), Some(value), "{}", setting.name());
            }
        };
        controls.map(check_one).count()
    }
    assert!(check::<TitleSettings>() > 40 && check::<GallerySettings>() > 8 && check::<Profile>() > 8);
}
