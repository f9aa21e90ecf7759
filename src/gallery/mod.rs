//! The gallery: photos as nodes on an endless terrain, and a camera that a visitor moves over it.
//!
//! Events and time go in, and a [`View`] comes out. Decisions are taken on a fixed tick, and everything moves in
//! closed form between ticks, so the motion is smooth at any frame rate and the same at all of them.

mod camera;
mod caption;
mod chunks;
mod detail;
mod ease;
mod gestures;
mod keys;
mod lens;
mod node;
mod pick;
mod pool;
mod region;
mod rota;
pub mod terrain;
#[cfg(test)]
mod tests;
pub mod tour;
mod trace;
mod view;

use glam::{DVec2, UVec2, Vec2};

use crate::input::{Event, Key, Presence, Recording};
use camera::{Camera, HOME, HOME_ZOOM};
pub use caption::typeset;
pub use chunks::{Chunks, Extent};
pub use detail::DetailLayout;
use gestures::{Gesture, Gestures};
use keys::Keys;
use node::{Attention, Node};
use pool::Pool;
use view::NodeViews;
pub use view::{AFTERIMAGE, NodeView, View};

/// How many nodes there can be at once, whatever the number of photos.
pub const POOL: usize = 64;
/// The camera stays within this many world units of the origin along x and z.
pub const REACH: f64 = 1e9;

const TICK_SECONDS: f64 = 1.0 / 120.0;
/// Times closer than this are one instant, however the frames that led to them were rounded.
const INSTANT_SECONDS: f64 = 1e-7;
/// Everything that is left alone is at rest after this long, so the rest of a longer step only moves the clock.
const LONGEST_MOTION_SECONDS: f64 = 15.0;
/// A tap this soon after one that opened or closed a photo is a double click, or the same touch reported twice.
const ECHO_SECONDS: f64 = 0.3;
/// A tap that misses opens a node whose middle is within this share of the frame's height.
const TAP_REACH: f32 = 0.035;
/// A visitor who holds nothing and has no photo open may be between two gestures for this long.
const PAUSE_SECONDS: f64 = 8.0;

/// How a gallery begins. With none of `zoom`, `at` and `open` it flies in; with any, its first frame is settled.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// How many photos there are. The gallery knows them only by index.
    pub photos: usize,
    /// From 0 to 1. By default the zoom at which the flight ends.
    pub zoom: Option<f32>,
    /// The world (x, z) to look at, within [`REACH`]. By default where the flight ends.
    pub at: Option<DVec2>,
    /// A photo to show in the detail view.
    pub open: Option<usize>,
    /// From 0 to 1.
    pub integrity: f32,
    /// After this long with no sign of a visitor, whatever is held or open has been left behind.
    pub quiet_seconds: f64,
    /// Decides which of the dense cells get nodes.
    pub seed: u64,
    /// The frame's size in pixels.
    pub frame: UVec2,
}

/// The whole state of a gallery.
pub struct Gallery {
    time: f64,
    seconds_to_tick: f64,
    integrity: f32,
    quiet_seconds: f64,
    presence: Presence,
    camera: Camera,
    pool: Pool,
    gestures: Gestures,
    keys: Keys,
    attention: Attention,
    /// The node chosen by keys, which counts as hovered.
    chosen: Option<usize>,
    /// When a tap last opened or closed a photo.
    tap_time: f64,
}

