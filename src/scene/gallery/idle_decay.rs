//! How well a gallery is cared for: it fades while nobody visits, and returns with attention and new photos.

use super::ease::{Eased, Pace};

/// A visitor who only looks around restores it all in this long.
const RESTORING_SECONDS: f64 = 30.0;
/// What each opened or added photo restores.
const GIFT: f64 = 0.25;
const PACE: Pace = Pace::fade(0.6);

/// How a gallery suffers from neglect.
#[derive(Clone, Copy, Debug)]
pub struct Neglect {
    /// From whole to faded, with no visitor.
    pub seconds: f64,
    /// The share of its integrity that it keeps.
    pub floor: f32,
}

/// From 0, faded, to 1.
#[derive(Clone, Copy)]
pub struct IdleDecay(Eased);

impl Default for IdleDecay {
    fn default() -> Self {
        Self(Eased::resting(1.0))
    }
}

impl IdleDecay {
    pub fn pass(&mut self, seconds: f64, is_visited: bool, neglect: Neglect) {
        self.change(seconds / if is_visited { RESTORING_SECONDS } else { -neglect.seconds });
        self.0.flow(seconds, PACE);
    }

    pub fn receive(&mut self, photos: usize) {
        self.change(GIFT * photos as f64);
    }

    /// What the integrity is multiplied by.
    pub fn share(self, neglect: Neglect) -> f32 {
        1.0 - (1.0 - neglect.floor) * (1.0 - self.0.value as f32)
    }

    fn change(&mut self, by: f64) {
        self.0.goal = (self.0.goal + by).clamp(0.0, 1.0);
    }
}
