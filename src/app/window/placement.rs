//! Keeps each window of a kiosk or a wall over all of its monitor, as monitors come and go.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window};

use super::display::{self, place_among};
use super::presenter::Presenter;
use super::screen::Screen;
use super::x11::{Output, Server};
use crate::engine::DisplayFault;

const INTERVAL: Duration = Duration::from_secs(1);

pub struct Placement {
    window: Arc<Window>,
    x11: Option<Server>,
    is_kiosk: bool,
    next_round: Instant,
}

/// A monitor that is switched on.
enum Lit {
    X11(Output),
    Other(MonitorHandle),
}

impl Placement {
    pub fn new(window: Arc<Window>, is_kiosk: bool) -> Self {
        Self { x11: Server::of(&window), window, is_kiosk, next_round: Instant::now() }
    }

    /// Undoes whatever a visitor, the desktop or a loose cable has done to the windows. Each fault is logged once.
    pub fn enforce(&mut self, event_loop: &ActiveEventLoop, presenter: &mut Presenter) {
        if Instant::now() < self.next_round {
            return;
        }
        self.next_round = Instant::now() + INTERVAL;
        // A saved show may change its wall, but not whether it has one.
        if let Some((wall, saved)) = presenter.wall.as_mut().zip(presenter.playback.show().wall.as_ref()) {
            wall.clone_from(saved);
        }
        let outcome = self.place(event_loop, presenter);
        let fault =
            outcome.unwrap_or_else(|error| Some(DisplayFault { message: format!("{error:#}"), no_monitor: false }));
        match (std::mem::replace(&mut presenter.playback.display_fault, fault.clone()), fault) {
            (earlier, Some(fault)) if earlier.as_ref() != Some(&fault) => {
                log::warn!("{}; the show goes on where it can", fault.message)
            }
            (Some(_), None) => log::info!("every monitor is back"),
            _ => {}
        }
    }

    fn place(&mut self, event_loop: &ActiveEventLoop, presenter: &mut Presenter) -> Result<Option<DisplayFault>> {
        let wanted: Vec<String> = match &presenter.wall {
            Some(wall) => wall.monitors.iter().map(|(name, _)| name.clone()).collect(),
            None => presenter.playback.show().stage.monitor.iter().cloned().collect(),
        };
        let lit: Vec<Lit> = match &mut self.x11 {
            Some(server) => {
                self.is_kiosk.then(|| server.stay_awake()).transpose()?;
                server.switch_on(&wanted).unwrap_or_else(|error| log::debug!("cannot switch a monitor on: {error:#}"));
                server.outputs()?.into_iter().map(Lit::X11).collect()
            }
            None => event_loop.available_monitors().map(Lit::Other).collect(),
        };
        let names = Vec::from_iter(lit.iter().map(Lit::name));
        let found = Vec::from_iter(wanted.iter().map(|name| place_among(&names, name).map(|index| &lit[index])));
        let monitor_of = |place: usize| found.get(place)?.as_ref().ok().copied();
        if presenter.wall.is_some() {
            presenter.screens.retain(|screen| monitor_of(screen.place).is_some());
            for (place, monitor) in (0..found.len()).filter_map(|place| Some((place, monitor_of(place)?))) {
                if let Err(index) = presenter.screens.binary_search_by_key(&place, |screen| screen.place) {
                    presenter.screens.insert(index, Screen::new(self.open_on(event_loop, monitor)?, place));
                }
            }
        }
        // While its own monitor is missing, a lone window fills another.
        let current = self.window.current_monitor();
        let fallback = lit.iter().min_by_key(|monitor| monitor.rank(current.as_ref()));
        for (index, Screen { window, place, .. }) in presenter.screens.iter().enumerate() {
            if window.is_minimized() == Some(true) {
                window.set_minimized(false);
            }
            match (monitor_of(*place).or(fallback), &mut self.x11) {
                (Some(Lit::X11(output)), Some(server)) => server.fill(window, output, self.is_kiosk && index == 0)?,
                (Some(Lit::Other(monitor)), _)
                    if window.fullscreen().is_none() || window.current_monitor().as_ref() != Some(monitor) =>
                {
                    window.set_fullscreen(Some(Fullscreen::Borderless(Some(monitor.clone()))))
                }
                _ => {}
            }
        }
        let mut in_use = presenter.screens.iter().filter_map(|screen| monitor_of(screen.place).or(fallback));
        let no_monitor = !in_use.any(Lit::is_connected);
        let missing = found.iter().find_map(|monitor| match monitor {
            Ok(monitor) if monitor.is_connected() => None,
            Ok(monitor) => Some(format!("nothing is connected to {}", monitor.name())),
            Err(error) => Some(error.to_string()),
        });
        let message = missing.or(no_monitor.then(|| "no monitor is connected".into()));
        Ok(message.map(|message| DisplayFault { message, no_monitor }))
    }

    fn open_on(&self, event_loop: &ActiveEventLoop, monitor: &Lit) -> Result<Arc<Window>> {
        let attributes = Window::default_attributes().with_decorations(false);
        let attributes = match monitor {
            Lit::X11(Output { area: ([x, y], [width, height]), .. }) => attributes
                .with_position(PhysicalPosition::new(*x, *y))
                .with_inner_size(PhysicalSize::new(*width, *height)),
            Lit::Other(monitor) => attributes.with_fullscreen(Some(Fullscreen::Borderless(Some(monitor.clone())))),
        };
        display::create(event_loop, attributes)
            .inspect(|window| window.set_cursor_visible(!self.is_kiosk))
            .map(Arc::new)
    }
}

impl Lit {
    fn name(&self) -> String {
        match self {
            Self::X11(output) => output.name.clone(),
            Self::Other(monitor) => display::name_of(monitor),
        }
    }

    /// X keeps drawing to a socket whose cable has been pulled.
    fn is_connected(&self) -> bool {
        !matches!(self, Self::X11(output) if !output.is_connected)
    }

    /// The least is the best for a window that names none.
    fn rank(&self, current: Option<&MonitorHandle>) -> (bool, bool) {
        match self {
            Self::X11(output) => (!output.is_connected, !output.is_primary),
            Self::Other(monitor) => (false, current != Some(monitor)),
        }
    }
}
