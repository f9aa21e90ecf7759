//! Reads what mouse, trackpad and fingers mean: drags, turns, zooms and taps.

use std::f64::consts::PI;

use glam::{UVec2, Vec2};

use crate::core::input::{Button, Event};

/// A press that strays no further than this share of the frame's shorter side is a tap.
const TAP_SLOP: f32 = 0.015;
/// A finger that has been still for this long when another lands is taken for one whose end was lost.
const LOST_FINGER_SECONDS: f64 = 1.0;
/// Fingers closer than this share of the frame's shorter side give no steady scale or angle.
const NARROWEST_PINCH: f32 = 0.02;
const SCALE_PER_LINE: f64 = 1.2;
const PIXELS_PER_LINE: f64 = 50.0;
const RADIANS_PER_FRAME_WIDTH: f64 = PI;

/// Places are fractions of the frame, and turns are anticlockwise.
#[derive(Clone, Copy)]
pub enum Gesture {
    /// A button or finger came or went, and the ground stops under it.
    Halt,
    Drag {
        from: Vec2,
        to: Vec2,
        scale: f64,
        turn_radians: f64,
    },
    /// The last button or finger of a drag was released.
    Fling,
    Turn {
        radians: f64,
    },
    Magnify {
        scale: f64,
        at: Vec2,
    },
    Tap {
        at: Vec2,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Mouse(Button),
    Finger(u64),
}

#[derive(Clone, Copy)]
struct Contact {
    source: Source,
    start: Vec2,
    at: Vec2,
    heard_time: f64,
    may_tap: bool,
}

pub struct Gestures {
    pointer: Vec2,
    is_pointing: bool,
    /// One button, or up to two fingers. Never both: some screens report each touch as a mouse as well.
    contacts: Vec<Contact>,
}

impl Gestures {
    pub fn new() -> Self {
        Self { pointer: Vec2::splat(0.5), is_pointing: false, contacts: Vec::new() }
    }

    /// Where the pointer or a resting finger is, unless it is away or dragging.
    pub fn pointing_at(&self) -> Option<Vec2> {
        self.place().filter(|_| self.contacts.iter().all(|contact| contact.may_tap))
    }

    /// Where the latest finger is, or else the pointer unless it is away.
    pub fn place(&self) -> Option<Vec2> {
        let finger = self.contacts.last().filter(|_| self.button().is_none()).map(|contact| contact.at);
        finger.or(self.is_pointing.then_some(self.pointer))
    }

    /// Whether a button or a finger is down.
    pub fn is_holding(&self) -> bool {
        !self.contacts.is_empty()
    }

    /// The pointer points at nothing until it moves again.
    pub fn stop_pointing(&mut self) {
        self.is_pointing = false;
    }

    /// Keeps only the pointer's place from an event, for the press that may follow.
    pub fn overlook(&mut self, event: Event) {
        if let Event::PointerMove { at } = event {
            self.pointer = near_frame(at);
        }
    }

    /// Gives up whatever is held.
    pub fn let_go(&mut self) {
        self.stop_pointing();
        self.contacts.clear();
    }

