//! The preview's controls, and the timeline that shows along the bottom while the pointer is near it.

use glam::{IVec2, UVec2, Vec2, Vec4};
use winit::keyboard::{Key, NamedKey};

use super::transport::Transport;
use crate::input::{Button, Event};
use crate::math::PixelRect;
use crate::render::Patch;

/// The share of the frame's height, from the bottom, in which the pointer calls up the timeline.
const TIMELINE_ZONE: f32 = 0.12;
const TIMELINE_HEIGHT_PX: i32 = 8;
const TRACK_COLOUR: Vec4 = Vec4::new(0.15, 0.15, 0.15, 0.6);
const PLAYED_COLOUR: Vec4 = Vec4::new(0.98, 0.45, 0.09, 1.0);
const PAGE_FRAMES: i64 = 10;

#[derive(Default)]
pub struct Preview {
    /// As shares of the frame.
    pointer: Option<Vec2>,
    scrubbing: bool,
}

impl Preview {
    pub fn press(key: Key<&str>, transport: &mut Transport) {
        match key {
            Key::Named(NamedKey::Space) => transport.toggle_pause(),
            Key::Named(NamedKey::ArrowRight) | Key::Character(".") => transport.step(1),
            Key::Named(NamedKey::ArrowLeft) | Key::Character(",") => transport.step(-1),
            Key::Named(NamedKey::ArrowUp) => transport.step(PAGE_FRAMES),
            Key::Named(NamedKey::ArrowDown) => transport.step(-PAGE_FRAMES),
            Key::Named(NamedKey::Home) => transport.scrub(0.0),
            Key::Named(NamedKey::End) => transport.scrub(1.0),
            Key::Character("l" | "L") => transport.loops = !transport.loops,
            _ => {}
        }
    }

    pub fn point(&mut self, event: Event, transport: &mut Transport) {
        match event {
            Event::Press { button: Button::Left } => self.scrubbing = true,
            Event::Release { button: Button::Left } | Event::FocusLost => self.scrubbing = false,
            Event::PointerMove { at } => self.pointer = Some(at),
            Event::PointerLeave if !self.scrubbing => self.pointer = None,
            _ => {}
        }
        if let Some(pointer) = self.pointer.filter(|_| self.scrubbing) {
            transport.scrub(pointer.x.into());
        }
    }

    pub fn shows_timeline(&self) -> bool {
        self.scrubbing || self.pointer.is_some_and(|pointer| pointer.y > 1.0 - TIMELINE_ZONE)
    }

    /// The track, and the part of it that has been played.
    pub fn timeline(frame: UVec2, transport: &Transport) -> [Patch; 2] {
        let end = frame.as_ivec2();
        let track = PixelRect { min: IVec2::new(0, end.y - TIMELINE_HEIGHT_PX), max: end };
        let share = (transport.frame() as f64 + 1.0) / (transport.last_frame() as f64 + 1.0);
        let played = PixelRect { max: end.with_x((f64::from(end.x) * share) as i32), ..track };
        [Patch { area: track, colour: TRACK_COLOUR }, Patch { area: played, colour: PLAYED_COLOUR }]
    }

    /// The window's title.
    pub fn caption(transport: &Transport) -> String {
        let (frame, last) = (transport.frame(), transport.last_frame());
        let place = format!(": frame {frame} of {last}, {:.2} s", transport.rate.time_of(frame));
        format!(
            "emberfield{}{}",
            if transport.paused { &place } else { "" },
            if transport.loops { "" } else { " (no loop)" }
        )
    }
}
