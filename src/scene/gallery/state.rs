//! A gallery's logic, with no GPU: events and time go in, and a [`GalleryView`] comes out.
//!
//! Decisions are taken on a fixed tick, and everything moves in closed form between ticks, so the motion is smooth at
//! any frame rate and the same at all of them.

use glam::{DVec2, UVec2};

use super::attract::{Attract, Cue};
use super::camera::{Camera, HOME, HOME_ZOOM};
use super::ease::{Eased, Pace};
use super::gestures::Gestures;
use super::idle_decay::{IdleDecay, Neglect};
use super::keys::Keys;
use super::node::{Attention, Node};
use super::photo_queue::PhotoQueue;
use super::pick;
use super::pool::Pool;
use super::view::{GalleryView, NodeViews};
use crate::core::input::{Presence, Recording};

const TICK_SECONDS: f64 = 1.0 / 120.0;
/// Times closer than this are one instant, however the frames that led to them were rounded.
pub const INSTANT_SECONDS: f64 = 1e-7;
/// All but the attract tour comes to rest within this long, so the rest of a longer step only moves the clocks.
pub const LONGEST_MOTION_SECONDS: f64 = 15.0;
/// A visitor who holds nothing and has no photo open may be between two gestures for this long.
const PAUSE_SECONDS: f64 = 8.0;
/// A gallery that was not told where to start has no visitor to wait for, and begins its tour this soon.
const FIRST_QUIET_SECONDS: f64 = 8.0;
const DARKNESS_PACE: Pace = Pace::fade(0.17);

/// How a gallery begins. With none of `zoom`, `at` and `open` it flies in; with any, its first frame is settled.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// How many photos there are, unless a [`History`] says. The gallery knows them only by number, from 0.
    pub photos: usize,
    /// From 0 to 1. By default the zoom at which the flight ends.
    pub zoom: Option<f32>,
    /// The world (x, z) to look at, within `WORLD_RADIUS`. By default where the flight ends.
    pub at: Option<DVec2>,
    /// A photo to show in the detail view.
    pub open: Option<usize>,
    /// From 0 to 1.
    pub integrity: f32,
    /// None keeps the integrity as it is.
    pub neglect: Option<Neglect>,
    /// After this long with no sign of a visitor, whatever is held or open has been left behind.
    pub quiet_seconds: f64,
    /// Whether the attract tour then begins.
    pub attracts: bool,
    /// Leaves out every motion that the visitor does not make: flights, glides and trails.
    pub reduces_motion: bool,
    /// Decides which of the dense cells get nodes.
    pub seed: u64,
    /// The frame's size in pixels.
    pub frame: UVec2,
}

/// What a gallery carries from one appearance in a show to the next.
pub struct History {
    photo_queue: PhotoQueue,
    idle_decay: IdleDecay,
    tours: u64,
}

/// The whole state of a gallery.
pub struct GalleryState {
    pub(super) setup: Setup,
    pub(super) time: f64,
    pub(super) seconds_to_tick: f64,
    pub(super) presence: Presence,
    pub(super) idle_decay: IdleDecay,
    pub(super) attract: Option<Attract>,
    pub(super) seconds_to_attract: f64,
    /// How many attract tours have begun, so that each takes another way.
    pub(super) tours: u64,
    pub(super) darkness: Eased,
    pub(super) camera: Camera,
    pub(super) pool: Pool,
    pub(super) gestures: Gestures,
    pub(super) keys: Keys,
    pub(super) attention: Attention,
    /// The node chosen by keys or by the attract tour, which counts as hovered.
    pub(super) chosen: Option<usize>,
    /// When a tap last opened or closed a photo.
    pub(super) tap_time: f64,
}

