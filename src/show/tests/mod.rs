mod edits;
mod files;
mod properties;
mod released;

use glam::{UVec2, Vec3};
use strum::VariantNames;

use super::*;
use crate::core::math::Curve;
use crate::scene::Profile;
use crate::scene::gallery::GallerySettings;
use crate::scene::title::TitleSettings;
use crate::scene::title::settings::{Field, Preset, Sampling, SweepFrom};
use crate::settings::{Assignment, NameOrFile, Settings};

/// Flags, written as `name=value` between spaces.
pub fn flags(written: &str) -> Vec<Assignment> {
    let flag = |pair: &str| pair.split_once('=').map(|(name, value)| Assignment::flag(name, value)).unwrap();
    written.split_whitespace().map(flag).collect()
}

pub fn presets() -> impl Iterator<Item = &'static str> {
    Preset::VARIANTS.iter().copied()
}

fn title(written: &str) -> TitleSettings {
    crate::scene::title::TitleSpec::new(&flags(written), None).unwrap().settings
}

fn settings_of<T: Settings + Clone>(show: &Show, scene: usize) -> T {
    show.scenes[scene].spec.settings().downcast::<T>().unwrap().clone()
}

#[test]
fn every_default_parses_and_is_in_its_own_range() {
    fn check<T: Settings + PartialEq + std::fmt::Debug>() {
        let given = T::TABLE.iter().filter(|setting| !setting.repeats);
        let given: Vec<_> = given.map(|setting| Assignment::flag(&setting.name(), setting.default)).collect();
        assert_eq!(T::with(&given).unwrap(), T::default());
    }
    check::<TitleSettings>();
    check::<GallerySettings>();
    check::<StageSettings>();
    check::<PlaySettings>();
    check::<Profile>();
}

#[test]
fn dots_has_exactly_the_plain_defaults() {
    let dots = title("preset=dots");
    assert_eq!([dots.sample_step, dots.speed, dots.noise, dots.grain_min, dots.grain_max], [3.0, 120.0, 0.3, 2.0, 6.0]);
    assert_eq!(
        [dots.position_curve, dots.alpha_curve, dots.size_curve, dots.sweep_curve],
        [Curve::QuadOut, Curve::CubicIn, Curve::Linear, Curve::QuadInOut]
    );
    assert_eq!((dots.sampling, dots.field, dots.sweep_from), (Sampling::Grid, Field::Mixed, SweepFrom::Tail));
    assert_eq!((dots.crisp, dots.afterimage, dots.glow), (false, 0.0, 0.0));
}

#[test]
fn every_preset_parses_and_keeps_the_default_timeline() {
    for preset in presets() {
        let TitleSettings { hold, sweep, lifetime, blank, .. } = title(&format!("preset={preset}"));
        assert_eq!([hold, sweep, lifetime, blank], [0.8, 1.2, 1.5, 0.5], "{preset}");
    }
    assert_eq!(title(""), title("preset=drift"));
}

#[test]
fn the_built_in_profiles_have_their_tiers() {
    for (name, tier) in [("desktop", (50_000, 6.0, 1080, 60)), ("mobile", (15_000, 4.0, 720, 30))] {
        let profile = Profile::load(&NameOrFile::Name(name.into())).unwrap();
        assert_eq!((profile.particles, profile.largest_grain, profile.size.y, profile.fps.frames_in(1.0)), tier);
    }
    let particles = |name: &str| Profile::load(&NameOrFile::Name(name.into())).unwrap().particles;
    assert!(["mobile-low", "mobile", "desktop", "ultra"].map(particles).is_sorted_by(|a, b| a < b));
}

#[test]
fn one_end_of_the_particle_sizes_may_pass_the_presets_other_end() {
    let sizes = |settings: TitleSettings| [settings.grain_min, settings.grain_max];
    assert_eq!(sizes(title("preset=dots grain-min=9")), [9.0, 9.0]);
    assert_eq!(sizes(title("preset=dots grain-max=1")), [1.0, 1.0]);
}

#[test]
fn values_are_read_as_people_write_them() {
    assert_eq!(title("color=rgb(255,0,0),#00F,LIME").colours(), [Vec3::X, Vec3::Z, Vec3::Y]);
    assert_eq!(title("background=Transparent").background_colour(), None);
    assert_eq!(title("sweep-from=Center particles=1_000"), title("sweep-from=centre particles=1000"));
    assert_eq!(StageSettings::with(&flags("size=64×36")).unwrap().size, Some(UVec2::new(64, 36)));
    assert_eq!(title("text=none").text, "none");
    assert_eq!(
        title("particles=AUTO font=Auto"),
        TitleSettings { font: Some(NameOrFile::Name("Auto".into())), ..title("") }
    );
}

#[test]
fn a_logo_keeps_its_colours_under_any_preset_unless_others_are_asked_for() {
    assert_eq!(title("image=logo.svg preset=burst").life_color, None);
    assert_eq!(title("image=logo.svg preset=burst recolor=true").life_color, title("preset=burst").life_color);
    assert_eq!(title("image=logo.svg preset=burst life-color=red").life_color.unwrap().0, [Vec3::X]);
}
