//! What a visitor's gestures, keys and buttons do to the gallery.

use glam::Vec2;

use super::arrangement::Arrangement;
use super::camera::HOME_ZOOM;
use super::finder::Finder;
use super::gestures::Gesture;
use super::keys::Keys;
use super::touches::Verdict;
use super::view::NodeView;
use super::widget::Action;
use super::{GalleryState, node, pick};
use crate::core::input::{Event, Key};
use crate::media::album::Query;
use crate::scene::Notice;

/// A tap this soon after one that opened or closed a photo is a double click.
const DOUBLE_CLICK_SECONDS: f64 = 0.3;
/// A tap that misses opens a node whose middle is within this share of the frame's shorter side.
const TAP_REACH: f32 = 0.035;
const MAGNIFICATION_PER_KEY: f32 = 1.5;

impl GalleryState {
    /// Acts on an event now. Anything but merely moving the pointer takes over from the opening flight, and any sign
    /// of a visitor from the attract tour.
    pub fn handle(&mut self, event: Event) {
        if !event.is_finite() {
            return;
        }
        let is_touring = self.attract.is_some();
        if self.presence.notice(event) {
            self.seconds_to_attract = self.behaviour.quiet_seconds;
            self.camera.wake();
            if self.attract.take().is_some() {
                self.take_over(event);
            }
        } else if is_touring {
            return self.gestures.overlook(event);
        }
        let stage = self.open_detail().filter(|it| !it.is_magnified()).map(|_| self.layout().stage);
        let stage = stage.filter(|_| self.behaviour.style.is_on);
        match self.touches.sort(event, self.time, self.frame().as_vec2(), stage) {
            Verdict::Pass => {}
            Verdict::Drop => return,
            Verdict::Act(action) => return self.act(action),
        }
        match event {
            Event::KeyDown { key } => self.press(key),
            Event::KeyUp { key } => self.keys.release(key),
            Event::Text { character } if self.finder.is_open => self.find(|finder, _| finder.type_in(character)),
            Event::FocusLost => self.keys = Keys::default(),
            Event::PointerMove { .. } => self.chosen = None,
            Event::TouchStart { at, .. } => {
                self.chosen = None;
                if self.detail.is_none() && self.interface.find_button.value == 0.0 {
                    self.interface.anchor = Some(at.x);
                }
            }
            _ => {}
        }
        if let Some(gesture) = self.gestures.read(event, self.time, self.frame()) {
            self.camera.end_flight();
            if self.open_detail().is_some() { self.move_photo(gesture) } else { self.move_camera(gesture) }
        }
    }

    /// The tour's photo stays for whoever only points or types, but closes for a drag or a zoom.
    fn take_over(&mut self, event: Event) {
        self.camera.coast();
        self.jump = None;
        if self.open_detail().is_some() && !matches!(event, Event::PointerMove { .. } | Event::KeyDown { .. }) {
            self.tap_time = self.time;
            self.close();
        }
        if let Event::TouchStart { at, .. } = event
            && self.detail.is_none()
        {
            self.interface.anchor = Some(at.x);
        }
    }

    fn move_camera(&mut self, gesture: Gesture) {
        match gesture {
            Gesture::Tap { .. } if self.is_double_click() => self.gestures.stop_pointing(),
            Gesture::Tap { at } => self.tap(at),
            Gesture::Halt => self.camera.halt(),
            Gesture::Drag { from, to, scale, turn_radians } => {
                self.camera.drag(from, to, scale, turn_radians, self.time)
            }
            Gesture::Fling if self.reduces_motion => self.camera.halt(),
            Gesture::Fling => self.camera.fling(self.time),
            Gesture::Turn { radians } => self.camera.turn(radians),
            Gesture::Magnify { scale, at } => self.camera.magnify(scale, at),
        }
    }

    fn move_photo(&mut self, gesture: Gesture) {
        let (frame, stage, is_held) = (self.frame(), self.layout().stage, self.gestures.is_holding());
        let Some(detail) = &mut self.detail else { return };
        let mut drag = |from: Vec2, to: Vec2, scale: f64| {
            detail.drag(from * frame.as_vec2(), to * frame.as_vec2(), scale as f32, stage, frame)
        };
        match gesture {
            Gesture::Drag { from, to, scale, .. } => drag(from, to, scale),
            Gesture::Magnify { scale, at } => drag(at, at, scale),
            Gesture::Fling => match detail.release() {
                0 => {}
                steps => self.step(steps),
            },
            Gesture::Halt | Gesture::Tap { .. } if !is_held => _ = detail.release(),
            _ => {}
        }
        // With controls on screen, a finger closes a photo only by its button: any other tap may be a stranger's.
        let may_close = !(self.touches.is_by_touch && self.behaviour.style.is_on);
        if matches!(gesture, Gesture::Tap { .. }) && may_close && !self.is_double_click() {
            self.tap_time = self.time;
            self.select(None);
        }
    }

