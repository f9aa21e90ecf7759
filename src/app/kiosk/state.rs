//! The folder in which a show keeps what it writes. Every write is atomic, so a power cut damages no file.

use std::fs::{self, File, TryLockError};

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::core::files::{self, Draft};

#[derive(Clone)]
pub struct StateFolder(PathBuf);

impl StateFolder {
    /// The chosen folder, or the per-user default. It is made when it is first written to.
    pub fn new(chosen: Option<PathBuf>) -> Result<Self> {
        let own = || Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("emberfield"));
        chosen.or_else(own).map(Self).context("this user has no home folder: name a folder with --state")
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Keeps other kiosks out until the file is closed, which the system does however the process ends.
    ///
    /// A folder that cannot be made or locked gives `None`, and the show plays without a lock.
    pub(super) fn claim(&self) -> Result<Option<File>> {
        fs::create_dir_all(&self.0).ok();
        // Unix locks the folder itself, which works while it is read-only and survives its files being deleted.
        // Windows locks only files, but lets nobody delete an open one.
        let lock = if cfg!(unix) { File::open(&self.0) } else { File::create(self.0.join("lock")) };
        let Ok(lock) = lock else { return Ok(None) };
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!(
                "another kiosk is running from {}: stop it, or give this one its own --state folder",
                self.0.display()
            );
        }
        files::remove_abandoned_drafts(&self.0);
        Ok(Some(lock))
    }

    pub(super) fn check_writable(&self) -> Result<()> {
        Draft::disposable(&self.0.join("status.json")).map(drop)
    }
}
