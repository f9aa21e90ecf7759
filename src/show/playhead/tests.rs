use super::*;
use crate::show::ShowSource;

const TITLE: &str = "[[scene]]\nkind = 'title'\ntext = 'A'\nduration = 4\n";
const GALLERY: &str = "[[scene]]\nkind = 'gallery'\nduration = 10\n";
const ENDLESS: &str = "[[scene]]\nkind = 'gallery'\n";
/// Exact in binary, so that sums of it are.
const STEP: f64 = 1.0 / 64.0;

struct Played(Timeline, Playhead);

impl Played {
    fn new(parts: &[&str]) -> Self {
        let timeline = ShowSource::show(None, &[]).parse(&parts.concat()).unwrap().timeline();
        let playhead = Playhead::at(&timeline, 0.0);
        Self(timeline, playhead)
    }

    /// The scene, its seconds and how far it is covered, to a twentieth; none once the show has ended.
    fn after(&mut self, seconds: f64, is_in_use: bool) -> Option<(usize, f64, f64)> {
        let goes_on = (0..(seconds / STEP) as u64).all(|_| self.1.run(STEP, &self.0, is_in_use, true));
        let (now, rounded) = (self.1.now, |value: f64| (value * 20.0).round() / 20.0);
        goes_on.then_some((now.scene, rounded(now.seconds), (now.covered * 10.0).round() / 10.0))
    }
}

#[test]
fn scenes_follow_each_other_through_black_and_loop() {
    let mut show = Played::new(&["transition-duration = 2\n", TITLE, GALLERY]);
    assert_eq!(show.after(3.5, false), Some((0, 3.5, 0.5)));
    assert_eq!(show.after(0.5, false), Some((1, 0.0, 1.0)));
    assert_eq!(show.after(5.0, false), Some((1, 5.0, 0.0)));
    assert_eq!(show.after(5.5, false), Some((0, 0.5, 0.5)));
}

#[test]
fn a_cut_and_a_change_between_like_titles_cover_nothing() {
    for parts in [["transition = 'cut'\n", TITLE, GALLERY], ["", TITLE, TITLE]] {
        let mut show = Played::new(&parts);
        assert_eq!(show.after(3.75, false), Some((0, 3.75, 0.0)));
        assert_eq!(show.after(0.25, false), Some((1, 0.0, 0.0)));
    }
}

#[test]
fn a_show_that_does_not_loop_ends() {
    let mut show = Played::new(&["loop = false\n", TITLE, GALLERY]);
    assert_eq!(show.after(13.75, false), Some((1, 9.75, 0.0)));
    assert_eq!(show.after(0.25, false), None);
}

#[test]
fn a_touch_reverses_a_transition_and_holds_the_scene_until_it_is_let_go() {
    let mut show = Played::new(&[GALLERY, TITLE]);
    assert_eq!(show.after(9.75, false), Some((0, 9.75, 0.5)));
    assert_eq!(show.after(100.0, true), Some((0, 109.75, 0.0)));
    assert_eq!(show.after(0.25, false), Some((0, 110.0, 0.5)));
    assert_eq!(show.after(0.25, false), Some((1, 0.0, 1.0)));
}

#[test]
fn a_title_that_is_held_gives_way_to_the_next_scene_and_alone_plays_again() {
    assert_eq!(Played::new(&[TITLE, GALLERY]).after(4.0, true), Some((1, 0.0, 1.0)));
    let mut alone = Played::new(&["loop = false\n", TITLE]);
    assert_eq!(alone.after(9.0, true), Some((0, 1.0, 0.0)));
    assert_eq!((alone.after(2.0, false), alone.after(1.0, false)), (Some((0, 3.0, 0.0)), None));
}

#[test]
fn a_command_beats_a_visitor_and_a_scene_without_an_end() {
    let mut show = Played::new(&[TITLE, ENDLESS]);
    assert_eq!(show.after(500.0, false), Some((1, 496.0, 0.0)));
    show.1.requested = Some(0);
    assert_eq!(show.after(0.5, true), Some((0, 0.0, 1.0)));
}

#[test]
fn a_flood_of_commands_changes_the_picture_at_most_three_times_a_second() {
    let mut show = Played::new(&["transition = 'cut'\n", TITLE, GALLERY]);
    let changes = (0..640).filter(|_| {
        let before = show.1.now.scene;
        show.1.requested = Some(1 - before);
        show.after(STEP, false).unwrap().0 != before
    });
    assert!((25..=30).contains(&changes.count()));
}

#[test]
fn ninety_days_in_a_title_starts_from_zero_and_a_gallery_still_counts_frames() {
    let days = 90.0 * 86_400.0;
    let Played(looping, _) = Played::new(&[TITLE, TITLE]);
    assert_eq!(
        (Playhead::at(&looping, days + 5.0).now.scene, Playhead::at(&looping, days + 5.0).now.seconds),
        (1, 1.0)
    );
    let Played(endless, _) = Played::new(&[ENDLESS]);
    let mut playhead = Playhead::at(&endless, days);
    playhead.run(1.0 / 60.0, &endless, false, true);
    assert!((playhead.now.seconds - days - 1.0 / 60.0).abs() < 1e-8);
}

#[test]
fn an_edit_keeps_the_place_where_it_can() {
    let mut show = Played::new(&[TITLE, GALLERY]);
    show.after(10.0, false);
    let fitted = |parts: &[&str]| {
        let now = show.1.fitted_to(&Played::new(parts).0, |scene| (scene < parts.len()).then_some(scene)).now;
        (now.scene, now.seconds)
    };
    assert_eq!([fitted(&[TITLE, ENDLESS]), fitted(&[TITLE, TITLE]), fitted(&[TITLE])], [(1, 6.0), (1, 0.0), (0, 0.0)]);
}

#[test]
fn a_scene_stays_at_its_end_until_the_next_is_built() {
    let Played(timeline, mut playhead) = Played::new(&[TITLE, GALLERY]);
    let scenes = [(5.0, false), (5.0, false), (STEP, true)].map(|(seconds, is_built)| {
        playhead.run(seconds, &timeline, false, is_built);
        playhead.now.scene
    });
    assert_eq!(scenes, [0, 0, 1]);
}
