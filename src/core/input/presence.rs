//! Tells a visitor from a trembling mouse or a drop of water on the screen.

use glam::Vec2;

use super::Event;

/// A move counts once it has gone this share of the frame from the last that did.
const TREMBLE: f32 = 0.01;
/// A touch that has lasted this long is a fault of the screen, however it moves.
const LONGEST_TOUCH_SECONDS: f64 = 120.0;
const MOST_FINGERS: usize = 10;

#[derive(Default)]
pub struct Presence {
    /// Since the last sign of a visitor; none if there has been none.
    quiet_seconds: Option<f64>,
    pointer: Option<Vec2>,
    fingers: Vec<Finger>,
}

struct Finger {
    id: u64,
    at: Vec2,
    seconds: f64,
}

impl Presence {
    /// Whether an event is a sign of a visitor.
    pub fn notice(&mut self, event: Event) -> bool {
        let is_sign = match event {
            // A window that opens under the pointer is told that it moved.
            Event::PointerMove { at } => has_moved(self.pointer.get_or_insert(at), at),
            Event::TouchStart { id, at } => {
                self.lift(id);
                self.fingers.insert(0, Finger { id, at, seconds: 0.0 });
                self.fingers.truncate(MOST_FINGERS);
                true
            }
            Event::TouchMove { id, at } => {
                let finger = self.fingers.iter_mut().find(|finger| finger.id == id);
                finger.is_some_and(|finger| has_moved(&mut finger.at, at))
            }
            Event::TouchEnd { id } | Event::TouchCancel { id } => self.lift(id),
            Event::PointerLeave | Event::FocusLost => false,
            _ => true,
        };
        if is_sign {
            self.quiet_seconds = Some(0.0);
        }
        is_sign
    }

    pub fn pass(&mut self, seconds: f64) {
        self.quiet_seconds.iter_mut().for_each(|quiet| *quiet += seconds);
        self.fingers.iter_mut().for_each(|finger| finger.seconds += seconds);
        self.fingers.retain(|finger| finger.seconds < LONGEST_TOUCH_SECONDS);
    }

    /// Whether there has been a sign of a visitor in the last so many seconds.
    pub fn is_within(&self, seconds: f64) -> bool {
        self.quiet_seconds.is_some_and(|quiet| quiet < seconds)
    }

    fn lift(&mut self, id: u64) -> bool {
        self.fingers.extract_if(.., |finger| finger.id == id).count() > 0
    }
}

fn has_moved(last: &mut Vec2, at: Vec2) -> bool {
    let has_moved = last.distance(at) > TREMBLE;
    if has_moved {
        *last = at;
    }
    has_moved
}
