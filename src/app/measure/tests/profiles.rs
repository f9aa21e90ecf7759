//! The built-in profiles, and the files that users keep.

use super::{file, fixture, message};
use crate::scene::Profile;
use crate::settings::NameOrFile;

fn built_in(name: &str) -> Profile {
    Profile::load(&NameOrFile::Name(name.into())).unwrap()
}

#[test]
fn the_two_tiers_are_exact() {
    let tier = |it: Profile| (it.particles, it.largest_grain, it.size.to_array(), it.fps.per_second());
    assert_eq!(tier(built_in("desktop")), (50_000, 6.0, [1920, 1080], 60.0));
    assert_eq!(tier(built_in("mobile")), (15_000, 4.0, [1280, 720], 30.0));
}

#[test]
fn what_a_file_leaves_out_is_drawn_as_on_the_desktop() {
    let drawing =
        |profile: Profile| Vec::from_iter(profile.entries().into_iter().filter(|it| !it.0.starts_with("budget")));
    assert_eq!(drawing(Profile::default()), drawing(built_in("desktop")));
}

#[test]
fn every_setting_is_written_and_read_back() {
    let folder = tempfile::tempdir().unwrap();
    for profile in ["ultra", "desktop", "mobile", "mobile-low"].map(built_in).into_iter().chain([Profile::default()]) {
        let toml = String::from_iter(profile.entries().iter().map(|(name, value)| format!("{name} = {value}\n")));
        assert_eq!(Profile::load(&NameOrFile::File(file(&folder, "written.toml", toml))).unwrap(), profile);
    }
}

#[test]
fn a_profile_from_the_first_release_opens() {
    let profile = Profile::load(&NameOrFile::File(fixture("tuned-for-device.toml"))).unwrap();
    assert_eq!((profile.terrain_grains, profile.glow, profile.budget_ms), (24, false, Some(20.0)));
}

#[test]
fn a_mistake_gets_its_file_its_line_and_a_cure() {
    let folder = tempfile::tempdir().unwrap();
    for (line, said) in [
        ("render-scael = 0.5", "render-scael: there is no such setting here; did you mean render-scale?"),
        ("budget_ms = 12", "budget_ms: there is no such setting here; did you mean budget-ms?"),
        ("render-scale = 50", "render-scale: 50 is out of range: use 0.1 to 1"),
        ("budget-ms = nan", "budget-ms: nan is out of range: use 0.01 to 60000"),
        ("particles = 5", "particles: 5 is out of range: use 100 to 100000000"),
        ("path = \"rastre\"", "path: 'rastre' is not one of raster, compute; did you mean raster?"),
    ] {
        let path = file(&folder, "kiosk.toml", format!("# mine\nglow = false\n{line}\n"));
        assert_eq!(message(Profile::load(&NameOrFile::File(path.clone()))), format!("{}:3: {said}", path.display()));
    }
}
