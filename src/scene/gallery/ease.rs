//! Exponential easing in closed form, so that many short steps give what one long step gives.

/// How fast a value closes on its goal.
#[derive(Clone, Copy)]
pub struct Pace {
    pub half_life_seconds: f64,
    /// The value aims this far past its goal and stops on it, so it arrives exactly and without a last jump.
    pub overshoot: f64,
}

impl Pace {
    /// The pace of a value between 0 and 1, which arrives after nine half-lives.
    pub const fn fade(half_life_seconds: f64) -> Self {
        Self { half_life_seconds, overshoot: 1.0 / 512.0 }
    }
}

/// A value on its way to a goal.
#[derive(Clone, Copy, Default)]
pub struct Eased {
    pub value: f64,
    pub goal: f64,
}

impl Eased {
    pub const fn resting(value: f64) -> Self {
        Self { value, goal: value }
    }

    pub fn flow(&mut self, seconds: f64, pace: Pace) {
        let gap = self.value - self.goal;
        if gap != 0.0 {
            let left = (gap.abs() + pace.overshoot) * decay(seconds, pace.half_life_seconds) - pace.overshoot;
            self.value = self.goal + left.max(0.0).copysign(gap);
        }
    }

    pub fn arrive(&mut self) {
        self.value = self.goal;
    }
}

/// The share of something that is left after a time.
pub fn decay(seconds: f64, half_life_seconds: f64) -> f64 {
    (-seconds / half_life_seconds).exp2()
}
