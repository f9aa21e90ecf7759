//! A gallery's logic, with no GPU: events and time go in, and a [`GalleryView`](super::GalleryView) comes out.
//!
//! Decisions are taken on a fixed tick, and everything moves in closed form between ticks, so the motion is smooth at
//! any frame rate and the same at all of them.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2, Vec3Swizzles};

use super::arrangement::Arrange;
use super::arranger::Arranger;
use super::attract::{Attract, Turns, landing_place};
use super::camera::{Camera, HOME, HOME_ZOOM, OPENING_SECONDS};
use super::camera_trail::CameraTrail;
use super::detail::Detail;
use super::ease::{Eased, Pace};
use super::finder::Finder;
use super::flight::Pose;
use super::gestures::Gestures;
use super::idle_decay::IdleDecay;
use super::interface::Interface;
use super::keys::Keys;
use super::labels::Labels;
use super::pool::{Attention, Pool};
use super::setup::{Behaviour, Setup};
use super::touches::Touches;
use crate::core::input::{Presence, Recording};
use crate::scene::Notice;

pub const TICK_SECONDS: f64 = 1.0 / 120.0;
/// Times closer than this are one instant, however the frames that led to them were rounded.
pub const INSTANT_SECONDS: f64 = 1e-7;
/// All but the attract tour comes to rest within this long, so the rest of a longer step only moves the clocks.
pub const LONGEST_MOTION_SECONDS: f64 = 15.0;
/// A visitor who holds nothing and has nothing open may be between two gestures for this long.
const PAUSE_SECONDS: f64 = 8.0;
const DARKNESS_PACE: Pace = Pace::fade(0.06);
/// Of more photos than this that are added at once, the tour goes only to the last.
const MOST_NEWCOMERS: usize = 12;
const MOST_NOTICES: usize = 64;

/// What a gallery carries from one appearance in a show to the next.
#[derive(Clone, Default)]
pub struct History {
    pub(super) turns: Turns,
    pub(super) idle_decay: IdleDecay,
    /// How many attract tours have begun, so that each takes another way.
    pub(super) tours: u64,
}

/// The whole state of a gallery.
pub struct GalleryState {
    pub(super) behaviour: Behaviour,
    pub(super) reduces_motion: bool,
    pub(super) tour_seed: u64,
    pub(super) history: History,
    pub(super) time: f64,
    pub(super) seconds_to_tick: f64,

    pub(super) arranger: Arranger,
    pub(super) pool: Pool,
    pub(super) labels: Labels,
    pub(super) attention: Attention,
    /// The slot of the node chosen by keys or by the attract tour, which counts as hovered.
    pub(super) chosen: Option<usize>,
    pub(super) detail: Option<Detail>,
    /// The photo that is sliding out.
    pub(super) leaving: Option<Detail>,

    pub(super) camera: Camera,
    pub(super) camera_trail: CameraTrail,
    /// Where the camera goes once the landscape has faded out.
    pub(super) jump: Option<Pose>,
    pub(super) darkness: Eased,

    pub(super) presence: Presence,
    pub(super) gestures: Gestures,
    pub(super) touches: Touches,
    pub(super) keys: Keys,
    /// When a tap last opened or closed a photo.
    pub(super) tap_time: f64,
    pub(super) attract: Option<Attract>,
    pub(super) seconds_to_attract: f64,

    pub(super) interface: Interface,
    pub(super) finder: Finder,
    /// The setting, in place of the built-in words.
    pub(super) invitation: Option<Arc<str>>,
    pub(super) notices: Vec<Notice>,
}

