//! The adaptive mode's controller: frame times in, a place on the quality curve out.
//!
//! It falls as soon as frames are steadily late, and rises only after a calm in which even the heaviest frames would
//! fit the next level, or after a long one. A level that has failed is tried again after ever longer waits, so the picture does not hunt.

use glam::FloatExt;

use crate::core::quality::Quality;

const WINDOW_SECONDS: f64 = 0.5;
const FEWEST_FRAMES_IN_A_WINDOW: u32 = 5;
/// So many late spells in a row are put up with.
const TOLERATED_LATE_WINDOWS: u32 = 2;
// Shares of the budget.
const LATE: f64 = 1.03;
const COMFORTABLE: f64 = 0.85;
/// A device that seems this busy while its frames are on time may only be waiting for the display.
const AMBIGUOUS: f64 = 0.95;
/// A descent that has not cut the frame time to this share was in vain: something else holds the frames up.
const WORTHWHILE: f64 = 0.9;

const LONGEST_STRIDE: u8 = 4;
const FALLING_LEVELS_PER_SECOND: f64 = 6.0;
const RISING_LEVELS_PER_SECOND: f64 = 2.0;
/// Longer than a title's loop, so that its busiest moment is seen.
const CALM_SECONDS: f64 = 5.0;
/// A GPU that slows its clock to save power looks fairly busy at any quality. After this long, a level is tried anyway.
const LONG_CALM_SECONDS: f64 = 60.0;
/// A heavy load counts for about this long.
const MEMORY_SECONDS: f64 = 60.0;
/// The wait before a level that has failed is tried again: the first, its growth and the longest.
const FIRST_PATIENCE_SECONDS: f64 = 30.0;
const PATIENCE_GROWTH: f64 = 4.0;
const LONGEST_PATIENCE_SECONDS: f64 = 480.0;
/// A level that fails within this long of a rise was risen to in error.
const PROBATION_SECONDS: f64 = 60.0;

/// In seconds.
#[derive(Clone, Copy)]
pub struct FrameTime {
    /// Since the frame before.
    pub interval: f64,
    /// How long the device worked on it, where it can tell.
    pub busy: Option<f64>,
}

#[derive(Clone, Default)]
pub struct Governor {
    level: f64,
    goal: u8,
    window: SampleWindow,
    state: GovernorState,
    /// The lowest quality that has lately been too much, and the calm that must pass before it is tried again.
    failure: Option<(u8, f64)>,
    probation_seconds: f64,
}

#[derive(Clone, Copy, Default)]
enum GovernorState {
    #[default]
    Settling,
    /// On time for so long, with its heaviest load.
    OnTime { seconds: f64, heaviest: f64 },
    /// Late, but perhaps only in passing.
    Late { windows: u32 },
    /// With the lateness at full quality, if it has fallen from there without a pause.
    Falling { from: Option<f64> },
    /// Back at full quality after a vain descent.
    GaveUp { seconds_left: f64 },
}

/// A few frames, judged together. Times are shares of the budget.
#[derive(Clone, Copy, Default)]
struct SampleWindow {
    seconds: f64,
    frames: u32,
    intervals: Sum,
    loads: Sum,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    total: f64,
    greatest: f64,
}

impl Sum {
    fn add(&mut self, value: f64) {
        (self.total, self.greatest) = (self.total + value, self.greatest.max(value));
    }

    /// One long frame is a photo being uploaded or a scene being set up, which no lower quality would cure.
    fn mean_without_greatest(self, count: u32) -> f64 {
        (self.total - self.greatest) / f64::from(count - 1)
    }
}

impl Governor {
    pub fn quality(&self) -> Quality {
        Quality { level: self.level as f32 }
    }

    /// `budget` is the seconds that a frame may take.
    pub fn observe(&mut self, frame: FrameTime, budget: f64) {
        let (seconds, goal) = (frame.interval.min(WINDOW_SECONDS), f64::from(self.goal));
        self.probation_seconds -= seconds;
        if self.level != goal {
            let pace = if goal > self.level { FALLING_LEVELS_PER_SECOND } else { RISING_LEVELS_PER_SECOND };
            self.level = self.level.move_towards(goal, (pace * seconds).min(1.0));
            return;
        }
        let window = &mut self.window;
        (window.seconds, window.frames) = (window.seconds + seconds, window.frames + 1);
        window.intervals.add(frame.interval / budget);
        window.loads.add(frame.busy.unwrap_or(0.0) / budget);
        if window.seconds >= WINDOW_SECONDS && window.frames >= FEWEST_FRAMES_IN_A_WINDOW {
            let SampleWindow { seconds, frames, intervals, loads } = std::mem::take(window);
            self.state = self.judge(
                seconds,
                intervals.mean_without_greatest(frames),
                frame.busy.map(|_| loads.mean_without_greatest(frames)),
            );
        }
    }

