//! What a visitor's gestures and keys do to the gallery.

use glam::Vec2;

use super::camera::HOME_ZOOM;
use super::gestures::Gesture;
use super::keys::Keys;
use super::{GalleryState, node, pick};
use crate::core::input::{Event, Key};

/// A tap this soon after one that opened or closed a photo is a double click, or the same touch reported twice.
const ECHO_SECONDS: f64 = 0.3;
/// A tap that misses opens a node whose middle is within this share of the frame's height.
const TAP_REACH: f32 = 0.035;

impl GalleryState {
    /// Acts on an event now. Anything but merely moving the pointer takes over from the opening flight, and any sign
    /// of a visitor from the attract tour.
    pub fn handle(&mut self, event: Event) {
        if !event.is_finite() {
            return;
        }
        if self.presence.notice(event) {
            self.seconds_to_attract = self.setup.quiet_seconds;
            if self.attract.take().is_some() {
                self.take_over(event);
            }
        } else if self.attract.is_some() {
            return self.gestures.overlook(event);
        }
        match event {
            Event::KeyDown { key } => self.press(key),
            Event::KeyUp { key } => self.keys.release(key),
            Event::FocusLost => self.keys = Keys::default(),
            Event::PointerMove { .. } | Event::TouchStart { .. } => self.chosen = None,
            _ => {}
        }
        if let Some(gesture) = self.gestures.read(event, self.time, self.camera.camera_view().frame) {
            self.perform(gesture);
        }
    }

    /// The tour's photo stays for whoever only points or types, but closes for a drag or a zoom.
    fn take_over(&mut self, event: Event) {
        self.camera.coast();
        if self.is_detail_open() && !matches!(event, Event::PointerMove { .. } | Event::KeyDown { .. }) {
            self.tap_time = self.time;
            self.show(None);
        }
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
            Gesture::Fling if self.setup.reduces_motion => self.camera.halt(),
            Gesture::Fling => self.camera.fling(self.time),
            Gesture::Turn { radians } => self.camera.turn(radians),
            Gesture::Magnify { scale, at } => self.camera.magnify(scale, at),
        }
    }

    fn tap(&mut self, at: Vec2) {
        if self.time - self.tap_time < ECHO_SECONDS {
            return self.gestures.stop_pointing();
        }
        let (nodes, frame) = (self.pickable(), self.camera.camera_view().frame.as_vec2());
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

    /// The node some steps to the right of the current one or, with none, the one nearest the middle.
    fn neighbour(&self, steps: isize) -> Option<usize> {
        let (nodes, middle) = (self.choosable(), self.camera.camera_view().frame.as_vec2() / 2.0);
        let current = self.attention.selected.or(self.chosen).or(self.attention.hovered);
        current.and_then(|slot| pick::beside(&nodes, slot, steps)).or(pick::nearest(&nodes, middle, f32::MAX))
    }

    /// Whoever reaches for a photo from too far away is brought to where photos show.
    fn approach(&mut self, at: Vec2) {
        if node::reveal(self.camera.camera_view().zoom) < 1.0 {
            self.camera.dive(HOME_ZOOM, at);
        }
    }

    /// Opens or closes a photo for the visitor, and ends any drag of the camera.
    fn select(&mut self, slot: Option<usize>) {
        if slot == self.attention.selected {
            return;
        }
        self.idle_decay.receive(slot.iter().len());
        // Else a closed photo would stay hovered under a resting pointer, and not return to paper.
        self.gestures.stop_pointing();
        self.keys = Keys::default();
        self.camera.halt();
        self.show(slot);
    }
}
