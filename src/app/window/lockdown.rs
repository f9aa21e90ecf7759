//! Keeps a kiosk's window over all of its monitor and that monitor awake, and lets only staff close it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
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
    /// Whether a lasting fault, such as a missing monitor, has been reported.
    has_complained: bool,
    next_round: Instant,
}

impl Lockdown {
    pub fn new(window: Arc<Window>) -> Self {
        window.set_cursor_visible(false);
        // On a thread, since a desktop that is still starting can take long to answer.
        std::thread::spawn(ask_desktop_to_stay_awake);
        let (x11, modifiers) = (Server::of(&window), ModifiersState::empty());
        Self { window, x11, modifiers, has_complained: false, next_round: Instant::now() }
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
        if self.window.is_minimized() == Some(true) {
            self.window.set_minimized(false);
        }
        let outcome = match &mut self.x11 {
            Some(server) => enforce_on_x11(server, &self.window, show),
            None => enforce_elsewhere(event_loop, &self.window, show),
        };
        if !std::mem::replace(&mut self.has_complained, outcome.is_err())
            && let Err(error) = outcome
        {
            log::warn!("{error:#}; the show goes on where it can");
        }
    }
}

/// While the named monitor is missing, this fills another and fails.
fn enforce_on_x11(server: &mut Server, window: &Window, show: &Show) -> Result<()> {
    server.stay_awake()?;
    let outputs = server.outputs()?;
    let names: Vec<_> = outputs.iter().map(|output| output.name.clone()).collect();
    let named = show.stage.monitor.as_deref().map(|wanted| display::place_among(&names, wanted)).transpose();
    let primary = || outputs.iter().position(|output| output.is_primary);
    let chosen = named.as_ref().ok().and_then(|&named| named).or_else(primary).unwrap_or(0);
    outputs.get(chosen).map_or(Ok(()), |output| server.fill(window, output))?;
    named.map(drop)
}

fn enforce_elsewhere(event_loop: &ActiveEventLoop, window: &Window, show: &Show) -> Result<()> {
    let named = display::named_monitor(event_loop, show);
    let monitor = named.as_ref().ok().cloned().flatten();
    if window.fullscreen().is_none() || (monitor.is_some() && window.current_monitor() != monitor) {
        window.set_fullscreen(Some(Fullscreen::Borderless(monitor)));
    }
    named.map(drop)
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
