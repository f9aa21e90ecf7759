//! Where a show is. In a live window it waits for visitors and takes commands.
//!
//! Its only clock is the scene's own, so a show that has looped for months counts as finely as on its first day.

use super::{Moment, Timeline};

/// However fast commands come, scenes do not change more than three times a second.
const SHORTEST_STAY_SECONDS: f64 = 0.35;
/// The next scene is built this long before its turn.
const LOOK_AHEAD_SECONDS: f64 = 10.0;

#[derive(Clone, Copy, Default)]
pub struct Playhead {
    pub now: Moment,
    /// The scene that it has been told to go to, by the show's transition and even while a visitor uses it.
    pub requested: Option<usize>,
}

impl Playhead {
    pub fn at(timeline: &Timeline, time: f64) -> Self {
        let time = timeline.length().filter(|_| timeline.loops).map_or(time, |length| time % length);
        Self { now: timeline.moment(time), requested: None }
    }

    /// The index of the scene that is playing, or that it has been told to go to.
    pub fn heading(&self) -> usize {
        self.requested.unwrap_or(self.now.scene)
    }

    /// Starts a scene at once.
    pub fn cut_to(&mut self, scene: usize) {
        *self = Self { now: Moment { scene, seconds: 0.0, ..self.now }, requested: None };
    }

    /// Keeps its place in an edited show. `new_index` gives each earlier scene's index, if it is still there.
    pub fn fitted_to(&self, timeline: &Timeline, new_index: impl Fn(usize) -> Option<usize>) -> Self {
        let scene = new_index(self.now.scene);
        // A gallery may have been held past its end.
        let stays = scene
            .map(|scene| &timeline.slots[scene])
            .is_some_and(|slot| self.now.seconds < slot.length() || !slot.ends_empty);
        let scene = scene.or(Some(self.now.scene).filter(|&same| same < timeline.slots.len())).unwrap_or(0);
        let now = Moment { scene, seconds: if stays { self.now.seconds } else { 0.0 }, ..self.now };
        Self { now, requested: self.requested.and_then(new_index) }
    }

    /// None after the last scene of a show that does not loop.
    pub fn next(&self, timeline: &Timeline) -> Option<usize> {
        let following = Some(self.now.scene + 1).filter(|&next| next < timeline.slots.len());
        self.requested.or(following).or(timeline.loops.then_some(0))
    }

    /// The next scene, once it is time to build it.
    pub fn upcoming(&self, timeline: &Timeline) -> Option<usize> {
        self.next(timeline).filter(|_| self.now.seconds > self.end(timeline) - LOOK_AHEAD_SECONDS)
    }

    /// Lets time pass. It stays at a scene's end until `is_next_built`. Returns false once the show has ended.
    pub fn run(&mut self, seconds: f64, timeline: &Timeline, is_in_use: bool, is_next_built: bool) -> bool {
        let (slot, next, end) = (&timeline.slots[self.now.scene], self.next(timeline), self.end(timeline));
        let now = &mut self.now;
        now.seconds += seconds;
        let closing = next.map_or(0.0, |next| timeline.covering_seconds(now.scene, next));
        // A visitor who keeps tapping a title must still reach what follows it.
        let gives_way = slot.ends_empty && timeline.slots.len() > 1 && next.is_some();
        let is_held = is_in_use && self.requested.is_none() && !gives_way;
        if is_held || now.seconds < (end - closing).max(end / 2.0) {
            now.covered = (now.covered - seconds / timeline.half_transition).max(0.0);
            // A title that is held would leave the visitor with an empty screen, so it plays again.
            if slot.ends_empty {
                now.seconds %= slot.length();
            }
            return true;
        }
        now.covered = if closing > 0.0 { (now.covered + seconds / closing).min(1.0) } else { 0.0 };
        if now.seconds < end || (closing > 0.0 && now.covered < 1.0) || (next.is_some() && !is_next_built) {
            return true;
        }
        next.inspect(|&next| self.cut_to(next)).is_some()
    }

    fn end(&self, timeline: &Timeline) -> f64 {
        if self.requested.is_some() { SHORTEST_STAY_SECONDS } else { timeline.slots[self.now.scene].length() }
    }
}

#[cfg(test)]
mod tests;
