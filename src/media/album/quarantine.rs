//! Sets aside a file that crashes or hangs a decoder, so that a restarted show does not die of it again.
//!
//! A marker stands on disk while a file is decoded, and one that outlives its process is a strike against that
//! version of the file. A power cut leaves markers too. So a suspect gets another try, alone, a decode that returns
//! clears its strikes, and every strike lapses.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io};

use anyhow::{Result, bail};
use parking_lot::{Mutex, RwLock};

use super::cache::hash;
use crate::core::files::Stamp;

const STRIKES_TO_SET_ASIDE: usize = 2;
const STRIKE_LIFETIME: Duration = Duration::from_secs(24 * 3600);
/// Many times what the largest photo takes.
const LONGEST_DECODE: Duration = Duration::from_secs(120);
const SUFFIX: &str = ".decoding";

/// One for the process, since it is the process that a decoder brings down.
pub static QUARANTINE: OnceLock<Quarantine> = OnceLock::new();

/// For a process that is restarted when it dies: keeps markers in a subfolder of `state_folder` from now on, and
/// makes [`check_decoders`] fail once a decode has hung.
pub fn quarantine_in(state_folder: &Path) {
    QUARANTINE.get_or_init(|| Quarantine::open(&state_folder.join("decoding"), LONGEST_DECODE));
}

/// Fails once a decode has hung, in a process that has a quarantine.
pub fn check_decoders() -> Result<()> {
    QUARANTINE.get().map_or(Ok(()), Quarantine::verdict)
}

pub struct Quarantine {
    folder: PathBuf,
    longest_decode: Duration,
    /// The markers that earlier processes left, and when.
    strikes: Mutex<Vec<(PathBuf, SystemTime)>>,
    /// This process's markers, each with its photo and when its decode began.
    running: Mutex<HashMap<PathBuf, (PathBuf, Instant)>>,
    /// Held alone by a suspect, so that its next crash is not blamed on the files beside it.
    company: RwLock<()>,
}

/// Runs a decode with a marker standing.
pub type Watched<'a, T> = &'a dyn Fn(&mut dyn FnMut() -> T) -> T;

impl Quarantine {
    /// A folder that takes no markers costs only the protection.
    pub fn open(folder: &Path, longest_decode: Duration) -> Self {
        let entries = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder));
        let entries = entries.inspect_err(|error| {
            log::warn!(
                "cannot use {}, so a photo that crashes the show will not be set aside: {error}",
                folder.display()
            )
        });
        let markers = entries
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.file_name().to_string_lossy().ends_with(SUFFIX));
        let strikes = markers.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?.modified().ok()?)));
        let (folder, strikes) = (folder.to_owned(), Mutex::new(strikes.collect()));
        Self { folder, longest_decode, strikes, running: Mutex::default(), company: RwLock::new(()) }
    }

    /// Runs `load` unless the photo is set aside. A slow drive is no fault of the file, so `load` reads it unwatched.
    pub fn admit<D, T>(&self, photo: &Path, stamp: Stamp, load: impl FnOnce(Watched<D>) -> Result<T>) -> Result<T> {
        let key = format!("{:016x}-", hash((photo, stamp)));
        // A time in the future comes from a clock that was wrong, and would never lapse.
        self.pardon(|_, time| !time.elapsed().is_ok_and(|age| age < STRIKE_LIFETIME));
        let strikes = self.strikes.lock().iter().filter(|(marker, _)| is_for(marker, &key)).count();
        if strikes >= STRIKES_TO_SET_ASIDE {
            let reason = "the show stopped twice while decoding it, so it is set aside for a day; export it again";
            // As an I/O error, it is tried again without the file changing.
            bail!(io::Error::other(reason));
        }
        let _alone = (strikes > 0).then(|| self.company.write());
        let _together = (strikes == 0).then(|| self.company.read());
        load(&|decode| {
            let marker = self.folder.join(format!("{key}{:08x}{SUFFIX}", fastrand::u32(..)));
            // A full disk costs only the protection.
            fs::write(&marker, photo.as_os_str().as_encoded_bytes()).ok();
            self.running.lock().insert(marker.clone(), (photo.to_owned(), Instant::now()));
            let decoded = decode();
            self.running.lock().remove(&marker);
            fs::remove_file(marker).ok();
            self.pardon(|marker, _| is_for(marker, &key));
            decoded
        })
    }

    /// Fails while a decode hangs. A thread cannot be stopped, so only a restart frees it.
    pub fn verdict(&self) -> Result<()> {
        match self.running.lock().values().find(|(_, start)| start.elapsed() >= self.longest_decode) {
            Some((photo, _)) => bail!("decoding {} does not end; export it again", photo.display()),
            None => Ok(()),
        }
    }

    fn pardon(&self, deserves_it: impl Fn(&Path, SystemTime) -> bool) {
        for (marker, _) in self.strikes.lock().extract_if(.., |(marker, time)| deserves_it(marker, *time)) {
            fs::remove_file(marker).ok();
        }
    }
}

fn is_for(marker: &Path, key: &str) -> bool {
    marker.file_name().is_some_and(|name| name.to_string_lossy().starts_with(key))
}