impl GalleryState {
    /// A gallery at time 0.
    pub fn new(setup: Setup, arranger: Arranger, history: History) -> Self {
        let Setup { reduces_motion, tour_seed, behaviour, .. } = setup;
        let (frame, arrangement) = (setup.frame.max(UVec2::ONE), &arranger.arrangement);
        let mut pool = Pool::new(setup.nodes, frame);
        let open = setup.open.filter(|&photo| arrangement.catalogue.album.name(photo).is_some());
        let at = setup.at.filter(|at| !at.is_nan());
        let site = open.and_then(|photo| arrangement.site_of(photo, at.unwrap_or(HOME), &mut pool.sites));
        let is_placed = setup.zoom.is_some() || at.is_some() || open.is_some();
        let start = tour_seed.wrapping_add(history.tours);
        let home = if behaviour.attracts && !is_placed && start > 0 { landing_place(start) } else { HOME };
        let camera = if is_placed || reduces_motion {
            let zoom = setup.zoom.filter(|zoom| !zoom.is_nan()).map_or(HOME_ZOOM, f64::from);
            let ground: DVec2 = at.or(site.map(|site| site.world.xz())).unwrap_or(home);
            Camera::resting(ground, zoom.clamp(0.0, 1.0), frame)
        } else {
            Camera::diving_to(home, frame)
        };
        let mut gallery = Self {
            behaviour,
            reduces_motion,
            tour_seed,
            history,
            time: 0.0,
            seconds_to_tick: TICK_SECONDS,
            arranger,
            pool,
            labels: Labels::default(),
            attention: Attention::default(),
            chosen: None,
            detail: None,
            leaving: None,
            camera,
            camera_trail: CameraTrail::default(),
            jump: None,
            darkness: Eased::default(),
            presence: Presence::default(),
            gestures: Gestures::new(),
            touches: Touches::default(),
            keys: Keys::default(),
            tap_time: f64::NEG_INFINITY,
            attract: None,
            // One that was not told where to start has no visitor to wait for.
            seconds_to_attract: if is_placed { behaviour.quiet_seconds } else { OPENING_SECONDS },
            interface: Interface::default(),
            finder: Finder::default(),
            invitation: None,
            notices: Vec::new(),
        };
        gallery.refresh_words();
        if let Some(photo) = open {
            gallery.open(photo, site);
            gallery.detail.iter_mut().for_each(Detail::arrive);
        }
        gallery.settle();
        gallery
    }

    /// Changes the frame's size in pixels. The empty frame of a minimised window is ignored.
    pub fn resize(&mut self, frame: UVec2) {
        if frame.min_element() > 0 && frame != self.frame() {
            self.camera.resize(frame);
            self.camera_trail.clear();
            self.pool.make_room(frame);
        }
    }

    pub fn behave(&mut self, behaviour: Behaviour) {
        self.seconds_to_attract = self.seconds_to_attract.min(behaviour.quiet_seconds.max(OPENING_SECONDS - self.time));
        self.behaviour = behaviour;
        if self.attract.take_if(|_| !behaviour.attracts).is_some() {
            self.camera.coast();
            self.close();
        }
    }

    pub fn arrange(&mut self, arrange: Arrange, filter: &str) {
        self.arranger.request.arrange = arrange;
        filter.clone_into(&mut self.arranger.request.filter);
    }

    /// `language` is the one that shows until a visitor chooses another.
    pub fn set_words(&mut self, language: &str, invitation: Option<&str>) {
        self.finder.set_first_language(language);
        self.invitation = invitation.map(Into::into);
        self.refresh_words();
    }

    pub fn open_detail(&self) -> Option<&Detail> {
        self.detail.as_ref().filter(|detail| detail.is_open())
    }

    /// Whether Escape would close a photo or the finder, or forget a choice.
    pub fn takes_escape(&self) -> bool {
        self.open_detail().is_some() || self.finder.is_open || self.finder.has_choice()
    }

    /// Whether letters are typed into the finder, in place of steering.
    pub fn takes_text(&self) -> bool {
        self.finder.is_open
    }

    /// Whether a visitor would be interrupted if the gallery went away now.
    pub fn is_in_use(&self) -> bool {
        let is_engaged = self.takes_escape() || self.gestures.is_holding() || self.keys.is_holding();
        self.presence.is_within(self.behaviour.quiet_seconds.min(if is_engaged { f64::MAX } else { PAUSE_SECONDS }))
    }

    pub fn history(&self) -> History {
        self.history.clone()
    }

    /// Lets time pass.
    pub fn advance(&mut self, dt_seconds: f64) {
        if !(dt_seconds > 0.0 && dt_seconds.is_finite()) {
            return;
        }
        let (end, mut left) = (self.time + dt_seconds, dt_seconds.min(LONGEST_MOTION_SECONDS));
        while left > 0.0 {
            let seconds = left.min(self.seconds_to_tick);
            self.flow(seconds);
            left -= seconds;
            self.seconds_to_tick -= seconds;
            if self.seconds_to_tick < INSTANT_SECONDS {
                self.seconds_to_tick += TICK_SECONDS;
                self.tick();
            }
        }
        if dt_seconds > LONGEST_MOTION_SECONDS {
            self.wait(dt_seconds - LONGEST_MOTION_SECONDS);
            self.sway(dt_seconds - LONGEST_MOTION_SECONDS);
            self.camera_trail.clear();
        }
        self.time = end;
    }

    /// Lets time pass, and acts on each recorded event at its own time, between frames if need be.
    pub fn replay(&mut self, recording: &mut Recording, dt_seconds: f64) {
        let end = self.time + dt_seconds;
        while let Some(timed) = recording.next_until(end + INSTANT_SECONDS) {
            self.advance(timed.time - self.time);
            self.handle(timed.event);
        }
        self.advance(end - self.time);
    }

