//! A scripted visitor, who gives the `gallery` benchmark a little of everything to draw.

use std::collections::VecDeque;

use glam::{Vec2, vec2};

use super::pick;
use super::view::GalleryView;
use crate::core::input::{Button, Event, Key};

const MOVES_PER_SECOND: f32 = 60.0;

#[derive(Clone, Copy)]
enum Cue {
    Send(Event),
    /// Moves the pointer onto the node nearest this place in the frame.
    PointNear(Vec2),
}

/// Drags, zooms in, hovers over two nodes, opens a photo, closes it and zooms out.
pub struct Tour {
    cues: VecDeque<(f64, Cue)>,
}

impl Tour {
    /// How long it takes.
    pub const SECONDS: f64 = 12.0;
    /// The zoom to set the gallery up with, at its default place.
    pub const START_ZOOM: f32 = 0.3;

    /// What the visitor does on seeing this view. Call it once a frame, and hand the events to the gallery.
    pub fn events(&mut self, view: &GalleryView) -> Vec<Event> {
        let frame = view.frame.as_vec2();
        let due =
            std::iter::from_fn(|| self.cues.pop_front_if(|(time, _)| *time <= view.time + super::INSTANT_SECONDS));
        due.filter_map(|(_, cue)| match cue {
            Cue::Send(event) => Some(event),
            Cue::PointNear(place) => {
                let node = pick::nearest(view.nodes.iter().copied(), place * frame, f32::MAX)?;
                Some(Event::PointerMove { at: node.screen / frame })
            }
        })
        .collect()
    }

    fn send(&mut self, time: f64, events: impl IntoIterator<Item = Event>) {
        self.cues.extend(events.into_iter().map(|event| (time, Cue::Send(event))));
    }

    /// Sends an event at every move of one second, given the share of that second that has passed.
    fn sweep(&mut self, start: f64, event: impl Fn(f32) -> Event) {
        for share in (1..=MOVES_PER_SECOND as u32).map(|step| step as f32 / MOVES_PER_SECOND) {
            self.send(start + f64::from(share), [event(share)]);
        }
    }

    fn drag(&mut self, start: f64, from: Vec2, to: Vec2) {
        self.send(start, [Event::PointerMove { at: from }, Event::Press { button: Button::Left }]);
        self.sweep(start, |share| Event::PointerMove { at: from.lerp(to, share) });
        self.send(start + 1.0, [Event::Release { button: Button::Left }, Event::PointerLeave]);
    }

    fn zoom(&mut self, start: f64, lines: f32) {
        self.send(start, [Event::PointerMove { at: Vec2::splat(0.5) }, Event::PointerLeave]);
        self.sweep(start, |_| Event::Wheel { lines: lines / MOVES_PER_SECOND });
    }
}

impl Default for Tour {
    fn default() -> Self {
        let mut tour = Self { cues: VecDeque::new() };
        tour.drag(0.0, vec2(0.45, 0.55), vec2(0.53, 0.68));
        tour.zoom(2.0, 6.6);
        tour.drag(4.0, vec2(0.65, 0.65), vec2(0.4, 0.35));
        tour.cues.push_back((6.2, Cue::PointNear(vec2(0.3, 0.4))));
        tour.cues.push_back((7.2, Cue::PointNear(vec2(0.6, 0.6))));
        tour.send(8.2, [Event::Press { button: Button::Left }, Event::Release { button: Button::Left }]);
        tour.send(10.0, [Event::KeyDown { key: Key::Escape }, Event::KeyUp { key: Key::Escape }]);
        tour.zoom(10.8, -4.0);
        tour
    }
}