    fn is_double_click(&self) -> bool {
        self.time - self.tap_time < DOUBLE_CLICK_SECONDS
    }

    fn tap(&mut self, at: Vec2) {
        let (camera_view, frame) = (self.camera.camera_view(), self.frame().as_vec2());
        let nodes = || self.pickable(&camera_view);
        let reach = TAP_REACH * frame.min_element();
        match pick::covering(nodes(), at * frame, 0.0).or_else(|| pick::nearest(nodes(), at * frame, reach)) {
            Some(node) => {
                self.tap_time = self.time;
                self.select(Some(node.slot));
            }
            None if self.finder.is_open => self.act(Action::Find),
            None => self.approach(at),
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Close => self.select(None),
            Action::Previous => self.step(-1),
            Action::Next => self.step(1),
            Action::Find => self.find(|finder, _| finder.is_open ^= true),
            Action::Clear => self.find(|finder, _| finder.choice = Query::default()),
            Action::More => self.finder.page += 1,
            Action::Choose(chip) => {
                let name = self.finder.name_if_unchosen(chip, &self.arranger.arrangement);
                name.into_iter().for_each(|name| self.tell(Notice::Chose(name)));
                self.find(|finder, arrangement| finder.switch(chip, arrangement));
            }
        }
    }

    /// Changes the finder, and brings the visitor to where its photos show.
    fn find(&mut self, change: impl FnOnce(&mut Finder, &Arrangement)) {
        change(&mut self.finder, &self.arranger.arrangement);
        self.keys = Keys::default();
        self.refresh_words();
        if self.finder.has_choice() {
            self.approach(Vec2::splat(0.5));
        }
    }

    fn press(&mut self, key: Key) {
        self.camera.end_flight();
        self.finder.has_keyboard = true;
        let middle = self.layout().stage.centre() / self.frame().as_vec2();
        let magnify = |scale: f32| Gesture::Magnify { scale: scale.into(), at: middle };
        match (key, self.open_detail().is_some()) {
            (Key::Escape | Key::Open, true) => self.select(None),
            (Key::Next | Key::Right, true) => self.step(1),
            (Key::Previous | Key::Left, true) => self.step(-1),
            (Key::ZoomIn, true) => self.move_photo(magnify(MAGNIFICATION_PER_KEY)),
            (Key::ZoomOut, true) => self.move_photo(magnify(MAGNIFICATION_PER_KEY.recip())),
            (_, true) => {}
            (Key::Escape | Key::Open, _) if self.finder.is_open => self.act(Action::Find),
            (Key::Escape, _) => self.act(Action::Clear),
            (Key::Find, _) => {
                let has_controls = self.behaviour.style.is_on;
                self.find(|finder, _| finder.is_open = has_controls)
            }
            (Key::Erase, _) => self.find(|finder, _| _ = finder.choice.words.pop()),
            (Key::Next, _) => self.choose(1),
            (Key::Previous, _) => self.choose(-1),
            (Key::Open, _) => {
                self.choose(0);
                self.chosen.into_iter().for_each(|slot| self.select(Some(slot)));
            }
            _ => self.keys.press(key),
        }
    }

    fn choose(&mut self, steps: isize) {
        self.chosen = self.neighbour(steps).map(|node| node.slot);
        if self.chosen.is_none() {
            self.approach(Vec2::splat(0.5));
        }
    }

    /// The node some steps to the right of the current one or, with none, the one nearest the middle.
    fn neighbour(&self, steps: isize) -> Option<NodeView> {
        let (camera_view, middle) = (self.camera.camera_view(), self.frame().as_vec2() / 2.0);
        let (nodes, current) = (self.choosable(&camera_view), self.chosen.or(self.attention.hovered));
        current.and_then(|slot| pick::beside(nodes.clone(), slot, steps)).or(pick::nearest(nodes, middle, f32::MAX))
    }

    /// Whoever reaches for a photo from too far away is brought to where photos show.
    fn approach(&mut self, at: Vec2) {
        if node::presence_at(self.camera.camera_view().zoom) < 1.0 {
            self.camera.end_flight();
            self.camera.dive(HOME_ZOOM, at);
        }
    }

    /// Opens a node's photo for the visitor, or closes the open one, and ends any drag of the camera.
    fn select(&mut self, slot: Option<usize>) {
        self.history.idle_decay.receive(slot.iter().len());
        // Else a closed photo would stay hovered under a resting pointer, and not return to a light.
        self.gestures.stop_pointing();
        self.keys = Keys::default();
        self.camera.halt();
        match slot {
            Some(slot) => self.open_node(slot),
            None => self.close(),
        }
    }
}