    pub(super) fn tell(&mut self, notice: Notice) {
        self.notices.drain(..self.notices.len().saturating_sub(MOST_NOTICES - 1));
        self.notices.push(notice);
    }

    pub(super) fn frame(&self) -> UVec2 {
        self.camera.frame()
    }

    pub(super) fn integrity(&self) -> f32 {
        let Behaviour { integrity, neglect, .. } = self.behaviour;
        integrity.clamp(0.0, 1.0) * neglect.map_or(1.0, |neglect| self.history.idle_decay.share(neglect))
    }

    pub(super) fn has_visitor(&self) -> bool {
        self.presence.is_within(self.behaviour.quiet_seconds)
    }

    /// Where a point of the world is in the frame, as shares of it. One that is out of view is taken for its middle.
    pub(super) fn place_of(&self, world: glam::DVec3) -> Vec2 {
        let camera_view = self.camera.camera_view();
        let pixel = Some(camera_view.project(world).0).filter(|&it| camera_view.shows(it, -0.1) && self.jump.is_none());
        pixel.map_or(Vec2::splat(0.5), |pixel| pixel / camera_view.frame.as_vec2())
    }

    /// Brings all text up to date with the arrangement, the language and the choice.
    pub(super) fn refresh_words(&mut self) {
        let arrangement = &self.arranger.arrangement;
        self.finder.refresh(arrangement);
        self.labels = Labels::new(arrangement, self.finder.language());
        self.arranger.request.choice.clone_from(&self.finder.choice);
        self.interface.titled = None;
        self.interface.title = Eased::default();
        self.refresh_invitation();
        self.refresh_count();
    }

    fn flow(&mut self, seconds: f64) {
        self.time += seconds;
        self.sway(seconds);
        self.camera.flow(seconds);
        self.pool.flow(seconds);
        self.darkness.flow(seconds, DARKNESS_PACE);
        self.interface.flow(seconds);
        self.detail.iter_mut().chain(&mut self.leaving).for_each(|detail| detail.flow(seconds));
    }

    fn sway(&mut self, seconds: f64) {
        let is_held = self.gestures.is_holding() || self.keys.is_holding();
        let is_pointed_at = self.attention.hovered.is_some() && self.attract.is_none();
        if self.behaviour.sways && !self.reduces_motion && !is_held && !is_pointed_at {
            self.camera.idle(seconds);
        } else {
            self.camera.wake();
        }
    }

    /// Runs the clocks that move nothing.
    fn wait(&mut self, seconds: f64) {
        self.presence.pass(seconds);
        self.seconds_to_attract -= seconds;
        if let Some(neglect) = self.behaviour.neglect {
            self.history.idle_decay.pass(seconds, self.is_in_use(), neglect);
        }
    }

    fn tick(&mut self) {
        self.wait(TICK_SECONDS);
        if !self.has_visitor() && self.finder.reset() {
            self.refresh_words();
        }
        self.follow_arranger();
        self.guide();
        self.camera.tick(self.keys.tick(TICK_SECONDS), TICK_SECONDS);
        self.detail.take_if(|detail| detail.is_gone());
        self.leaving.take_if(|detail| detail.is_gone());
        if let Some(pose) = self.jump.take_if(|_| self.darkness.value == 1.0) {
            self.camera.jump(pose);
            self.camera_trail.clear();
            self.settle();
        }
        self.darkness.goal = self.jump.is_some().into();
        let camera_view = self.camera.camera_view();
        self.camera_trail.push(self.time, camera_view);
        self.pool.tick(&camera_view, &self.arranger.arrangement, TICK_SECONDS);
        self.attend();
    }

    fn settle(&mut self) {
        (self.chosen, self.attention.hovered, self.interface.titled) = (None, None, None);
        self.attend();
        self.pool.settle(&self.camera.camera_view(), &self.arranger.arrangement, self.attention);
    }

    fn follow_arranger(&mut self) {
        let Some(earlier) = self.arranger.poll() else { return };
        let (arrangement, History { turns, idle_decay, .. }) = (&self.arranger.arrangement, &mut self.history);
        let album = &arrangement.catalogue.album;
        let added = Vec::from_iter(album.numbers_since(&earlier.catalogue.album));
        idle_decay.receive(added.len());
        turns.newcomers.extend(added);
        turns.newcomers.drain(..turns.newcomers.len().saturating_sub(MOST_NEWCOMERS));
        self.pool.rearrange(arrangement);
        if self.open_detail().is_some_and(|detail| album.name(detail.photo).is_none()) {
            self.close();
        }
        self.refresh_words();
    }
}