impl GalleryState {
    /// A gallery at time 0.
    pub fn new(setup: Setup, history: Option<History>) -> Self {
        let fresh = || History { photo_queue: PhotoQueue::new(setup.photos), idle_decay: IdleDecay::WHOLE, tours: 0 };
        let History { photo_queue, idle_decay, tours } = history.unwrap_or_else(fresh);
        let frame = setup.frame.max(UVec2::ONE);
        let open = setup.open.filter(|&photo| photo_queue.has(photo));
        let is_placed = setup.zoom.is_some() || setup.at.is_some() || open.is_some();
        let camera = if !is_placed && !setup.reduces_motion {
            Camera::flying_home(frame)
        } else {
            let at = setup.at.filter(|at| !at.is_nan()).unwrap_or(HOME);
            let zoom = setup.zoom.filter(|zoom| !zoom.is_nan()).map_or(HOME_ZOOM, f64::from);
            Camera::resting(at, zoom.clamp(0.0, 1.0), frame)
        };
        let mut pool = Pool::new(photo_queue, setup.seed);
        let selected = pool.settle(&camera.camera_view(), open);
        Self {
            time: 0.0,
            seconds_to_tick: TICK_SECONDS,
            setup,
            idle_decay,
            attract: None,
            seconds_to_attract: setup.quiet_seconds.min(if is_placed { f64::MAX } else { FIRST_QUIET_SECONDS }),
            tours,
            darkness: Eased::default(),
            presence: Presence::default(),
            camera,
            pool,
            gestures: Gestures::new(),
            keys: Keys::default(),
            attention: Attention { hovered: None, selected },
            chosen: None,
            tap_time: f64::NEG_INFINITY,
        }
    }

    /// Changes the frame's size in pixels. The empty frame of a minimised window is ignored.
    pub fn resize(&mut self, frame: UVec2) {
        if frame.min_element() > 0 && frame != self.camera.camera_view().frame {
            self.camera.resize(frame);
        }
    }

    /// Takes the parts of a setup that say how it behaves, as opposed to how it begins.
    pub fn update(&mut self, Setup { integrity, neglect, quiet_seconds, attracts, .. }: Setup) {
        self.seconds_to_attract = self.seconds_to_attract.min(quiet_seconds);
        self.setup = Setup { integrity, neglect, quiet_seconds, attracts, ..self.setup };
        if self.attract.take_if(|_| !attracts).is_some() {
            self.camera.coast();
            self.show(None);
        }
    }

    /// Whether Escape would close a photo.
    pub fn is_detail_open(&self) -> bool {
        self.attention.selected.is_some()
    }

    /// Whether a visitor would be interrupted if the gallery went away now.
    pub fn is_in_use(&self) -> bool {
        let is_engaged = self.is_detail_open() || self.gestures.is_holding() || self.keys.is_holding();
        self.presence.is_within(self.setup.quiet_seconds.min(if is_engaged { f64::MAX } else { PAUSE_SECONDS }))
    }

    /// Takes these photos, by number, in place of those that it has. The attract tour opens none that is `broken`.
    pub fn replace_photos(&mut self, photos: impl Iterator<Item = usize>, broken: Vec<usize>) {
        self.idle_decay.receive(self.pool.replace_photos(photos, broken));
        if self.attention.selected.is_some_and(|slot| !self.pool.has_photo(slot)) {
            self.show(None);
        }
    }

    pub fn history(&self) -> History {
        History { photo_queue: self.pool.vacated_queue(), idle_decay: self.idle_decay, tours: self.tours }
    }

