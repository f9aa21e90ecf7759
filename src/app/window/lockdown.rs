//! Hides a kiosk's cursor, asks the desktop to keep its monitors awake, and lets only staff close it.

use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{KeyCode, ModifiersState};
use winit::window::Window;

pub struct Lockdown {
    modifiers: ModifiersState,
}

impl Lockdown {
    pub fn new(window: &Window) -> Self {
        window.set_cursor_visible(false);
        // On a thread, since a desktop that is still starting can take long to answer.
        std::thread::spawn(ask_desktop_to_stay_awake);
        Self { modifiers: ModifiersState::empty() }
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
