//! Plays a show in a window.

mod attendant;
mod display;
mod events;
mod governor;
mod lockdown;
mod open_window;
mod pace;
mod presenter;
mod preview;
mod profiler;
mod transport;
mod x11;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

pub use self::attendant::{Follower, PlaybackHooks};
pub use self::display::{Monitor, monitors};
use self::open_window::OpenWindow;
pub use self::pace::Pace;
pub use self::presenter::Presenter;
use crate::engine::{Journal, Programme};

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
pub struct Playback<'a> {
    pub mode: Mode,
    pub attendant: &'a mut dyn PlaybackHooks,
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

/// Returns when the window is closed.
pub fn play(programme: Programme, playback: Playback) -> Result<()> {
    let mut application = Application { waiting: Some((programme, playback)), window: None, outcome: Ok(()) };
    display::event_loop()?.run_app(&mut application)?;
    application.outcome
}

struct Application<'a> {
    /// A window can only be opened from inside the event loop.
    waiting: Option<(Programme, Playback<'a>)>,
    window: Option<OpenWindow<'a>>,
    outcome: Result<()>,
}

impl Application<'_> {
    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for Application<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((programme, playback)) = self.waiting.take() {
            let outcome = OpenWindow::open(event_loop, programme, playback).map(|window| self.window = Some(window));
            self.stop_on_error(event_loop, outcome);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(window) = self.window.as_mut().filter(|_| !event_loop.exiting()) {
            let outcome = window.handle(event_loop, &event);
            self.stop_on_error(event_loop, outcome);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(window) = self.window.as_mut().filter(|_| !event_loop.exiting()) {
            let outcome = window.schedule(event_loop);
            self.stop_on_error(event_loop, outcome);
        }
    }

    /// The surface must go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window = None;
    }
}