    pub fn read(&mut self, event: Event, time: f64, frame: UVec2) -> Option<Gesture> {
        let shape = frame.as_vec2() / frame.min_element() as f32;
        let magnify = |scale| Some(Gesture::Magnify { scale, at: self.pointer });
        match event {
            Event::PointerMove { at } => {
                (self.pointer, self.is_pointing) = (near_frame(at), true);
                self.moved(self.button()?, self.pointer, time, shape)
            }
            Event::PointerLeave => {
                self.stop_pointing();
                None
            }
            Event::Press { button } => {
                self.contacts.clear();
                self.land(Source::Mouse(button), self.pointer, time, button == Button::Left)
            }
            Event::Release { button } => self.lift(Source::Mouse(button), true),
            Event::Wheel { lines } => magnify(SCALE_PER_LINE.powf(lines.into())),
            Event::Scroll { pixels } => magnify(SCALE_PER_LINE.powf(f64::from(pixels) / PIXELS_PER_LINE)),
            Event::Pinch { scale } => magnify(scale.into()),
            Event::Rotate { degrees } => Some(Gesture::Turn { radians: f64::from(degrees % 360.0).to_radians() }),
            Event::TouchStart { id, at } => {
                self.stop_pointing();
                self.make_room_for(id, time);
                self.land(Source::Finger(id), near_frame(at), time, true)
            }
            Event::TouchMove { id, at } => {
                let (finger, at) = (Source::Finger(id), near_frame(at));
                let is_known = self.contacts.iter().any(|contact| contact.source == finger);
                if !is_known && self.contacts.len() < 2 && self.button().is_none() {
                    // A finger that was given up for lost was only resting.
                    return self.land(finger, at, time, false);
                }
                self.moved(finger, at, time, shape)
            }
            Event::TouchEnd { id } => self.lift(Source::Finger(id), true),
            Event::TouchCancel { id } => self.lift(Source::Finger(id), false),
            Event::FocusLost => {
                self.let_go();
                None
            }
            Event::KeyDown { .. } | Event::KeyUp { .. } | Event::Text { .. } | Event::Sensed => None,
        }
    }

    fn button(&self) -> Option<Source> {
        self.contacts.first().map(|contact| contact.source).filter(|source| matches!(source, Source::Mouse(_)))
    }

    fn make_room_for(&mut self, finger: u64, time: f64) {
        self.contacts.retain(|contact| {
            matches!(contact.source, Source::Finger(id) if id != finger)
                && time - contact.heard_time < LOST_FINGER_SECONDS
        });
        if let [first, second] = self.contacts[..] {
            self.contacts = vec![if first.heard_time > second.heard_time { first } else { second }];
        }
    }

    fn land(&mut self, source: Source, at: Vec2, time: f64, may_tap: bool) -> Option<Gesture> {
        self.contacts.push(Contact { source, start: at, at, heard_time: time, may_tap });
        Some(Gesture::Halt)
    }

    fn moved(&mut self, source: Source, at: Vec2, time: f64, shape: Vec2) -> Option<Gesture> {
        let (from, span_before) = self.grip();
        let contact = self.contacts.iter_mut().find(|contact| contact.source == source)?;
        (contact.at, contact.heard_time) = (at, time);
        if ((at - contact.start) * shape).length() > TAP_SLOP {
            // The still thumb of a pinch is no tap either.
            self.contacts.iter_mut().for_each(|contact| contact.may_tap = false);
        }
        let (to, span) = self.grip();
        if source == Source::Mouse(Button::Right) {
            return Some(Gesture::Turn { radians: f64::from(to.x - from.x) * RADIANS_PER_FRAME_WIDTH });
        }
        let (before, after) = (span_before * shape, span * shape);
        let (scale, turn_radians) = if before.length().min(after.length()) > NARROWEST_PINCH {
            ((after.length() / before.length()).into(), after.angle_to(before).into())
        } else {
            (1.0, 0.0)
        };
        Some(Gesture::Drag { from, to, scale, turn_radians })
    }

    fn lift(&mut self, source: Source, is_meant: bool) -> Option<Gesture> {
        let index = self.contacts.iter().position(|contact| contact.source == source)?;
        let contact = self.contacts.remove(index);
        Some(match (is_meant, contact.may_tap) {
            (true, true) => Gesture::Tap { at: contact.at },
            (true, false) if self.contacts.is_empty() => Gesture::Fling,
            _ => Gesture::Halt,
        })
    }

    /// The middle of the contacts, and the line from the first to the second.
    fn grip(&self) -> (Vec2, Vec2) {
        match self.contacts[..] {
            [first, second] => (first.at.midpoint(second.at), second.at - first.at),
            [only] => (only.at, Vec2::ZERO),
            _ => Default::default(),
        }
    }
}

/// A drag may leave the frame, but only by so much that its rays stay useful.
fn near_frame(at: Vec2) -> Vec2 {
    at.clamp(Vec2::splat(-2.0), Vec2::splat(3.0))
}
