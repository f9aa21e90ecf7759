//! The folder in which a show keeps what it writes. Whenever the power goes, each file is either old or new.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

#[derive(Clone)]
pub struct StateFolder(PathBuf);

/// Whether a write waits for the disk.
#[derive(PartialEq)]
pub enum Durability {
    /// The next start needs it.
    Lasting,
    /// It is written again in a moment.
    Fleeting,
}

impl StateFolder {
    /// The chosen folder, or the user's own. It is made when it is first written to.
    pub fn new(chosen: Option<PathBuf>) -> Result<Self> {
        let own = || Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("emberfield"));
        chosen.or_else(own).map(Self).context("this user has no home folder: name a folder with --state")
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Keeps other kiosks out for as long as the file is open. The system closes it however the process ends.
    pub(super) fn claim(&self) -> Result<File> {
        let folder = self.0.display();
        let cannot = || format!("cannot write to the state folder {folder}: name another with --state");
        let lock = fs::create_dir_all(&self.0).and_then(|()| File::create(self.0.join("lock"))).with_context(cannot)?;
        match lock.try_lock() {
            Ok(()) => Ok(lock),
            Err(TryLockError::WouldBlock) => {
                bail!("another kiosk is running from {folder}: stop it, or give this one its own --state folder")
            }
            Err(TryLockError::Error(error)) => Err(error).with_context(cannot),
        }
    }

    /// Replaces a file in one step. The draft has a fixed name, so that those of killed processes never pile up.
    pub(super) fn write(&self, name: &str, contents: &str, durability: Durability) -> io::Result<()> {
        let draft = self.0.join(format!(".{name}.draft"));
        fs::create_dir_all(&self.0)?;
        let mut file = File::create(&draft)?;
        file.write_all(contents.as_bytes())?;
        if durability == Durability::Lasting {
            file.sync_all()?;
        }
        fs::rename(draft, self.0.join(name))
    }
}