impl Gallery {
    /// A gallery at time 0.
    pub fn new(setup: Setup) -> Self {
        let frame = setup.frame.max(UVec2::ONE);
        let open = setup.open.filter(|&photo| photo < setup.photos);
        let camera = if let (None, None, None) = (setup.zoom, setup.at, open) {
            Camera::flying_home(frame)
        } else {
            let at = setup.at.filter(|at| !at.is_nan()).unwrap_or(HOME);
            let zoom = setup.zoom.filter(|zoom| !zoom.is_nan()).map_or(HOME_ZOOM, f64::from);
            Camera::resting(at, zoom.clamp(0.0, 1.0), frame)
        };
        let mut pool = Pool::new(setup.photos, setup.seed);
        let selected = pool.settle(&camera.lens(), open);
        Self {
            time: 0.0,
            seconds_to_tick: TICK_SECONDS,
            integrity: setup.integrity.clamp(0.0, 1.0),
            quiet_seconds: setup.quiet_seconds,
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
        if frame.min_element() > 0 && frame != self.camera.lens().frame {
            self.camera.resize(frame);
        }
    }

    /// Whether Escape would close a photo.
    pub fn is_detail_open(&self) -> bool {
        self.attention.selected.is_some()
    }

    /// Whether a visitor would be interrupted if the gallery went away now.
    pub fn is_in_use(&self) -> bool {
        let is_engaged = self.is_detail_open() || self.gestures.is_holding() || self.keys.is_holding();
        self.presence.is_within(if is_engaged { self.quiet_seconds } else { self.quiet_seconds.min(PAUSE_SECONDS) })
    }

    /// Acts on an event now. Anything but merely moving the pointer takes over from the opening flight.
    pub fn handle(&mut self, event: Event) {
        if !event.is_finite() {
            return;
        }
        self.presence.notice(event);
        match event {
            Event::KeyDown { key } => self.press(key),
            Event::KeyUp { key } => self.keys.release(key),
            Event::FocusLost => self.keys = Keys::default(),
            Event::PointerMove { .. } | Event::TouchStart { .. } => self.chosen = None,
            _ => {}
        }
        if let Some(gesture) = self.gestures.read(event, self.time, self.camera.lens().frame) {
            self.perform(gesture);
        }
    }

    /// Lets time pass.
    pub fn advance(&mut self, dt_seconds: f64) {
        if !(dt_seconds > 0.0 && dt_seconds.is_finite()) {
            return;
        }
        self.time += dt_seconds;
        self.presence.pass(dt_seconds);
        let mut left = dt_seconds.min(LONGEST_MOTION_SECONDS);
        while left > 0.0 {
            let seconds = left.min(self.seconds_to_tick);
            self.camera.flow(seconds);
            self.pool.flow(seconds);
            left -= seconds;
            self.seconds_to_tick -= seconds;
            if self.seconds_to_tick < INSTANT_SECONDS {
                self.seconds_to_tick += TICK_SECONDS;
                self.tick();
            }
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
    pub fn view(&self) -> View {
        let lens = self.camera.lens();
        let terrain = View::through(&lens, self.time);
        View {
            afterimage: if self.pool.shows_a_photo() { 0.0 } else { terrain.afterimage },
            integrity: self.integrity,
            selected: self.attention.selected.and_then(|slot| self.pool.node(slot)).map(|node| node.photo),
            nodes: self.pool.views(&lens, self.integrity, self.attention),
            ..terrain
        }
    }

    fn tick(&mut self) {
        self.camera.tick(self.keys.tick(TICK_SECONDS), TICK_SECONDS);
        self.pool.tick(&self.camera.lens(), TICK_SECONDS);
        self.attend();
    }

    /// Finds the hovered node and tells the pool.
    fn attend(&mut self) {
        let lens = self.camera.lens();
        self.chosen = self.chosen.filter(|&slot| self.choosable().iter().any(|node| node.slot == slot));
        let pointer = self.gestures.pointing_at().filter(|_| !self.is_detail_open() && !self.camera.is_rushing());
        let pointed = pointer.and_then(|at| pick::covering(&self.pickable(), at * lens.frame.as_vec2()));
        self.attention.hovered = self.chosen.or(pointed);
        self.pool.aim(lens.zoom, self.attention);
    }

    /// The nodes that have faded in enough to be meant, in drawing order.
    fn pickable(&self) -> NodeViews {
        let lens = self.camera.lens();
        let mut nodes = self.pool.views(&lens, self.integrity, self.attention);
        nodes.retain(|node| self.pool.node(node.slot).is_some_and(Node::is_pickable));
        nodes
    }

    /// The nodes that keys can reach.
    fn choosable(&self) -> NodeViews {
        let lens = self.camera.lens();
        self.pickable().into_iter().filter(|node| lens.shows(node.screen, 0.0)).collect()
    }

    fn perform(&mut self, gesture: Gesture) {
        self.camera.end_flight();
        match gesture {
            Gesture::Tap { at } => self.tap(at),
            _ if self.is_detail_open() => {}
            Gesture::Halt => self.camera.halt(),
            Gesture::Drag { from, to, scale, turn_radians } => {
                self.camera.drag(from, to, scale, turn_radians, self.time)
            }
            Gesture::Fling => self.camera.fling(self.time),
            Gesture::Turn { radians } => self.camera.turn(radians),
            Gesture::Magnify { scale, at } => self.camera.magnify(scale, at),
        }
    }

    fn tap(&mut self, at: Vec2) {
        if self.time - self.tap_time < ECHO_SECONDS {
            return self.gestures.stop_pointing();
        }
        let (nodes, frame) = (self.pickable(), self.camera.lens().frame.as_vec2());
        let hit = pick::covering(&nodes, at * frame).or(pick::nearest(&nodes, at * frame, TAP_REACH * frame.y));
        if self.is_detail_open() || hit.is_some() {
            self.tap_time = self.time;
            self.select(hit.filter(|_| !self.is_detail_open()));
        } else {
            self.approach(at);
        }
    }

    fn press(&mut self, key: Key) {
        self.camera.end_flight();
        match (key, self.is_detail_open()) {
            (Key::Escape | Key::Open, true) => self.select(None),
            (Key::Next | Key::Right, true) => self.select(self.neighbour(1).or(self.attention.selected)),
            (Key::Previous | Key::Left, true) => self.select(self.neighbour(-1).or(self.attention.selected)),
            (_, true) | (Key::Escape, false) => {}
            (Key::Next, false) => self.choose(1),
            (Key::Previous, false) => self.choose(-1),
            (Key::Open, false) => {
                self.choose(0);
                self.select(self.chosen);
            }
            _ => self.keys.press(key),
        }
    }

    fn choose(&mut self, steps: isize) {
        self.chosen = self.neighbour(steps);
        if self.chosen.is_none() {
            self.approach(Vec2::splat(0.5));
        }
    }

    /// The node some steps to the right of the one in hand or, with none in hand, the one nearest the middle.
    fn neighbour(&self, steps: isize) -> Option<usize> {
        let (nodes, middle) = (self.choosable(), self.camera.lens().frame.as_vec2() / 2.0);
        let in_hand = self.attention.selected.or(self.chosen).or(self.attention.hovered);
        in_hand.and_then(|slot| pick::beside(&nodes, slot, steps)).or(pick::nearest(&nodes, middle, f32::MAX))
    }

    /// Whoever reaches for a photo from too far away is brought to where photos show.
    fn approach(&mut self, at: Vec2) {
        if node::reveal(self.camera.lens().zoom) < 1.0 {
            self.camera.dive(HOME_ZOOM, at);
        }
    }

    /// Opens a node's detail view, or closes the open one.
    fn select(&mut self, slot: Option<usize>) {
        if slot == self.attention.selected {
            return;
        }
        self.attention.selected = slot;
        // Else a closed photo would stay hovered under a resting pointer, and not return to paper.
        self.gestures.stop_pointing();
        self.chosen = None;
        self.keys = Keys::default();
        self.camera.halt();
        self.attend();
    }
}
