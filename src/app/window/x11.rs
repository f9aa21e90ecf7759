//! What a kiosk or a wall asks of an X server directly, so that it needs neither a desktop nor a window manager.
//!
//! winit's list of monitors, and its idea of whether a window fills one, do not follow changes on X11.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::randr::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask, InputFocus, ScreenSaver,
};
use x11rb::rust_connection::RustConnection;

use super::display::place_among;

const PROBE_INTERVAL: Duration = Duration::from_secs(4);

/// A position on the screen, and a size.
type Area = ([i16; 2], [u16; 2]);

pub struct Server {
    connection: RustConnection,
    root: u32,
    /// Where each window was, and where it was sent. A window manager that refuses is not fought with.
    last_moves: HashMap<u32, (Area, Area)>,
    next_probe: Instant,
}

pub struct Output {
    pub name: String,
    pub is_primary: bool,
    pub is_connected: bool,
    pub area: Area,
}

impl Server {
    /// None on other kinds of display.
    pub fn of(window: &Window) -> Option<Self> {
        id_of(window)?;
        let connected = RustConnection::connect(None);
        let (connection, screen) =
            connected.inspect_err(|error| log::warn!("the screen may go to sleep: {error}")).ok()?;
        Some(Self {
            root: connection.setup().roots[screen].root,
            connection,
            last_moves: HashMap::new(),
            next_probe: Instant::now(),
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
                let info = x.randr_get_output_info(output, CURRENT_TIME)?.reply()?;
                outputs.push(Output {
                    is_connected: info.connection != randr::Connection::DISCONNECTED,
                    name: String::from_utf8_lossy_owned(info.name),
                    is_primary: output == primary,
                    area: ([crtc.x, crtc.y], [crtc.width, crtc.height]),
                });
            }
        }
        Ok(outputs)
    }

    /// Switches on the connected monitors that have these names, or the first if there are too few to show anything.
    ///
    /// A bare server never does that for one that comes after it has started. A desktop does, and is left to.
    pub fn switch_on(&mut self, wanted: &[String]) -> Result<()> {
        let (x, lit) = (&self.connection, self.outputs()?);
        let (names, connected) =
            (Vec::from_iter(lit.iter().map(|it| it.name.clone())), lit.iter().filter(|it| it.is_connected).count());
        let missing = Vec::from_iter(
            wanted.iter().filter(|name| !place_among(&names, name).is_ok_and(|it| lit[it].is_connected)),
        );
        if missing.is_empty() && connected > 0 {
            return Ok(());
        }
        // Not every driver tells of a new cable, but probing for one can hold up a frame.
        if Instant::now() >= self.next_probe {
            self.next_probe = Instant::now() + PROBE_INTERVAL;
            x.randr_get_screen_resources(self.root)?.reply()?;
        }
        if self.is_managed()? {
            return Ok(());
        }
        let resources = x.randr_get_screen_resources_current(self.root)?.reply()?;
        let takes_any = connected == 0 || missing.iter().any(|name| name.parse::<usize>().is_ok());
        let mut dark = Vec::new();
        for &output in &resources.outputs {
            let info = x.randr_get_output_info(output, CURRENT_TIME)?.reply()?;
            let is_named = missing.iter().any(|name| name.as_bytes().eq_ignore_ascii_case(&info.name));
            if info.connection == randr::Connection::CONNECTED && info.crtc == 0 && (is_named || takes_any) {
                dark.push((!is_named, output, info));
            }
        }
        let Some((_, output, info)) = dark.into_iter().min_by_key(|&(is_unnamed, ..)| is_unnamed) else {
            return Ok(());
        };
        // The size of the show's other monitors, or else its preferred mode, which comes first.
        let size = wanted.iter().find_map(|name| place_among(&names, name).ok()).map(|index| lit[index].area.1);
        let modes = info.modes.iter().filter_map(|&id| resources.modes.iter().find(|mode| mode.id == id));
        let mode = modes.min_by_key(|mode| Some([mode.width, mode.height]) != size).context("it has no mode")?;
        let is_free = |&&crtc: &&u32| {
            x.randr_get_crtc_info(crtc, CURRENT_TIME).is_ok_and(|it| it.reply().is_ok_and(|it| it.outputs.is_empty()))
        };
        let &crtc = info.crtcs.iter().find(is_free).context("the GPU drives no more monitors")?;
        let overlaps = |left: i16| {
            lit.iter().any(|Output { area: ([x, _], [width, _]), .. }| {
                i32::from(left) < i32::from(*x) + i32::from(*width)
                    && i32::from(*x) < i32::from(left) + i32::from(mode.width)
            })
        };
        let edges = lit.iter().map(|Output { area: ([x, _], [width, _]), .. }| x.saturating_add_unsigned(*width));
        let left = edges.chain([0]).filter(|&left| !overlaps(left)).min().unwrap_or(0);
        let screen = x.get_geometry(self.root)?.reply()?;
        let [width, height] =
            [screen.width.max(mode.width.saturating_add_signed(left)), screen.height.max(mode.height)];
        // At 96 pixels an inch.
        let millimetres = |pixels: u16| u32::from(pixels) * 254 / 960;
        x.randr_set_screen_size(self.root, width, height, millimetres(width), millimetres(height))?.check()?;
        let upright = randr::Rotation::ROTATE0;
        x.randr_set_crtc_config(crtc, CURRENT_TIME, resources.config_timestamp, left, 0, mode.id, upright, &[output])?
            .reply()?;
        log::info!("switched on the monitor {}", String::from_utf8_lossy(&info.name));
        Ok(())
    }

