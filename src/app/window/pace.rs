//! Real time: how much has passed, and when the next frame is due.

use std::time::{Duration, Instant};

use crate::core::math::FrameRate;

/// A longer gap, as after a suspend, counts as this, so that nothing jumps.
const LONGEST_STEP_SECONDS: f64 = 0.1;

pub struct Pace {
    /// How far time has been handed out.
    counted: Instant,
    pub next_frame: Instant,
}

impl Pace {
    pub fn new(now: Instant) -> Self {
        Self { counted: now, next_frame: now }
    }

    /// The seconds since it was last asked. A show that is meant to run at a few frames a second keeps its pace.
    pub fn step(&mut self, now: Instant, rate: FrameRate) -> f64 {
        let passed = now - std::mem::replace(&mut self.counted, now);
        passed.as_secs_f64().min(LONGEST_STEP_SECONDS.max(2.0 * rate.time_of(1)))
    }

    /// True once for each frame. Keeps the beat after a late frame, but never hurries to make up for lost ones.
    pub fn takes_frame(&mut self, now: Instant, rate: FrameRate) -> bool {
        let is_due = now >= self.next_frame;
        if is_due {
            self.next_frame = (self.next_frame + Duration::from_secs_f64(rate.time_of(1))).max(now);
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_gap_counts_as_a_tenth_of_a_second() {
        let start = Instant::now();
        assert_eq!(Pace::new(start).step(start + Duration::from_secs(3600), FrameRate::from(60)), 0.1);
    }

    #[test]
    fn frames_come_at_the_rate_and_lost_ones_stay_lost() {
        let start = Instant::now();
        let mut pace = Pace::new(start);
        let mut frames_in = |milliseconds: std::ops::Range<u64>| {
            milliseconds.filter(|&at| pace.takes_frame(start + Duration::from_millis(at), FrameRate::from(25))).count()
        };
        assert_eq!([frames_in(0..1000), frames_in(9000..10_000)], [25, 26]);
    }
}
