//! Keeps a kiosk's window over all of its monitor and that monitor awake, and lets only staff close it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{KeyCode, ModifiersState};
use winit::window::{Fullscreen, Window};

use super::display;
use super::x11::Server;
use crate::show::Show;

const ENFORCE_INTERVAL: Duration = Duration::from_secs(1);

pub struct Lockdown {
    window: Arc<Window>,
    x11: Option<Server>,
    modifiers: ModifiersState,
    /// Whether the monitor's absence has been reported.
    misses_monitor: bool,
    next_round: Instant,
}

impl Lockdown {
    pub fn new(window: Arc<Window>) -> Self {
        window.set_cursor_visible(false);
        // On a thread, since a desktop that is still starting can take long to answer.
        std::thread::spawn(ask_desktop_to_stay_awake);
        let (x11, modifiers) = (Server::of(&window), ModifiersState::empty());
        Self { window, x11, modifiers, misses_monitor: false, next_round: Instant::now() }
    }

    /// Ctrl+Alt+Q is the only way out.
    pub fn handle(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) {
        match event {
            WindowEvent::ModifiersChanged(held) => self.modifiers = held.state(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if self.modifiers == ModifiersState::CONTROL | ModifiersState::ALT && is_press_of_q(event) =>
            {
                log::info!("closed with Ctrl+Alt+Q");
                event_loop.exit();
            }
            _ => {}
        }
    }

    /// Undoes whatever a visitor, the desktop or a loose cable has done to the window.
    pub fn enforce(&mut self, event_loop: &ActiveEventLoop, show: &Show) {
        if Instant::now() < self.next_round {
            return;
        }
        self.next_round = Instant::now() + ENFORCE_INTERVAL;
        let named = display::named_monitor(event_loop, show);
        if !std::mem::replace(&mut self.misses_monitor, named.is_err())
            && let Err(error) = &named
        {
            log::warn!("{error:#}; the show plays elsewhere until it is connected");
        }
        let window = &self.window;
        if window.is_minimized() == Some(true) {
            window.set_minimized(false);
        }
        let named = named.ok().flatten();
        if window.fullscreen().is_none() || (named.is_some() && window.current_monitor() != named) {
            window.set_fullscreen(Some(Fullscreen::Borderless(named.clone())));
        }
        if let Some(x11) = &self.x11 {
            let monitor = named.or_else(|| display::default_monitor(event_loop));
            x11.keep_up(window, monitor).unwrap_or_else(|error| log::debug!("the X server did not answer: {error}"));
        }
    }
}

/// By its letter or by its place, for layouts that have no Q.
fn is_press_of_q(typed: &KeyEvent) -> bool {
    let is_q = typed.logical_key.to_text().is_some_and(|text| text.eq_ignore_ascii_case("q"));
    typed.state.is_pressed() && (is_q || typed.physical_key == KeyCode::KeyQ)
}

/// The request lasts as long as the process. On Windows it lasts as long as its thread, which therefore stays.
fn ask_desktop_to_stay_awake() {
    let mut request = keepawake::Builder::default();
    match request.display(true).app_name("emberfield").app_reverse_domain("emberfield").reason("a show").create() {
        Ok(_granted) => loop {
            std::thread::park();
        },
        Err(error) => log::debug!("no desktop took the request to stay awake: {error}"),
    }
}
