//! The hidden folder that holds drafts, and the removal of those that a killed process left.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

const PREFIX: &str = ".emberfield-";
/// Locked for as long as the folder is in use. It holds the machine's name, since locks may not cross a network.
const LOCK_NAME: &str = ".lock";

/// Removed on drop, with all that it holds.
pub struct Staging {
    /// First, since Windows removes no folder with an open file in it.
    _lock: File,
    folder: TempDir,
}

impl Staging {
    pub fn inside(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        // A draft gets the old file's mode only when it is published, so nobody else may read it before.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(parent)?;
        let mut lock = File::create(folder.path().join(LOCK_NAME))?;
        // Where the file system has no locks, the file stays empty and the folder is never taken for abandoned.
        if lock.lock().is_ok() {
            lock.write_all(gethostname::gethostname().as_encoded_bytes())?;
        }
        Ok(Self { _lock: lock, folder })
    }

    /// Where the draft of `file` goes; none if `file` is in another folder.
    pub fn path_for(&self, file: &Path) -> Option<PathBuf> {
        let name = file.file_name().filter(|_| file.parent() == self.folder.path().parent())?;
        Some(self.folder.path().join(name))
    }
}

/// Removes the staging folders in `parent` whose process, on this machine, has ended.
pub fn remove_abandoned_drafts(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_staging = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes());
        if is_staging && entry.file_type().is_ok_and(|kind| kind.is_dir()) && is_abandoned(&entry.path()) {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

fn is_abandoned(staging: &Path) -> bool {
    let Ok(mut lock) = File::options().read(true).write(true).open(staging.join(LOCK_NAME)) else { return false };
    let mut machine = Vec::new();
    lock.try_lock().is_ok()
        && lock.read_to_end(&mut machine).is_ok_and(|bytes| bytes > 0)
        && machine == gethostname::gethostname().as_encoded_bytes()
}
