//! Settings and shows in files.

use std::fs;
use std::path::Path;

use anyhow::Result;
use tempfile::TempDir;

use super::*;
use crate::core::error::UsageError;

fn read(toml: impl AsRef<[u8]>, read: impl Fn(&Path) -> Result<Show>) -> (TempDir, Result<Show>) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("x.toml"), toml).unwrap();
    let show = read(&folder.path().join("x.toml"));
    (folder, show)
}

fn title_from(toml: &str, written: &str) -> TitleSettings {
    settings_of(
        &read(toml, |path| ShowSource::lone(&crate::scene::title::KIND, Some(path), &flags(written)).read()).1.unwrap(),
        0,
    )
}

#[test]
fn a_flag_beats_the_file_and_the_file_beats_the_preset() {
    let settings = title_from("glow = 7\nspeed = 11\npreset = 'embers'", "speed=22");
    assert_eq!(settings, TitleSettings { glow: 7.0, speed: 22.0, ..title("preset=embers") });
    assert_eq!(title_from("image = 'logo.svg'", "text=A").image, None);
}

#[test]
fn a_file_as_editors_save_it_reads_like_its_flags() {
    let toml = "\u{feff}# Notes\r\ntext = \"记忆\"\r\n\r\n\tcolor = ['red', '#00f']  # two\r\nposition = [0.25, 1]\r\n\
        particles = 2e4\r\nseed = 7.0\r\nhold = '2'\r\nthen = 2027";
    let expected = "text=记忆 color=red,blue position=0.25,1 particles=20000 seed=7 hold=2 then=2027";
    assert_eq!(title_from(toml, ""), title(expected));
}

#[test]
fn a_shows_paths_start_at_its_folder_and_flags_reach_every_scene() {
    let toml = "profile = 'mobile'\n[[scene]]\nkind = 'title'\nimage = 'art/logo.svg'\nfont = 'Noto Sans'\n\
        [[scene]]\nkind = 'gallery'\nphotos = '~/Pictures'";
    let (folder, show) = read(toml, |path| ShowSource::show(Some(path), &flags("seed=5")).read());
    let show = show.unwrap();
    let (title, gallery): (TitleSettings, GallerySettings) = (settings_of(&show, 0), settings_of(&show, 1));
    assert_eq!(title.image, Some(folder.path().join("art/logo.svg")));
    assert_eq!(title.font, Some(NameOrFile::Name("Noto Sans".into())));
    assert_eq!(gallery.photos, std::env::home_dir().map(|home| home.join("Pictures")));
    assert_eq!((title.seed, gallery.seed, show.size()), (5, 5, UVec2::new(1280, 720)));
}

#[test]
fn a_mistake_is_named_with_its_line_and_its_fix() {
    let scene = "[[scene]]\nkind = 'title'\n";
    for (toml, words) in [
        (format!("{scene}sample_step = 3"), &["x.toml:3: sample_step", "did you mean sample-step?"][..]),
        (format!("{scene}color = #22D3EE"), &["x.toml:3", "color = #22D3EE", "quotation marks"]),
        (format!("{scene}text = “A”"), &["x.toml:3", "straight quotation marks"]),
        (format!("{scene}hold = 1,5"), &["x.toml:3", "as 1.5"]),
        (format!("{scene}text = 'A';"), &["x.toml:3", "no semicolon"]),
        (format!("Spring show\n{scene}"), &["x.toml:1", "heading or a note with #"]),
        (scene.repeat(5001), &["5001 scenes: the limit is 5000"]),
        (format!("{scene}hold = '1,5'"), &["x.toml:3: hold", "such as 1.5"]),
        (format!("{scene}hold = [1, 2]"), &["x.toml:3: hold", "one value"]),
        (format!("{scene}particles = 50.000"), &["x.toml:3: particles", "whole number"]),
        (format!("{scene}image = \"C:\\art\\logo.svg\""), &["x.toml:3", "single quotes"]),
        (format!("{scene}image = \"art\\new.svg\""), &["x.toml:3: image", "single quotes"]),
        (format!("{scene}size = '64x36'"), &["x.toml:3: size", "above the first [[scene]]"]),
        (format!("{scene}text =\u{a0}'A'"), &["x.toml:3", "text =\\u{a0}'A'"]),
        (format!("{scene}text = ' '"), &["x.toml:1", "nothing to draw"]),
        ("profile = 'mobile.'\n[[scene]]".into(), &["x.toml:1: profile", "did you mean mobile?"]),
        ("[[scene]]\nkind = 'galery'".into(), &["x.toml:2: kind", "did you mean gallery?"]),
        ("\n[[scene]]\ntext = 'A'".into(), &["x.toml:2", "needs kind"]),
        ("[scene]\nkind = 'title'".into(), &["x.toml:1", "[[scene]]"]),
        ("text = 'A'".into(), &["no scenes"]),
        ("#".repeat(2 << 20), &["x.toml", "larger than the limit of 1 MiB"]),
    ] {
        let error = read(toml, |path| ShowSource::show(Some(path), &[]).read()).1.err().unwrap();
        let message = format!("{error:#}");
        assert!(!error.is::<UsageError>() && words.iter().all(|word| message.contains(word)), "{words:?}: {message}");
    }
    let error = read(b"text = 'caf\xe9'", |path| ShowSource::lone(&crate::scene::title::KIND, Some(path), &[]).read())
        .1
        .err()
        .unwrap();
    assert!(format!("{error:#}").contains("save it as UTF-8"), "{error}");
}

#[test]
fn an_empty_profile_is_refused_in_place_of_drawing_as_desktop() {
    let error = read("# Tuned for\n", |path| ShowSource::show(None, &[Assignment::of_path("profile", path)]).read());
    assert!(error.1.err().unwrap().to_string().contains("x.toml has no settings"));
}
