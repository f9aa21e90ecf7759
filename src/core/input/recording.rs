//! Input in a file, as one JSON object a line:
//!
//! ```json
//! {"time": 0.5, "event": "pointer-move", "at": [0.5, 0.6]}
//! {"time": 0.6, "event": "wheel", "lines": 3}
//! ```

use std::collections::VecDeque;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::Event;
use crate::core::files;

/// Over half an hour of a mouse that reports 1,000 times a second and never rests.
const MAX_FILE_MIB: u64 = 200;
/// A touch follows its echo within this long, even in a busy window.
const ECHO_SECONDS: f64 = 0.02;
const EXAMPLE: &str = r#"{"time": 0.5, "event": "pointer-move", "at": [0.5, 0.5]}"#;

/// An event and when it happened.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "an object in braces")]
pub struct TimedEvent {
    /// Seconds since the scene began.
    pub time: f64,
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
}

impl TimedEvent {
    /// Its line in a recording; none for numbers that JSON cannot hold, which scenes ignore too.
    pub fn to_line(self) -> Option<String> {
        serde_json::to_string(&self).ok().filter(|_| self.event.is_finite())
    }
}

/// The events that are still to be replayed, earliest first.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    events: VecDeque<TimedEvent>,
}

impl Recording {
    /// Reads a file of JSON lines. Errors name the file and the line.
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        let text = files::read_text(path, MAX_FILE_MIB).with_context(|| format!("cannot read the recording {name}"))?;

        let mut events = VecDeque::<TimedEvent>::new();
        for (line, number) in text.lines().zip(1..) {
            if !line.trim().is_empty() {
                let earliest = events.back().map_or(0.0, |last| last.time);
                let next = parse(line, earliest).map_err(|cause| anyhow!("{name}:{number}: {cause}"))?;
                events.pop_back_if(|last| next.time - last.time < ECHO_SECONDS && last.event.is_echo_of(&next.event));
                events.push_back(next);
            }
        }
        Ok(Self { events })
    }

    /// Takes the next event, if it happens no later than `time`.
    pub fn next_until(&mut self, time: f64) -> Option<TimedEvent> {
        self.events.pop_front_if(|next| next.time <= time)
    }

    /// When the last of the remaining events happens.
    pub fn end_time(&self) -> Option<f64> {
        self.events.back().map(|last| last.time)
    }
}

/// The events must come in order of time.
#[cfg(test)]
impl FromIterator<TimedEvent> for Recording {
    fn from_iter<I: IntoIterator<Item = TimedEvent>>(events: I) -> Self {
        Self { events: events.into_iter().collect() }
    }
}

fn parse(line: &str, earliest: f64) -> Result<TimedEvent> {
    let timed: TimedEvent = serde_json::from_str(line).map_err(|error| {
        // The parser sees one line at a time, so its own line number is always 1.
        let cause = error.to_string().replace(" at line 1 column ", " at column ");
        anyhow!("{cause}; a line looks like {EXAMPLE}")
    })?;
    let time = timed.time;
    ensure!(time >= earliest, "time {time} is before {earliest}; times start at 0 and never go back");
    ensure!(timed.event.is_finite(), "a number is too large; positions run from 0 to 1");
    Ok(timed)
}
