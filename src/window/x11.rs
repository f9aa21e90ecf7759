//! What a kiosk asks of an X server directly, so that it needs neither a desktop nor a window manager.

use anyhow::Result;
use winit::monitor::MonitorHandle;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, EventMask, InputFocus, ScreenSaver};
use x11rb::rust_connection::RustConnection;

pub struct Server {
    connection: RustConnection,
    root: u32,
    window_id: u32,
}

impl Server {
    /// None on other kinds of display.
    pub fn of(window: &Window) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
        let connected = RustConnection::connect(None);
        let (connection, screen) =
            connected.inspect_err(|error| log::warn!("the screen may go to sleep: {error}")).ok()?;
        Some(Self { root: connection.setup().roots[screen].root, window_id: handle.window as u32, connection })
    }

    /// Restarts the timers of the screen saver and of the monitor's power saving, and keeps the window in front.
    pub fn keep_up(&self, window: &Window, monitor: Option<MonitorHandle>) -> Result<()> {
        self.connection.force_screen_saver(ScreenSaver::RESET)?.check()?;
        let listened_for = self.connection.get_window_attributes(self.root)?.reply()?.all_event_masks;
        if listened_for.contains(EventMask::SUBSTRUCTURE_REDIRECT) {
            // A window manager is running. A panel or a dialog of the desktop is no way out either.
            if !window.has_focus() {
                window.focus_window();
            }
            return Ok(());
        }
        if let Some(monitor) = monitor {
            window.set_outer_position(monitor.position());
            let _ = window.request_inner_size(monitor.size());
        }
        Ok(self.connection.set_input_focus(InputFocus::POINTER_ROOT, self.window_id, CURRENT_TIME)?.check()?)
    }
}
