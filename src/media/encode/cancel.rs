//! Waiting that Ctrl-C can end.

use crate::core::error::Cancelled;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, ensure};

/// How often a wait looks at the flag.
pub const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Fails once `cancel` is set.
pub fn check(cancel: &AtomicBool) -> Result<()> {
    ensure!(!cancel.load(Ordering::Relaxed), Cancelled("the export was interrupted".into()));
    Ok(())
}

/// The next message, or `None` once the sender has gone.
pub fn receive<T>(receiver: &Receiver<T>, cancel: &AtomicBool) -> Result<Option<T>> {
    loop {
        check(cancel)?;
        match receiver.recv_timeout(POLL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => {}
            outcome => return Ok(outcome.ok()),
        }
    }
}
