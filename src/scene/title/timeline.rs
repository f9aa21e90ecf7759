//! When things happen, in seconds on the title's own clock.
//!
//! A title is: an optional assembly; then, for each text, a hold and a flight; then a blank. A flight carries the
//! particles into the next text or, after the last, away.

use crate::scene::title::TitleSettings;

#[derive(Clone, Copy)]
pub struct Timeline {
    pub hold: f32,
    pub sweep: f32,
    pub lifetime: f32,
    blank: f32,
    assembles: bool,
    dissolves: bool,
    texts: usize,
    /// The real seconds that all of it is stretched to.
    duration: Option<f64>,
}

impl Timeline {
    pub fn new(settings: &TitleSettings, texts: usize) -> Self {
        let &TitleSettings { hold, sweep, lifetime, blank, assemble, dissolve, duration, .. } = settings;
        Self { hold, sweep, lifetime, blank, assembles: assemble, dissolves: dissolve, texts, duration }
    }

    pub fn flight(self) -> f32 {
        self.sweep + self.lifetime
    }

    /// When a text has formed completely.
    pub fn formed(self, text: usize) -> f32 {
        f32::from(self.assembles) * self.flight() + text as f32 * (self.hold + self.flight())
    }

    /// When a point of a text forms, given its turn in the sweep; none if it is there from the start.
    pub fn forms(self, text: usize, turn: f32) -> Option<f32> {
        match text {
            // An assembly is a dissolve played backwards.
            0 => self.assembles.then(|| self.formed(0) - self.sweep * turn),
            _ => Some(self.formed(text) - self.sweep * (1.0 - turn)),
        }
    }

    /// When a point of a text crumbles; none if it stays to the end.
    pub fn crumbles(self, text: usize, turn: f32) -> Option<f32> {
        (self.dissolves || text + 1 < self.texts).then(|| self.formed(text) + self.hold + self.sweep * turn)
    }

    /// When the last particle has gone, or the last hold is over.
    pub fn last_seen(self) -> f32 {
        self.formed(self.texts - 1) + self.hold + f32::from(self.dissolves) * self.flight()
    }

    pub fn length(self) -> f32 {
        (self.last_seen() + f32::from(self.dissolves) * self.blank).max(0.01)
    }

    /// Its length in real seconds.
    pub fn seconds(self) -> f64 {
        // Rounded, because sums of f32 land a hair off, which would add a frame.
        self.duration.unwrap_or_else(|| (f64::from(self.length()) * 1e5).round() / 1e5)
    }

    /// Seconds on the title's own clock to a real second.
    pub fn pace(self) -> f64 {
        f64::from(self.length()) / self.seconds()
    }

    /// From the first movement to the last, in real seconds.
    pub fn moving_seconds(self) -> std::ops::Range<f64> {
        f64::from(if self.assembles { 0.0 } else { self.hold }) / self.pace()..f64::from(self.last_seen()) / self.pace()
    }
}
