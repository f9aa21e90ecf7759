//! The local time, or a drill's.

use std::time::{Duration, Instant};

use chrono::{DateTime, FixedOffset, Local, SubsecRound, Utc};

/// A drill's clock waits for a busy machine, so that it skips no opening.
const LONGEST_STEP: Duration = Duration::from_millis(200);

pub struct Clock(Option<Drill>);

struct Drill {
    time: DateTime<Utc>,
    read: Instant,
    speed: u32,
}

impl Clock {
    /// The system's, unless it is given another start or speed.
    pub fn new(start: Option<DateTime<Utc>>, speed: u32) -> Self {
        let drill = || Drill { time: start.unwrap_or_else(Utc::now), read: Instant::now(), speed };
        Self((start.is_some() || speed != 1).then(drill))
    }

    pub fn now(&mut self) -> DateTime<FixedOffset> {
        let time = self.0.as_mut().map_or_else(Utc::now, |drill| {
            let passed = std::mem::replace(&mut drill.read, Instant::now()).elapsed();
            drill.time += passed.min(LONGEST_STEP) * drill.speed;
            drill.time
        });
        time.trunc_subsecs(0).with_timezone(&Local).fixed_offset()
    }
}
