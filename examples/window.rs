//! A scene in your own winit loop: `cargo run --release --example window`
//!
//! A title plays once, and the pointer stirs it. P turns it pink, G changes to the gallery, and T back.

use std::error::Error;
use std::sync::Arc;

use emberfield::{Gallery, Palette, Player, Title};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    let mut app = App { open: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

fn title() -> Title {
    Title::new("EMBER").palette(Palette::Cyan).hold(3.0).r#loop(false)
}

struct App {
    open: Option<(Arc<Window>, Player)>,
    outcome: Outcome,
}

impl App {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Outcome {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("My program"))?);
        self.open = Some((window.clone(), Player::new(event_loop, window, &title())?));
        Ok(())
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Outcome {
        let Some((window, player)) = &mut self.open else { return Ok(()) };
        player.handle(&event)?;
        match event {
            WindowEvent::RedrawRequested if player.is_over() => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                player.draw()?;
                window.request_redraw();
            }
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => match event.text.as_deref() {
                Some("p") => player.set("palette", "pink").unwrap_or_else(|error| eprintln!("{error}")),
                Some("g") => player.play(&Gallery::new())?,
                Some("t") => player.play(&title())?,
                _ => {}
            },
            WindowEvent::CloseRequested => event_loop.exit(),
            _ => {}
        }
        Ok(())
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Outcome) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let outcome = self.open(event_loop);
        self.stop_on_error(event_loop, outcome);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.handle(event_loop, event);
        self.stop_on_error(event_loop, outcome);
    }
}
