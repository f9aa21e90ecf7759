//! The display, its monitors, and opening a window on one.

use std::fmt;

use anyhow::{Context, Result, anyhow};
use serde::Serialize;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window, WindowAttributes, WindowId};

use super::Mode;
use crate::show::Show;

/// A window of the profile's size is shrunk to this share of its monitor, so that its edges can be reached.
const LARGEST_SHARE_OF_MONITOR: f64 = 0.9;

const LIBRARIES_HINT: &str = "Debian and Ubuntu: sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6";

#[derive(Serialize)]
pub struct Monitor {
    pub name: String,
    pub size: [u32; 2],
    pub refresh_hz: Option<f64>,
}

impl fmt::Display for Monitor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, size: [width, height], refresh_hz } = self;
        write!(out, "{name}, {width}x{height}")?;
        refresh_hz.map_or(Ok(()), |hz| write!(out, " at {hz:.0} Hz"))
    }
}

pub(super) fn event_loop() -> Result<EventLoop<()>> {
    let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    let (on_x11, on_wayland) = (is_set("DISPLAY"), is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET"));
    // winit panics without this one.
    #[cfg(target_os = "linux")]
    anyhow::ensure!(
        on_wayland || !on_x11 || xkbcommon_dl::x11::xkbcommon_x11_option().is_some(),
        "a window needs libxkbcommon-x11 ({LIBRARIES_HINT})"
    );
    EventLoop::new().map_err(|error| {
        log::debug!("{error}");
        if on_x11 || on_wayland {
            return anyhow!("the display does not answer, or a library for it is missing ({LIBRARIES_HINT})");
        }
        anyhow!("there is no display to open a window on: run this from a desktop, or render with --out FILE")
    })
}

/// In the order that `--monitor` counts them.
pub fn monitors() -> Result<Vec<Monitor>> {
    struct MonitorList(Vec<Monitor>);
    impl ApplicationHandler for MonitorList {
        fn resumed(&mut self, event_loop: &ActiveEventLoop) {
            self.0.extend(event_loop.available_monitors().map(|monitor| Monitor {
                name: name_of(&monitor),
                size: monitor.size().into(),
                refresh_hz: monitor.refresh_rate_millihertz().map(|millihertz| f64::from(millihertz) / 1e3),
            }));
            event_loop.exit();
        }

        fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
    }
    let mut survey = MonitorList(Vec::new());
    event_loop()?.run_app(&mut survey)?;
    Ok(survey.0)
}

pub(super) fn open_window(event_loop: &ActiveEventLoop, show: &Show, mode: Mode) -> Result<Window> {
    if show.wall.is_some() {
        return create(event_loop, Window::default_attributes().with_visible(false));
    }
    // A kiosk does not wait for a monitor that is still switched off: it moves there later.
    let chosen =
        named_monitor(event_loop, show).or_else(|error| if mode == Mode::Kiosk { Ok(None) } else { Err(error) })?;
    let mut size = show.stage.rotate.rotated_size(show.size()).as_dvec2();
    if let Some(monitor) = chosen.clone().or(event_loop.primary_monitor()).or(event_loop.available_monitors().next()) {
        let room = glam::UVec2::from_array(monitor.size().into()).as_dvec2();
        if mode == Mode::Kiosk {
            size = room.max(glam::DVec2::ONE);
        } else if show.stage.size.is_none() {
            size *= (room * LARGEST_SHARE_OF_MONITOR / size).min_element().clamp(0.1, 1.0);
        }
    }
    let mut attributes = Window::default_attributes();
    attributes = attributes.with_inner_size(PhysicalSize::new(size.x.round() as u32, size.y.round() as u32));
    if let Some(monitor) = &chosen {
        attributes = attributes.with_position(monitor.position());
    }
    let attributes = attributes.with_fullscreen(show.stage.fullscreen.then_some(Fullscreen::Borderless(chosen)));
    create(event_loop, attributes)
}

pub(super) fn create(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Window> {
    event_loop.create_window(attributes.with_title("emberfield")).context("cannot open a window")
}

/// The monitor that the show asks for, if it does.
fn named_monitor(event_loop: &ActiveEventLoop, show: &Show) -> Result<Option<MonitorHandle>> {
    let Some(wanted) = &show.stage.monitor else { return Ok(None) };
    let names: Vec<_> = event_loop.available_monitors().map(|monitor| name_of(&monitor)).collect();
    place_among(&names, wanted).map(|place| event_loop.available_monitors().nth(place))
}

/// Which monitor an index or a name means.
pub(super) fn place_among(names: &[String], wanted: &str) -> Result<usize> {
    let numbered = || names.iter().enumerate();
    numbered().position(|(index, name)| wanted.parse() == Ok(index) || name.eq_ignore_ascii_case(wanted)).with_context(
        || {
            let known: Vec<_> = numbered().map(|(index, name)| format!("{index} ({name})")).collect();
            let hint = if known.is_empty() { "none is on".into() } else { format!("choose from {}", known.join(", ")) };
            format!("no monitor is called '{wanted}': {hint}")
        },
    )
}

pub(super) fn name_of(monitor: &MonitorHandle) -> String {
    monitor.name().unwrap_or_else(|| "unnamed".into())
}

impl crate::gpu::Window for Window {
    /// Wayland then holds back the next redraw until this frame has been used, so a hidden window never blocks.
    fn before_present(&self) {
        self.pre_present_notify();
    }
}
