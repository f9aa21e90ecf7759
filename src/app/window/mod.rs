//! Plays a show in a window.

mod display;
mod events;
mod governor;
mod hooks;
mod lockdown;
mod open_window;
mod options;
mod pace;
mod placement;
mod presenter;
mod preview;
mod profiler;
mod reloader;
mod screen;
mod test_pattern;
mod transport;
mod x11;

use anyhow::Result;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

pub use self::display::{Monitor, monitors};
pub use self::hooks::PlaybackHooks;
use self::open_window::OpenWindow;
pub use self::options::{Mode, WindowOptions};
pub use self::pace::Pace;
pub use self::presenter::Presenter;
pub use self::reloader::{Reloader, verify_changes};
use crate::show::Show;

/// Returns when the window is closed.
pub fn play(show: Show, options: WindowOptions) -> Result<()> {
    let mut application = Application { waiting: Some((show, options)), window: None, outcome: Ok(()) };
    display::event_loop()?.run_app(&mut application)?;
    application.outcome
}

struct Application<'a> {
    /// A window can only be opened from inside the event loop.
    waiting: Option<(Show, WindowOptions<'a>)>,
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
        if let Some((show, options)) = self.waiting.take() {
            let outcome = OpenWindow::open(event_loop, show, options).map(|window| self.window = Some(window));
            self.stop_on_error(event_loop, outcome);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        if let Some(window) = self.window.as_mut().filter(|_| !event_loop.exiting()) {
            let outcome = window.handle(event_loop, id, &event);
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
