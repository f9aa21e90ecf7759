//! Which keys are held, and where they steer.

use glam::DVec2;

use crate::core::input::Key;

/// A key counts as held for at least this long, so that one pressed and released within a frame still does something.
const SHORTEST_HOLD_SECONDS: f64 = 0.1;

/// What the held keys ask for, each from −1 to 1.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Steering {
    /// Right and back.
    pub travel: DVec2,
    pub zoom: f64,
    pub turn: f64,
}

struct Held {
    key: Key,
    seconds: f64,
    is_released: bool,
}

#[derive(Default)]
pub struct Keys {
    held: Vec<Held>,
}

impl Keys {
    pub fn press(&mut self, key: Key) {
        self.held.retain(|held| held.key != key);
        self.held.push(Held { key, seconds: 0.0, is_released: false });
    }

    pub fn release(&mut self, key: Key) {
        self.held.iter_mut().for_each(|held| held.is_released |= held.key == key);
    }

    pub fn is_holding(&self) -> bool {
        !self.held.is_empty()
    }

    /// The steering for the next `seconds`.
    pub fn tick(&mut self, seconds: f64) -> Steering {
        self.held.retain(|held| !held.is_released || held.seconds < SHORTEST_HOLD_SECONDS);
        self.held.iter_mut().for_each(|held| held.seconds += seconds);
        let held = |key| f64::from(self.held.iter().any(|held| held.key == key));
        Steering {
            travel: DVec2::new(held(Key::Right) - held(Key::Left), held(Key::Down) - held(Key::Up)),
            zoom: held(Key::ZoomIn) - held(Key::ZoomOut),
            turn: held(Key::TurnRight) - held(Key::TurnLeft),
        }
    }
}
