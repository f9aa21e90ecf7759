//! A show that runs unattended.
//!
//! A kiosk is two processes. The supervisor opens no window and loads no driver: it starts the renderer, listens to
//! its heartbeat, starts it again when it dies or hangs, and writes the log and the status file. In the renderer, the
//! [`KioskController`] applies saved shows and OSC commands, and sends the heartbeat.

mod controller;
mod heartbeat;
mod osc;
mod renderer;
mod rotating_log;
mod show_file;
mod state;
mod status;
mod supervisor;

pub use self::renderer::{is_renderer, stop_with_supervisor};

pub use self::controller::KioskController;
pub use self::state::StateFolder;
pub use self::supervisor::supervise;
