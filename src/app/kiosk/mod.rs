//! A show that runs unattended.
//!
//! A kiosk is two processes. The supervisor opens no window and loads no driver: it starts the renderer, listens to
//! its heartbeat, and starts it again when it dies or hangs. All that must outlive a renderer is the supervisor's too:
//! the log, the status, the opening hours, the statistics and the staff page. In the renderer, the
//! [`KioskController`] applies saved shows and OSC commands, talks to the room's equipment, and sends the heartbeat.

mod controller;
mod equipment;
mod followed_settings;
mod happening;
mod heartbeat;
mod hours;
mod osc;
mod osc_socket;
mod port;
mod renderer;
mod rotating_log;
mod services;
mod show_file;
mod state;
mod statistics;
mod status;
mod supervisor;
mod web;

pub use self::controller::KioskController;
pub use self::followed_settings::FollowedSettings;
pub use self::hours::Clock;
pub use self::renderer::{is_renderer, stop_with_supervisor};
pub use self::state::StateFolder;
pub use self::supervisor::supervise;