    /// `load` is the device's own time, if it can tell.
    fn judge(&mut self, window_seconds: f64, lateness: f64, load: Option<f64>) -> GovernorState {
        match (self.state, lateness > LATE) {
            (GovernorState::GaveUp { seconds_left }, true) if seconds_left > 0.0 => {
                GovernorState::GaveUp { seconds_left: seconds_left - window_seconds }
            }
            (GovernorState::OnTime { seconds, heaviest }, false) => {
                let remembered = heaviest * (-window_seconds / MEMORY_SECONDS).exp();
                self.rise(seconds + window_seconds, remembered.max(load.unwrap_or(1.0)))
            }
            (_, false) => GovernorState::OnTime { seconds: window_seconds, heaviest: load.unwrap_or(1.0) },
            (GovernorState::Falling { from: Some(from) }, true)
                if self.goal == Quality::LOWEST && lateness > WORTHWHILE * from =>
            {
                (self.goal, self.failure) = (0, None);
                GovernorState::GaveUp { seconds_left: LONGEST_PATIENCE_SECONDS }
            }
            (GovernorState::Falling { from }, true) => self.fall(from, lateness, load),
            (GovernorState::Late { windows: TOLERATED_LATE_WINDOWS }, true) => {
                self.fall((self.goal == 0).then_some(lateness), lateness, load)
            }
            (GovernorState::Late { windows }, true) => GovernorState::Late { windows: windows + 1 },
            (_, true) => GovernorState::Late { windows: 1 },
        }
    }

    fn fall(&mut self, from: Option<f64>, lateness: f64, load: Option<f64>) -> GovernorState {
        let is_relapse = std::mem::take(&mut self.probation_seconds) > 0.0;
        let growth = if is_relapse { PATIENCE_GROWTH } else { 1.0 };
        let patience = self.failure.map_or(FIRST_PATIENCE_SECONDS, |(_, patience)| patience * growth);
        self.failure = Some((self.goal, patience.min(LONGEST_PATIENCE_SECONDS)));
        // A display rounds a frame that is barely late up to two, so the device's own time is the better guide.
        let excess = load.map_or(lateness, |load| load.min(lateness) / COMFORTABLE);
        let longest = if is_relapse { 1 + u8::from(load.is_some()) } else { LONGEST_STRIDE };
        self.goal = (self.goal + (levels(excess).ceil() as u8).clamp(1, longest)).min(Quality::LOWEST);
        GovernorState::Falling { from }
    }

    fn rise(&mut self, seconds: f64, heaviest: f64) -> GovernorState {
        self.failure.take_if(|(level, _)| self.goal <= *level && self.probation_seconds <= 0.0);
        let stride = if heaviest > AMBIGUOUS { 1 } else { (levels(COMFORTABLE / heaviest) as u8).min(LONGEST_STRIDE) };
        let long_calm = self.failure.map_or(LONG_CALM_SECONDS, |(_, patience)| patience * PATIENCE_GROWTH);
        let stride = stride.max((seconds >= long_calm).into());
        // With room for the longest stride, whatever made that level fail has passed.
        let wait = |patience| if stride == LONGEST_STRIDE { FIRST_PATIENCE_SECONDS } else { patience };
        let barred = self.failure.filter(|&(level, patience)| level < self.goal && seconds < wait(patience));
        let goal = self.goal.saturating_sub(stride).max(barred.map_or(0, |(level, _)| level + 1));
        if seconds < CALM_SECONDS || goal == self.goal {
            return GovernorState::OnTime { seconds, heaviest };
        }
        (self.goal, self.probation_seconds) = (goal, PROBATION_SECONDS);
        GovernorState::Settling
    }
}

/// How many levels change the work by a factor.
fn levels(factor: f64) -> f64 {
    factor.log2() * f64::from(Quality::LEVELS_TO_HALVE)
}

#[cfg(test)]
mod tests;
