//! An export's frames in a window: the controls, and the timeline that shows while the pointer is near the bottom.

use crate::engine::View;
use crate::show::Show;
use anyhow::Result;
use glam::{IVec2, UVec2, Vec2, Vec4};
use winit::keyboard::{Key, NamedKey};
use winit::window::Window;

use super::transport::Transport;
use crate::core::input::{Button, Event};
use crate::core::math::PixelRect;
use crate::engine::{Playback, Target};
use crate::gpu::Swapchain;
use crate::render::Overlay;

/// The share of the frame's height, from the bottom, in which the pointer calls up the timeline.
const TIMELINE_ZONE: f32 = 0.12;
const TIMELINE_HEIGHT_PX: i32 = 8;
const TRACK_COLOUR: Vec4 = Vec4::new(0.15, 0.15, 0.15, 0.6);
const PLAYED_COLOUR: Vec4 = Vec4::new(0.98, 0.45, 0.09, 1.0);
const PAGE_FRAMES: i64 = 10;

pub struct Preview {
    transport: Transport,
    /// As shares of the frame.
    pointer: Option<Vec2>,
    scrubbing: bool,
    /// The paused frame that is on screen, and whether its timeline is; none if it must be drawn again.
    on_screen: Option<(u64, bool)>,
    caption: String,
}

impl Preview {
    pub fn new(show: &Show, start: f64) -> Self {
        let transport = Transport::new(start, show.fps(), show.timeline().length(), show.loops());
        Self { transport, pointer: None, scrubbing: false, on_screen: None, caption: String::new() }
    }

    /// Lets time pass. Without a loop it pauses on the last frame, and returns false.
    pub fn run(&mut self, seconds: f64, playback: &Playback) -> bool {
        (self.transport.rate, self.transport.length) = (playback.show().fps(), playback.director.timeline.length());
        let goes_on = self.transport.run(seconds);
        self.transport.paused |= !goes_on;
        goes_on
    }

    /// The time of the frame that it is at.
    pub fn time(&self) -> f64 {
        self.transport.rate.time_of(self.transport.frame())
    }

    /// Whether another frame would look like the last.
    pub fn is_on_screen(&self) -> bool {
        self.transport.paused && self.on_screen == Some((self.transport.frame(), self.shows_timeline()))
    }

    /// Returns whether the window took the frame.
    pub fn draw(&mut self, playback: &mut Playback, view: View, swapchain: &mut Swapchain) -> Result<bool> {
        self.on_screen = None;
        // A frame that stands still gets exactly the trails that it has in an export.
        if self.transport.paused {
            playback.preroll(self.time(), self.transport.rate.time_of(1), None)?;
        }
        let timeline = self.timeline(playback.frame_size());
        let overlays = if self.shows_timeline() { &timeline[..] } else { &[] };
        playback.jump_to(self.time());
        let is_shown = playback.draw(view, Target::Window(swapchain, overlays))?.is_some();
        self.on_screen = (is_shown && self.transport.paused).then_some((self.transport.frame(), self.shows_timeline()));
        Ok(is_shown)
    }

    pub fn press(&mut self, key: Key<&str>) {
        let transport = &mut self.transport;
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

    pub fn point(&mut self, event: Event) {
        match event {
            Event::Press { button: Button::Left } => self.scrubbing = true,
            Event::Release { button: Button::Left } | Event::FocusLost => self.scrubbing = false,
            Event::PointerMove { at } => self.pointer = Some(at),
            Event::PointerLeave if !self.scrubbing => self.pointer = None,
            _ => {}
        }
        if let Some(pointer) = self.pointer.filter(|_| self.scrubbing) {
            self.transport.scrub(pointer.x.into());
        }
    }

    fn shows_timeline(&self) -> bool {
        // A window that gains the focus is told where the pointer is, even if that is outside it.
        let is_near = |at: Vec2| (0.0..=1.0).contains(&at.x) && (1.0 - TIMELINE_ZONE..=1.0).contains(&at.y);
        self.scrubbing || self.pointer.is_some_and(is_near)
    }

    /// The track, and the part of it that has been played.
    fn timeline(&self, frame: UVec2) -> [Overlay; 2] {
        let (end, transport) = (frame.as_ivec2(), &self.transport);
        let track = PixelRect { min: IVec2::new(0, end.y - TIMELINE_HEIGHT_PX), max: end };
        let share = (transport.frame() as f64 + 1.0) / (transport.last_frame() as f64 + 1.0);
        let played = PixelRect { max: end.with_x((f64::from(end.x) * share) as i32), ..track };
        [Overlay::Flat { area: track, colour: TRACK_COLOUR }, Overlay::Flat { area: played, colour: PLAYED_COLOUR }]
    }

    /// Names the paused frame in the window's title.
    pub fn update_caption(&mut self, window: &Window) {
        let transport = &self.transport;
        let (frame, last) = (transport.frame(), transport.last_frame());
        let place = format!(": frame {frame} of {last}, {:.2} s", transport.rate.time_of(frame));
        let caption = format!(
            "emberfield{}{}",
            if transport.paused { &place } else { "" },
            if transport.loops { "" } else { " (no loop)" }
        );
        if caption != self.caption {
            window.set_title(&caption);
            self.caption = caption;
        }
    }
}
