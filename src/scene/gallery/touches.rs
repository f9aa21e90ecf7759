//! Keeps the presses that are meant for the controls, and strangers' touches, away from the gestures.

use arrayvec::ArrayVec;
use glam::Vec2;

use super::widget::{Action, Plate, Widget};
use crate::core::input::{Button, Event};
use crate::core::math::Rect;

/// Some screens report each touch again as a mouse, within this long.
const ECHO_SECONDS: f64 = 0.3;
const MOST_CONTACTS: usize = 10;
/// A fainter control is on its way in or out, and takes no press.
const LEAST_OPACITY: f32 = 0.3;

#[derive(Default)]
pub struct Touches {
    /// The widgets as they were last laid out.
    pub targets: Vec<Widget>,
    /// Whether the visitor last used a finger, as opposed to a mouse.
    pub is_by_touch: bool,
    touch_time: Option<f64>,
    pointer: Vec2,
    captured: ArrayVec<Captured, MOST_CONTACTS>,
}

struct Captured {
    /// None for the mouse.
    finger: Option<u64>,
    /// What it landed on, for as long as it stays there.
    control: Option<(Action, Rect)>,
}

pub enum Verdict {
    /// It is for the gestures.
    Pass,
    Drop,
    Act(Action),
}

impl Touches {
    pub fn covers(&self, pixel: Vec2) -> bool {
        self.target_at(pixel).is_some()
    }

    pub fn let_go(&mut self) {
        self.captured.clear();
    }

    /// A finger that lands outside `stage`, where there is one, is another visitor's.
    pub fn sort(&mut self, event: Event, time: f64, frame: Vec2, stage: Option<Rect>) -> Verdict {
        let is_echo = self.touch_time.is_some_and(|then| time - then < ECHO_SECONDS);
        if matches!(event, Event::TouchStart { .. } | Event::TouchEnd { .. }) {
            (self.is_by_touch, self.touch_time) = (true, Some(time));
        }
        match event {
            Event::PointerMove { .. } | Event::Press { .. } | Event::Release { .. } if is_echo => Verdict::Drop,
            Event::PointerMove { at } => {
                (self.pointer, self.is_by_touch) = (at * frame, false);
                self.follow(None, self.pointer);
                Verdict::Pass
            }
            Event::Press { button: Button::Left } => self.land(None, self.pointer, false),
            Event::TouchStart { id, at } => {
                self.land(Some(id), at * frame, stage.is_some_and(|stage| !stage.contains(at * frame)))
            }
            Event::TouchMove { id, at } if self.follow(Some(id), at * frame) => Verdict::Drop,
            Event::Release { button: Button::Left } => self.lift(None),
            Event::TouchEnd { id } => self.lift(Some(id)),
            Event::TouchCancel { id } if !matches!(self.lift(Some(id)), Verdict::Pass) => Verdict::Drop,
            _ => Verdict::Pass,
        }
    }

    /// A press may miss a button by half the gap to the next.
    fn target_at(&self, pixel: Vec2) -> Option<&Widget> {
        let is_solid = |widget: &&Widget| widget.opacity > LEAST_OPACITY && widget.plate != Plate::Label;
        self.targets
            .iter()
            .rev()
            .filter(is_solid)
            .find(|widget| widget.rect.grown(0.22 * widget.text_px).contains(pixel))
    }

    fn land(&mut self, finger: Option<u64>, pixel: Vec2, is_stray: bool) -> Verdict {
        self.captured.retain(|it| it.finger != finger && it.finger.is_some());
        let target = self.target_at(pixel);
        if target.is_none() && !is_stray {
            return Verdict::Pass;
        }
        let control = target.and_then(|widget| Some((widget.action?, widget.rect.grown(widget.text_px))));
        self.captured.truncate(MOST_CONTACTS - 1);
        self.captured.insert(0, Captured { finger, control });
        Verdict::Drop
    }

    /// Returns whether it is captured.
    fn follow(&mut self, finger: Option<u64>, pixel: Vec2) -> bool {
        let captured = self.captured.iter_mut().find(|it| it.finger == finger);
        captured.map(|it| it.control.take_if(|(_, rect)| !rect.contains(pixel))).is_some()
    }

    fn lift(&mut self, finger: Option<u64>) -> Verdict {
        let Some(index) = self.captured.iter().position(|it| it.finger == finger) else { return Verdict::Pass };
        self.captured.remove(index).control.map_or(Verdict::Drop, |(action, _)| Verdict::Act(action))
    }
}
