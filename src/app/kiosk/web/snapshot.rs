//! All that the staff page knows, and where the supervisor leaves it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use chrono::{DateTime, FixedOffset};
use tokio::sync::watch;

use crate::app::kiosk::followed_settings::Outline;
use crate::app::kiosk::statistics::Statistics;
use crate::app::kiosk::status::Status;

pub struct Snapshot {
    pub taken: Instant,
    /// When a frame was last shown, or else when the state was entered.
    pub progressed: Instant,
    pub status: Status,
    pub outline: Arc<Outline>,
    /// The supervisor's own, for when no renderer is there to tell.
    pub show_error: Option<String>,
    pub disk_error: Option<String>,
    pub statistics: Statistics,
    pub picture: Option<Arc<Picture>>,
}

impl Snapshot {
    /// Also true where there is nothing to take one of.
    pub fn has_current_picture(&self) -> bool {
        self.status.renderer.is_none() || self.picture.as_ref().is_some_and(|picture| Instant::now() < picture.stale)
    }
}

pub struct Picture {
    /// A `data:` address.
    pub address: String,
    pub taken: DateTime<FixedOffset>,
    /// When a newer one can be had.
    pub stale: Instant,
}

#[derive(Default)]
pub struct Shared {
    pub snapshot: watch::Sender<Option<Arc<Snapshot>>>,
    pub is_picture_wanted: AtomicBool,
}
