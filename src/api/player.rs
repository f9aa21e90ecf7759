//! A scene in the caller's own window.

use crate::settings::Assignment;
use crate::show::{Group, Playhead};
use std::sync::Arc;
use std::time::Instant;

use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, OwnedDisplayHandle};
use winit::window::{Window, WindowId};

use super::Scene;
use super::error::{Error, attempt};
use crate::app::window::{Mode, Pace, Presenter};
use crate::core::math::checked_seconds;

/// Plays a scene in real time, in a window of your own winit 0.30 event loop. `examples/window.rs` is a whole program.
///
/// It fills the window and follows its size, and opens a lost device again. The window, its keys and its closing stay
/// yours, so `fullscreen`, `monitor`, `panel` and a wall have no effect.
pub struct Player {
    presenter: Presenter,
    window: WindowId,
    pace: Pace,
    is_over: bool,
    /// Last, since the surface must go before the connection to the display, which the event loop may have let go of.
    _display: OwnedDisplayHandle,
}

impl Player {
    /// Loads the scene, and opens a device that can draw to the window.
    pub fn new(event_loop: &ActiveEventLoop, window: Arc<Window>, scene: &Scene) -> Result<Self, Error> {
        let id = window.id();
        let presenter = attempt(|| Presenter::open(window, scene.load()?, None, Mode::Live, 0.0))?;
        let (pace, _display) = (Pace::new(Instant::now()), event_loop.owned_display_handle());
        Ok(Self { presenter, window: id, pace, is_over: false, _display })
    }

    /// Hands the scene one of the window's events, so that a visitor can stir a title or travel through a gallery.
    pub fn handle(&mut self, event: &WindowEvent) -> Result<(), Error> {
        self.catch_up();
        attempt(|| self.presenter.handle(self.window, event))
    }

    /// Shows the present moment, at the display's pace. Call it on `RedrawRequested`, and then ask for the next redraw.
    ///
    /// A long gap between calls counts as a tenth of a second, so a scene that is not drawn all but stands still.
    pub fn draw(&mut self) -> Result<(), Error> {
        self.catch_up();
        attempt(|| self.presenter.draw().map(drop))
    }

    /// Plays another scene from its start, on the same device. If it cannot be loaded, the old one plays on.
    pub fn play(&mut self, scene: &Scene) -> Result<(), Error> {
        attempt(|| self.presenter.playback.start(scene.load()?))?;
        self.seek(0.0)
    }

    /// Changes a setting of the scene that is playing, with no restart.
    ///
    /// The next frame has a live setting. For any other, the scene is built again in the background, and plays on
    /// meanwhile; if that fails, the change is logged and taken back. The reference says which settings are live.
    pub fn set(&mut self, name: &str, value: impl ToString) -> Result<(), Error> {
        let director = &mut self.presenter.playback.director;
        attempt(|| director.set(Group::Scene(director.current().id), Assignment::flag(name, value)))
    }

    /// Jumps to a time.
    pub fn seek(&mut self, seconds: f64) -> Result<(), Error> {
        let director = &mut self.presenter.playback.director;
        director.playhead = Playhead::at(&director.timeline, attempt(|| checked_seconds(seconds))?);
        (self.pace, self.is_over) = (Pace::new(Instant::now()), false);
        Ok(())
    }

    /// Whether a scene with `loop` off has ended.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    fn catch_up(&mut self) {
        let seconds = self.pace.step(Instant::now(), self.presenter.playback.show().fps());
        self.is_over = !self.presenter.run(seconds);
    }
}