    /// Has a window fill a monitor, and perhaps take the keyboard.
    pub fn fill(&mut self, window: &Window, output: &Output, takes_keyboard: bool) -> Result<()> {
        let (x, id, is_managed) = (&self.connection, id_of(window).context("it is no X window")?, self.is_managed()?);
        let (size, corner) = (x.get_geometry(id)?.reply()?, x.translate_coordinates(id, self.root, 0, 0)?.reply()?);
        let area = ([corner.dst_x, corner.dst_y], [size.width, size.height]);
        let needed_move = (area != output.area).then_some((area, output.area));
        let last_move = self.last_moves.remove(&id);
        self.last_moves.extend(needed_move.map(|needed| (id, needed)));
        if last_move != needed_move && needed_move.is_some() {
            let ([left, top], [width, height]) = (output.area.0.map(i32::from), output.area.1.map(u32::from));
            self.ask_for_fullscreen(id, false)?;
            x.configure_window(id, &ConfigureWindowAux::new().x(left).y(top).width(width).height(height))?;
            self.ask_for_fullscreen(id, true)?;
        } else if is_managed && needed_move.is_none() {
            self.ask_for_fullscreen(id, true)?;
        }
        if takes_keyboard && !is_managed {
            x.set_input_focus(InputFocus::POINTER_ROOT, id, CURRENT_TIME)?.check()?;
        } else if takes_keyboard && !window.has_focus() {
            window.focus_window();
        }
        Ok(())
    }

    fn is_managed(&self) -> Result<bool> {
        Ok(self
            .connection
            .get_window_attributes(self.root)?
            .reply()?
            .all_event_masks
            .contains(EventMask::SUBSTRUCTURE_REDIRECT))
    }

    /// Only a window manager hears this.
    fn ask_for_fullscreen(&self, id: u32, is_wanted: bool) -> Result<()> {
        let atom = |name: &str| anyhow::Ok(self.connection.intern_atom(false, name.as_bytes())?.reply()?.atom);
        let change = [is_wanted.into(), atom("_NET_WM_STATE_FULLSCREEN")?, 0, 1, 0];
        let message = ClientMessageEvent::new(32, id, atom("_NET_WM_STATE")?, change);
        let managers = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        Ok(self.connection.send_event(false, self.root, managers, message)?.check()?)
    }
}

fn id_of(window: &Window) -> Option<u32> {
    let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
    usize::try_from(handle.window).ok().map(|id| id as u32)
}
