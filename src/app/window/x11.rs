//! What a kiosk asks of an X server directly, so that it needs neither a desktop nor a window manager.
//!
//! winit's list of monitors, and its idea of whether a window fills one, do not follow changes on X11.

use anyhow::Result;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask, InputFocus, ScreenSaver,
};
use x11rb::rust_connection::RustConnection;

/// A position on the screen, and a size.
type Area = ([i16; 2], [u16; 2]);

pub struct Server {
    connection: RustConnection,
    root: u32,
    window: u32,
    /// Where the window was, and where it was sent. A window manager that refuses is not fought with.
    last_move: Option<(Area, Area)>,
}

pub struct Output {
    pub name: String,
    pub is_primary: bool,
    area: Area,
}

impl Server {
    /// None on other kinds of display.
    pub fn of(window: &Window) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
        let connected = RustConnection::connect(None);
        let (connection, screen) =
            connected.inspect_err(|error| log::warn!("the screen may go to sleep: {error}")).ok()?;
        Some(Self {
            root: connection.setup().roots[screen].root,
            window: usize::try_from(handle.window).ok()? as u32,
            connection,
            last_move: None,
        })
    }

    /// Restarts the timers of the screen saver and of the monitor's power saving.
    pub fn stay_awake(&self) -> Result<()> {
        Ok(self.connection.force_screen_saver(ScreenSaver::RESET)?.check()?)
    }

    /// The monitors that are switched on, in winit's order.
    pub fn outputs(&self) -> Result<Vec<Output>> {
        let (x, mut outputs) = (&self.connection, Vec::new());
        let primary = x.randr_get_output_primary(self.root)?.reply()?.output;
        for crtc in x.randr_get_screen_resources_current(self.root)?.reply()?.crtcs {
            let crtc = x.randr_get_crtc_info(crtc, CURRENT_TIME)?.reply()?;
            if let Some(&output) = crtc.outputs.first().filter(|_| crtc.width > 0) {
                let name =
                    String::from_utf8_lossy(&x.randr_get_output_info(output, CURRENT_TIME)?.reply()?.name).into();
                outputs.push(Output {
                    name,
                    is_primary: output == primary,
                    area: ([crtc.x, crtc.y], [crtc.width, crtc.height]),
                });
            }
        }
        Ok(outputs)
    }

    /// Has the window fill a monitor, in front of all else and with the keyboard.
    pub fn fill(&mut self, window: &Window, output: &Output) -> Result<()> {
        let x = &self.connection;
        let is_managed =
            x.get_window_attributes(self.root)?.reply()?.all_event_masks.contains(EventMask::SUBSTRUCTURE_REDIRECT);
        let (size, corner) =
            (x.get_geometry(self.window)?.reply()?, x.translate_coordinates(self.window, self.root, 0, 0)?.reply()?);
        let area = ([corner.dst_x, corner.dst_y], [size.width, size.height]);
        let needed_move = (area != output.area).then_some((area, output.area));
        if std::mem::replace(&mut self.last_move, needed_move) != needed_move && needed_move.is_some() {
            let ([left, top], [width, height]) = (output.area.0.map(i32::from), output.area.1.map(u32::from));
            self.ask_for_fullscreen(false)?;
            x.configure_window(self.window, &ConfigureWindowAux::new().x(left).y(top).width(width).height(height))?;
            self.ask_for_fullscreen(true)?;
        }
        if !is_managed {
            x.set_input_focus(InputFocus::POINTER_ROOT, self.window, CURRENT_TIME)?.check()?;
        } else if !window.has_focus() {
            window.focus_window();
        }
        Ok(())
    }

    /// Only a window manager hears this.
    fn ask_for_fullscreen(&self, is_wanted: bool) -> Result<()> {
        let atom = |name: &str| anyhow::Ok(self.connection.intern_atom(false, name.as_bytes())?.reply()?.atom);
        let change = [is_wanted.into(), atom("_NET_WM_STATE_FULLSCREEN")?, 0, 1, 0];
        let message = ClientMessageEvent::new(32, self.window, atom("_NET_WM_STATE")?, change);
        let managers = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        Ok(self.connection.send_event(false, self.root, managers, message)?.check()?)
    }
}
