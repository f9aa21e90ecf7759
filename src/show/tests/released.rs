//! Every value in the files of release 0.1 still reaches its setting.

use std::path::PathBuf;

use super::*;
use crate::settings::Document;

fn released(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released-0.1").join(name)
}

/// How many of the assignments are of this group. Each must be in force: applying it again changes nothing.
#[track_caller]
fn count_in_force<S: Settings + Clone + PartialEq + std::fmt::Debug>(group: &S, written: &[Assignment]) -> usize {
    let own = written.iter().filter(|given| S::has(&given.name));
    own.inspect(|&given| {
        let mut again = group.clone();
        again.apply([given]).unwrap();
        assert_eq!(&again, group, "{}", given.name);
    })
    .count()
}

#[test]
fn a_settings_file_opens_whole() {
    let show = ShowSource::lone(&crate::scene::title::KIND, Some(&released("title.toml")), &[]).read().unwrap();
    let written = Document::read(&released("title.toml")).unwrap().settings;
    let title: TitleSettings = settings_of(&show, 0);
    assert_eq!(count_in_force(&show.stage, &written) + count_in_force(&title, &written), written.len());
    assert_eq!(
        (title.swirl_size, title.then.len(), title.colours()[1]),
        (150.0, 2, glam::vec3(1.0, 215.0 / 255.0, 0.0))
    );
}

#[test]
fn a_show_and_its_tuned_profile_open_whole() {
    let show = ShowSource::show(Some(&released("show.toml")), &[]).read().unwrap();
    let Document { settings, scenes } = Document::read(&released("show.toml")).unwrap();
    let gallery: &GallerySettings = &settings_of(&show, 1);
    assert_eq!(count_in_force(&show.stage, &settings) + count_in_force(&show.play, &settings), settings.len());
    assert_eq!(1 + count_in_force(gallery, &scenes[1].settings), scenes[1].settings.len());
    assert_eq!(count_in_force(&show.profile, &Document::read(&released("profile.toml")).unwrap().settings), 17);
    assert_eq!((show.profile.particles, show.profile.render_scale, gallery.neglect_floor), (3100, 0.25, 0.5));
}