    /// Lets time pass.
    pub fn advance(&mut self, dt_seconds: f64) {
        if !(dt_seconds > 0.0 && dt_seconds.is_finite()) {
            return;
        }
        self.time += dt_seconds;
        let mut left = dt_seconds.min(LONGEST_MOTION_SECONDS);
        while left > 0.0 {
            let seconds = left.min(self.seconds_to_tick);
            self.camera.flow(seconds);
            self.pool.flow(seconds);
            self.darkness.flow(seconds, DARKNESS_PACE);
            left -= seconds;
            self.seconds_to_tick -= seconds;
            if self.seconds_to_tick < INSTANT_SECONDS {
                self.seconds_to_tick += TICK_SECONDS;
                self.tick();
            }
        }
        if dt_seconds > LONGEST_MOTION_SECONDS {
            self.wait(dt_seconds - LONGEST_MOTION_SECONDS);
        }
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

    /// What to draw now.
    pub fn view(&self) -> GalleryView {
        let camera_view = self.camera.camera_view();
        let terrain = GalleryView::through(&camera_view, self.time);
        GalleryView {
            afterimage: if self.pool.shows_a_photo() || self.setup.reduces_motion { 0.0 } else { terrain.afterimage },
            integrity: self.integrity(),
            darkness: self.darkness.value as f32,
            reduces_motion: self.setup.reduces_motion,
            selected: self.attention.selected.and_then(|slot| self.pool.node(slot)).map(|node| node.photo),
            nodes: self.pool.views(&camera_view, self.integrity(), self.attention),
            ..terrain
        }
    }

    pub(super) fn integrity(&self) -> f32 {
        self.setup.integrity.clamp(0.0, 1.0) * self.setup.neglect.map_or(1.0, |neglect| self.idle_decay.share(neglect))
    }

    /// Runs the clocks that move nothing.
    pub(super) fn wait(&mut self, seconds: f64) {
        self.presence.pass(seconds);
        self.seconds_to_attract -= seconds;
        if let Some(neglect) = self.setup.neglect {
            self.idle_decay.pass(seconds, self.is_in_use(), neglect);
        }
    }

    /// Begins the attract tour after a quiet period, and keeps it going.
    pub(super) fn guide(&mut self) {
        if self.attract.is_none() && self.setup.attracts && self.seconds_to_attract <= 0.0 {
            self.gestures.let_go();
            (self.keys, self.tours) = (Keys::default(), self.tours + 1);
            let is_untouched = !self.presence.is_within(f64::MAX) && !self.is_detail_open();
            let stays_first = is_untouched && !self.choosable().is_empty();
            self.attract = Some(Attract::new(self.setup.seed.wrapping_add(self.tours), stays_first));
        }
        if let Some(mut attract) = self.attract.take() {
            match attract.tick(&mut self.camera, self.setup.reduces_motion, TICK_SECONDS) {
                Some(Cue::Close) => self.show(None),
                Some(Cue::Point) => self.chosen = least_recently_opened(self),
                Some(Cue::Open) if self.chosen.is_some() => self.show(self.chosen),
                Some(Cue::Open) => attract.skip_pause(),
                Some(Cue::Depart | Cue::Arrive) | None => {}
            }
            self.attract = Some(attract);
        }
        self.darkness.goal = self.attract.as_ref().is_some_and(|attract| attract.jump.is_some()).into();
    }

    pub(super) fn tick(&mut self) {
        self.wait(TICK_SECONDS);
        self.guide();
        self.camera.tick(self.keys.tick(TICK_SECONDS), TICK_SECONDS);
        self.pool.tick(&self.camera.camera_view(), TICK_SECONDS);
        self.attend();
    }

    /// Finds the hovered node and tells the pool.
    pub(super) fn attend(&mut self) {
        let camera_view = self.camera.camera_view();
        self.chosen = self.chosen.filter(|&slot| self.choosable().iter().any(|node| node.slot == slot));
        let pointer = self.gestures.pointing_at().filter(|_| !self.is_detail_open() && !self.camera.is_rushing());
        let pointed = pointer.and_then(|at| pick::covering(&self.pickable(), at * camera_view.frame.as_vec2()));
        self.attention.hovered = self.chosen.or(pointed);
        self.pool.aim(camera_view.zoom, self.attention);
    }

    /// The nodes that have faded in enough to be picked, in drawing order.
    pub(super) fn pickable(&self) -> NodeViews {
        let camera_view = self.camera.camera_view();
        let mut nodes = self.pool.views(&camera_view, self.integrity(), self.attention);
        nodes.retain(|node| self.pool.node(node.slot).is_some_and(Node::is_pickable) && self.pool.has_photo(node.slot));
        nodes
    }

    /// The nodes that keys can reach.
    pub(super) fn choosable(&self) -> NodeViews {
        let camera_view = self.camera.camera_view();
        self.pickable().into_iter().filter(|node| camera_view.shows(node.screen, 0.0)).collect()
    }

    /// Opens a node's detail view, or closes the open one.
    pub(super) fn show(&mut self, slot: Option<usize>) {
        if let Some(photo) = slot.and_then(|slot| self.pool.node(slot)).map(|node| node.photo) {
            self.pool.photo_queue.open(photo);
        }
        (self.attention.selected, self.chosen) = (slot, None);
        self.attend();
    }
}

/// The tour prefers nodes that keep this share of the frame's shorter side from its edges.
const FRAME_MARGIN: f32 = 0.12;

/// The slot of the node in view whose photo has waited longest to be opened.
fn least_recently_opened(gallery: &GalleryState) -> Option<usize> {
    let camera_view = gallery.camera.camera_view();
    let claims = gallery.choosable().into_iter().filter_map(|node| {
        Some((
            !camera_view.shows(node.screen, FRAME_MARGIN),
            gallery.pool.photo_queue.place_in_queue(node.photo)?,
            node.slot,
        ))
    });
    claims.min().map(|(.., slot)| slot)
}
