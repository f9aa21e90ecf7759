//! Where a live show is. Unlike an export, it waits for visitors and takes orders.
//!
//! Its only clock is the scene's own, so a show that has looped for months counts as finely as on its first day.

use super::programme::{Moment, Programme};

/// However fast orders come, scenes do not change more than three times a second.
const SHORTEST_STAY_SECONDS: f64 = 0.35;

pub struct Playhead {
    now: Moment,
    /// The scene that it has been told to go to.
    ordered: Option<usize>,
}

impl Playhead {
    pub fn at(programme: &Programme, time: f64) -> Self {
        let time = programme.length().filter(|_| programme.show.loops()).map_or(time, |length| time % length);
        Self { now: programme.moment(time), ordered: None }
    }

    pub fn now(&self) -> Moment {
        self.now
    }

    /// The index of the scene that is playing, or that it has been told to go to.
    pub fn heading(&self) -> usize {
        self.ordered.unwrap_or(self.now.scene)
    }

    /// Changes scene by the show's transition, even under a visitor's hand.
    pub fn go_to(&mut self, scene: usize) {
        self.ordered = Some(scene);
    }

    /// Starts a scene at once.
    pub fn cut_to(&mut self, scene: usize) {
        *self = Self { now: Moment { scene, seconds: 0.0, ..self.now }, ordered: None };
    }

    /// Keeps its place in a programme that has been edited, if that place still exists.
    pub fn fitted_to(&self, programme: &Programme) -> Self {
        let exists = |&scene: &usize| scene < programme.parts.len();
        let stays = exists(&self.now.scene) && {
            // A gallery may have been held past its end.
            let part = &programme.parts[self.now.scene];
            self.now.seconds < part.length() || !part.source.runs_out()
        };
        let scene = Some(self.now.scene).filter(exists).unwrap_or(0);
        let now = Moment { scene, seconds: if stays { self.now.seconds } else { 0.0 }, ..self.now };
        Self { now, ordered: self.ordered.filter(exists) }
    }

    /// Lets time pass. Returns false once a show that does not loop has ended.
    pub fn run(&mut self, seconds: f64, programme: &Programme, is_in_use: bool) -> bool {
        let (part, now) = (&programme.parts[self.now.scene], &mut self.now);
        now.seconds += seconds;
        let following = Some(now.scene + 1).filter(|&next| next < programme.parts.len());
        let next = self.ordered.or(following).or(programme.show.loops().then_some(0));
        let closing = next.map_or(0.0, |next| programme.curtain_seconds(now.scene, next));
        let end = if self.ordered.is_some() { SHORTEST_STAY_SECONDS } else { part.length() };
        // A visitor who keeps tapping a title must still reach what follows it.
        let gives_way = part.source.runs_out() && programme.parts.len() > 1 && next.is_some();
        let is_held = is_in_use && self.ordered.is_none() && !gives_way;

        if is_held || now.seconds < (end - closing).max(end / 2.0) {
            now.covered = (now.covered - seconds / programme.half_transition()).max(0.0);
            // A title that is held would leave the visitor with an empty screen, so it plays again.
            if part.source.runs_out() {
                now.seconds %= part.length();
            }
            return true;
        }
        now.covered = if closing > 0.0 { (now.covered + seconds / closing).min(1.0) } else { 0.0 };
        if now.seconds < end || (closing > 0.0 && now.covered < 1.0) {
            return true;
        }
        next.inspect(|&next| self.cut_to(next)).is_some()
    }
}

#[cfg(test)]
mod tests;
