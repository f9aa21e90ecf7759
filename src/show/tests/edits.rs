//! A scene stays itself while its file is edited around it.

use super::*;

/// Titles written as `TEXT` or `TEXT:GLOW`, between spaces.
fn show(titles: &str) -> Show {
    let scene = |title: &str| {
        let (text, glow) = title.split_once(':').unwrap_or((title, "0"));
        format!("[[scene]]\nkind = 'title'\ntext = '{text}'\nglow = {glow}\n")
    };
    ShowSource::show(None, &[]).parse(&String::from_iter(titles.split(' ').map(scene))).unwrap()
}

#[test]
fn each_scene_is_found_again_after_an_edit() {
    // For each scene, the index that it had, with a star if it must be built again.
    for (before, after, expected) in [
        ("A B C", "X A B C", "- 0 1 2"),
        ("A B C", "C A", "2 0"),
        ("A B C", "X B:2 C", "0* 1 2"),
        ("A B C", "A X Y C", "0 - - 2"),
        ("A A:1 A", "A:1 A A", "1 0 2"),
        ("A B", "B:1 A:1", "1 0"),
    ] {
        let (earlier, mut edited) = (show(before), show(after));
        edited.succeed(&earlier).unwrap();
        let describe = |scene: &SceneEntry| match earlier.index_of(scene.id) {
            Some(index) if earlier.scenes[index].version == scene.version => index.to_string(),
            Some(index) => format!("{index}*"),
            None => "-".into(),
        };
        assert_eq!(Vec::from_iter(edited.scenes.iter().map(describe)).join(" "), expected, "{before} to {after}");
    }
}

#[test]
fn an_override_beats_the_file_and_a_bad_one_changes_nothing() {
    let mut show = show("A:1 B:1");
    let first = Group::Scene(show.scenes[0].id);
    show.set(first, Assignment::flag("glow", 2)).unwrap();
    assert!(show.set(first, Assignment::flag("glow", 99)).is_err());
    show.set(first, Assignment::flag("preset", "neon")).unwrap();
    let [first, second] = [0, 1].map(|scene| settings_of::<TitleSettings>(&show, scene));
    assert_eq!((first.glow, first.preset, second.glow), (2.0, Preset::Neon, 1.0));
}
