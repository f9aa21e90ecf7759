//! How a window plays its show.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::PlaybackHooks;
use crate::engine::Journal;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// For visitors to play with.
    Live,
    /// An export's frames, with pause, step and scrub.
    Preview,
    /// Live, with no way out for visitors.
    Kiosk,
}

/// How to play.
pub struct WindowOptions<'a> {
    pub mode: Mode,
    pub hooks: &'a mut dyn PlaybackHooks,
    /// Published once the window is open, so that a failure before then overwrites nothing.
    pub journal: Journal,
    /// The time to start at.
    pub start: f64,
    /// Closes after this many seconds.
    pub duration: Option<f64>,
    /// Seconds of the show to a real second.
    pub speed: f64,
    /// Closes when set.
    pub stop: Arc<AtomicBool>,
}
