//! When each scene plays if nobody holds it up, and the transitions between them.

use std::ops::Range;

use glam::Vec4;

use super::{PlaySettings, SceneEntry, Transition};

/// How long a scene with no end of its own plays when another follows it.
const DEFAULT_SCENE_SECONDS: f64 = 60.0;

pub struct Timeline {
    pub(super) slots: Vec<Slot>,
    pub loops: bool,
    pub transition: Transition,
    /// How long a transition takes to cover the picture, and as long again to uncover the next.
    pub(super) half_transition: f64,
}

pub(super) struct Slot {
    /// In seconds of the show. The last may have no end.
    span: Range<f64>,
    pub ends_empty: bool,
    background: Option<Vec4>,
    /// Whether the next scene shows its end.
    falls: bool,
}

/// A place in a show.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    /// The scene's index.
    pub scene: usize,
    /// Since that scene began.
    pub seconds: f64,
    /// How far a transition has covered the picture, from 0 to 1.
    pub covered: f64,
}

impl Slot {
    pub fn length(&self) -> f64 {
        self.span.end - self.span.start
    }
}

impl Timeline {
    pub(super) fn new(scenes: &[SceneEntry], play: &PlaySettings, loops: bool) -> Self {
        let mut end = 0.0;
        let slot = |(index, SceneEntry { spec, kind, .. }): (usize, &SceneEntry)| {
            let (start, endless) = (end, if index + 1 < scenes.len() { DEFAULT_SCENE_SECONDS } else { f64::INFINITY });
            end += spec.length().unwrap_or(endless);
            let falls = scenes.get(index + 1).is_some_and(|next| play.transition.falls(kind, next.kind));
            Slot { falls, span: start..end, ends_empty: spec.ends_empty(), background: spec.background() }
        };
        Self {
            slots: scenes.iter().enumerate().map(slot).collect(),
            loops,
            transition: play.transition,
            half_transition: play.transition_duration / 2.0,
        }
    }

    /// In seconds; none if the last scene never ends.
    pub fn length(&self) -> Option<f64> {
        self.slots.last().map(|last| last.span.end).filter(|end| end.is_finite())
    }

    pub fn start_of(&self, scene: usize) -> f64 {
        self.slots[scene].span.start
    }

    /// The index of the scene that plays at a time. The last plays on past its end.
    pub fn scene_at(&self, time: f64) -> usize {
        self.slots.partition_point(|slot| slot.span.start <= time).saturating_sub(1)
    }

    pub fn moment(&self, time: f64) -> Moment {
        let scene = self.scene_at(time);
        let nearby = self.scene_at(time - self.half_transition).max(1)..=self.scene_at(time + self.half_transition);
        let changes = nearby.filter(|&next| self.covering_seconds(next - 1, next) > 0.0);
        let nearest = changes.fold(f64::INFINITY, |nearest, next| nearest.min((self.start_of(next) - time).abs()));
        Moment { scene, seconds: time - self.start_of(scene), covered: (1.0 - nearest / self.half_transition).max(0.0) }
    }

    /// How long the picture takes to be covered between two scenes. Those on one plain background need no transition.
    pub(super) fn covering_seconds(&self, from: usize, to: usize) -> f64 {
        let is_seamless = self.slots[from].background.is_some_and(|colour| Some(colour) == self.slots[to].background);
        let falls = self.slots[from].falls && to == from + 1;
        if is_seamless || falls || self.transition == Transition::Cut { 0.0 } else { self.half_transition }
    }
}
