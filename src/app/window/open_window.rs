//! One open window: its events in, and its frames out at the profile's pace.

use crate::show::Show;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Fullscreen, Window, WindowId};

use super::lockdown::Lockdown;
use super::pace::Pace;
use super::placement::Placement;
use super::presenter::{Outcome, Presenter};
use super::screen::size_of_window;
use super::{Mode, WindowOptions, display};
use crate::app::panel::Panel;
use crate::gpu::check_validation;

/// How often the hooks run, and the stop flag is looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub struct OpenWindow<'a> {
    presenter: Presenter,
    window: Arc<Window>,
    options: WindowOptions<'a>,
    lockdown: Option<Lockdown>,
    /// A kiosk and a wall keep their windows on their monitors.
    placement: Option<Placement>,
    pace: Pace,
    is_hidden: bool,
    /// What came of the last frame.
    outcome: Outcome,
    next_poll: Instant,
    closes: Option<Instant>,
}

impl<'a> OpenWindow<'a> {
    pub fn open(event_loop: &ActiveEventLoop, show: Show, mut options: WindowOptions<'a>) -> Result<Self> {
        let window = Arc::new(display::open_window(event_loop, &show, options.mode)?);
        let (is_kiosk, wall) = (options.mode == Mode::Kiosk, show.wall.clone());
        let lockdown = is_kiosk.then(|| Lockdown::new(&window));
        let placement = (is_kiosk || wall.is_some()).then(|| Placement::new(window.clone(), is_kiosk));
        let mut presenter = Presenter::open(window.clone(), show, wall, options.mode, options.start)?;
        options.journal.publish()?;
        presenter.playback.journal = std::mem::take(&mut options.journal);
        let now = Instant::now();
        let closes = options.duration.map(|seconds| now + Duration::from_secs_f64(seconds));
        let pace = Pace::new(now);
        let has_panel = presenter.playback.show().stage.panel && placement.is_none();
        let mut open = Self {
            presenter,
            window,
            options,
            lockdown,
            placement,
            pace,
            is_hidden: false,
            outcome: Outcome::Shown,
            next_poll: now,
            closes,
        };
        if has_panel {
            open.toggle_panel();
        }
        Ok(open)
    }

    pub fn handle(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: &WindowEvent) -> Result<()> {
        let seconds = self.pace.step(Instant::now(), self.presenter.playback.show().fps());
        if !self.presenter.run(seconds * self.options.speed) {
            event_loop.exit();
        }
        if self.presenter.profiler.open_panel().is_some_and(|panel| panel.takes(&self.window, event)) {
            return Ok(());
        }
        let is_own = id == self.window.id();
        match (event, &mut self.lockdown) {
            // A wall's windows come and go, and are drawn together.
            (WindowEvent::RedrawRequested | WindowEvent::Occluded(_) | WindowEvent::Destroyed, _) if !is_own => {}
            (WindowEvent::RedrawRequested, _) => return self.draw(),
            (WindowEvent::Occluded(hidden), _) => self.is_hidden = *hidden,
            (WindowEvent::Destroyed, Some(_)) => bail!("the window was destroyed"),
            (_, Some(lockdown)) => lockdown.handle(event_loop, event),
            (WindowEvent::CloseRequested | WindowEvent::Destroyed, None) => event_loop.exit(),
            (WindowEvent::KeyboardInput { event, is_synthetic: false, .. }, None) if event.state.is_pressed() => {
                self.press(event_loop, event);
            }
            _ => {}
        }
        self.presenter.handle(id, event)
    }

    /// Asks for a frame if one is due, and sleeps until there is something to do.
    pub fn schedule(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let now = Instant::now();
        if self.options.stop.load(Ordering::Relaxed) || self.closes.is_some_and(|closes| now >= closes) {
            event_loop.exit();
            return Ok(());
        }
        self.presenter.release_held_move()?;
        if now >= self.next_poll {
            self.next_poll = now + POLL_INTERVAL;
            self.poll(event_loop)?;
        }
        let is_wall = self.presenter.wall.is_some();
        let mut is_idle = !is_wall && (self.is_hidden || size_of_window(&self.window).min_element() == 0);
        if let Some(preview) = &mut self.presenter.preview {
            preview.update_caption(&self.window);
            is_idle |= preview.is_on_screen()
                && self.presenter.playback.is_up_to_date()
                && self.presenter.profiler.open_panel().is_none();
        }
        if !is_idle && self.pace.takes_frame(now, self.presenter.playback.show().fps()) {
            // Wayland asks for no redraw until the last frame has been used, and one that failed never is.
            if is_wall || self.outcome == Outcome::NotShown {
                self.handle(event_loop, self.window.id(), &WindowEvent::RedrawRequested)?;
            } else {
                self.window.request_redraw();
            }
        }
        let wake = if is_idle { self.next_poll } else { self.next_poll.min(self.pace.next_frame) };
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake));
        Ok(())
    }

    fn poll(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        #[cfg(feature = "live-shaders")]
        if self.presenter.playback.gpu().reload_shaders() {
            self.window.request_redraw();
        }
        self.placement.iter_mut().for_each(|placement| placement.enforce(event_loop, &mut self.presenter));
        self.poll_hooks()
    }

    fn poll_hooks(&mut self) -> Result<()> {
        self.options.hooks.poll(&mut self.presenter.playback)?;
        self.presenter.profiler.panel.iter_mut().for_each(|panel| panel.follow(&mut self.presenter.playback.director));
        Ok(())
    }

    fn press(&mut self, event_loop: &ActiveEventLoop, typed: &KeyEvent) {
        let (takes_escape, takes_text) = (self.presenter.playback.takes_escape(), self.presenter.playback.takes_text());
        match (typed.logical_key.as_ref(), &mut self.presenter.preview) {
            (Key::Named(NamedKey::Escape), _) if !typed.repeat && !takes_escape => event_loop.exit(),
            (Key::Character(_), None) if takes_text => {}
            _ if self.placement.is_some() => {}
            (Key::Named(NamedKey::F11) | Key::Character("f" | "F"), _) if !typed.repeat => {
                self.window.set_fullscreen(self.window.fullscreen().xor(Some(Fullscreen::Borderless(None))));
            }
            (Key::Character("p" | "P"), _) if !typed.repeat => self.toggle_panel(),
            (key, Some(preview)) => preview.press(key),
            _ => {}
        }
    }

    fn toggle_panel(&mut self) {
        let make = || Panel::new(&self.window, self.options.hooks.source().clone());
        self.presenter.profiler.panel.get_or_insert_with(make).is_open ^= true;
        self.window.request_redraw();
    }

    fn draw(&mut self) -> Result<()> {
        self.poll_hooks()?;
        if !self.presenter.playback.is_ready() {
            self.options.hooks.expect_delay();
        }
        let start = Instant::now();
        self.outcome = self.presenter.draw()?;
        if self.outcome != Outcome::NotShown {
            self.options.hooks.frame_shown(
                &self.presenter.playback,
                start.elapsed(),
                self.outcome == Outcome::Recovered,
            );
        }
        check_validation()
    }
}
