//! Settings that change while a scene plays.

use std::time::{Duration, Instant};

use super::*;
use crate::scene::RenderMode;
use crate::scene::gallery::GallerySettings;
use crate::scene::title::TitleSettings;
use crate::settings::{Settings, Update};
use crate::show::Group;
use crate::show::ShowSource;

/// Another value for each live setting of a title.
const LIVE_IN_A_TITLE: &str = "palette=cyan color=red,blue life-color=white,blue scorch=0.5 background=#345 \
    background-motion=breathe grain-min=3 grain-max=9 grain-scaling=false opacity=0.4 twinkle=1 shade=0.9 defocus=40 \
    speed=300 swirl=400 swirl-size=900 gravity=300 position-curve=elastic size-curve=cubic-in alpha-curve=linear \
    dissolve=false hold=0.5 sweep=1.6 lifetime=0.9 blank=2 duration=5 afterimage=0.9 glow=3 shutter=720 stir=10";
const LIVE_IN_A_GALLERY: &str = "arrange=tag filter=space language=fr reveal=always palette=cyan color=red,blue node-color=white background=#123 fog=2 glow=3 \
    defocus=5 sway=false font=Inter text-size=40 controls=true reach=0.5,0.9 invitation=Hello integrity=0.4 neglect=1 neglect-floor=0.1 attract=true quiet=1 duration=3";

impl Harness {
    fn set(&mut self, written: &str) {
        let director = &mut self.playback.director;
        flags(written).into_iter().for_each(|flag| director.set(Group::Scene(director.current().id), flag).unwrap());
    }

    /// Draws frames until every rebuild has been taken over.
    fn settle(&mut self, time: f64) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !self.playback.is_up_to_date() {
            assert!(Instant::now() < deadline, "the rebuild never came");
            self.draw(time);
        }
    }
}

#[test]
fn the_lists_above_hold_every_live_setting() {
    fn live<T: Settings>() -> Vec<String> {
        T::TABLE.iter().filter(|setting| setting.update == Update::Live).map(|setting| setting.name()).collect()
    }
    let names = |written| Vec::from_iter(flags(written).into_iter().map(|flag| flag.name));
    assert_eq!(names(LIVE_IN_A_TITLE), live::<TitleSettings>());
    assert_eq!(names(LIVE_IN_A_GALLERY), live::<GallerySettings>());
}

#[test]
fn a_live_setting_gives_the_picture_of_a_title_that_started_with_it() {
    // A particle's glint is seeded from its travel, which a fresh title packs anew. So glints are compared apart.
    let (glints, others): (Vec<_>, Vec<_>) =
        LIVE_IN_A_TITLE.split_whitespace().partition(|it| it.starts_with("twinkle") || it.starts_with("shade"));
    for look in ["preset=drift", "preset=embers then=ASH"] {
        let mut visible = 0;
        for settings in [&glints, &others] {
            let mut all = format!("{look} size=240x136 particles=3000 path=compute twinkle=0 shade=0");
            let [mut changed, mut fresh] = [(); 2].map(|()| Harness::of_title(&all));
            let (mut before, version) = (changed.still(1.7), changed.playback.director.current().version);
            for &setting in settings.iter().filter(|&&it| it != "dissolve=false").chain(&["dissolve=false"]) {
                all = format!("{all} {setting}");
                changed.set(setting);
                fresh.playback.start(title(&all)).unwrap();
                let after = changed.still(1.7);
                let difference = after.difference(&fresh.still(1.7));
                assert!(difference <= 3.0, "{all}: {difference}");
                visible += usize::from(after.difference(&std::mem::replace(&mut before, after.clone())) > 3.0);
            }
            assert_eq!(changed.playback.director.current().version, version);
        }
        assert!(visible >= 20, "{look}: only {visible} settings changed the picture");
    }
}

#[test]
fn a_live_setting_keeps_the_trails_and_makes_nothing_on_the_device() {
    let look = "preset=dots background=transparent afterimage=0.95 glow=1 path=compute";
    let mut harness = Harness::open(title(look), RenderMode::Live, false);
    harness.still(1.7);
    (0..2).for_each(|_| harness.draw(1.7));
    let (before, objects) = (harness.next(1.7), harness.playback.gpu().objects_created());
    // With the particles all but hidden, what is left is trails.
    harness.set("opacity=0.001 glow=2 speed=200 color=red");
    harness.draw(1.7 + 1.0 / 60.0);
    assert!(harness.playback.is_up_to_date() && harness.playback.gpu().objects_created() == objects);
    let after = harness.next(1.7 + 2.0 / 60.0);
    assert!(after.ink() > 0.5 * before.ink() && harness.still(1.7).ink() < 0.1 * before.ink());
}

#[test]
fn a_gallery_takes_its_live_settings_where_it_stands() {
    let mut harness = Harness::open(gallery("path=compute"), RenderMode::Export, false);
    let (bright, version) = (harness.next(0.0), harness.playback.director.current().version);
    let look = "integrity=0.4 palette=paper color=navy node-color=green fog=2 glow=3 defocus=5 filter=space reveal=always controls=true";
    harness.set(look);
    let dimmed = harness.still(4.0);
    let expected = Harness::open(gallery(&format!("path=compute {look}")), RenderMode::Export, false).still(4.0);
    assert!(
        dimmed.difference(&expected) <= 2.0 && dimmed.difference(&bright) > 50.0,
        "{}",
        dimmed.difference(&expected)
    );
    harness.set(LIVE_IN_A_GALLERY);
    assert_eq!(harness.playback.director.current().version, version);
}

#[test]
fn a_window_plays_on_during_a_rebuild_and_ends_with_the_newest_value() {
    let mut harness = Harness::open(title("preset=dots path=compute"), RenderMode::Live, false);
    let before = harness.next(0.0);
    harness.set("font-size=100");
    assert_eq!(harness.next(0.0).difference(&before), 0.0);
    for size in 101..=150 {
        harness.set(&format!("font-size={size}"));
        harness.draw(0.0);
    }
    harness.settle(0.0);
    assert_eq!(
        harness.next(0.0).difference(&Harness::of_title("preset=dots path=compute font-size=150").next(0.0)),
        0.0
    );
}

#[test]
fn a_change_that_cannot_be_built_is_taken_back_and_earlier_ones_stay() {
    let mut harness = Harness::open(title("preset=dots path=compute"), RenderMode::Live, false);
    harness.draw(0.0);
    harness.set("text=ASH");
    harness.settle(0.0);
    let before = harness.next(0.0);
    harness.set("font=NoSuchFamily");
    harness.settle(0.0);
    assert!(harness.playback.director.rejection.as_ref().is_some_and(|why| why.contains("NoSuchFamily")));
    assert_eq!(harness.next(0.0).difference(&before), 0.0);
}

#[test]
fn only_the_scene_that_plays_is_built() {
    let scenes = "[[scene]]\nkind = 'title'\ntext = 'A'\n".to_owned()
        + &"[[scene]]\nkind = 'title'\nimage = 'missing.svg'\n".repeat(4999);
    let show = ShowSource::show(None, &flags("size=160x90")).parse(&scenes).unwrap();
    let mut harness = Harness::open(show, RenderMode::Export, false);
    assert!(harness.next(0.0).pixels.contains(&Vec4::splat(255.0)));
    assert!(harness.playback.draw_at(5.0, Target::Trails).unwrap_err().to_string().contains("missing.svg"));
}
