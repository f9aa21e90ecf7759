//! A folder for as long as a show lasts: its latest album, its thumbnails, and the files that cannot be shown.

use crate::core::files::Stamps;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::{io, thread};

use anyhow::Result;
use parking_lot::Mutex;

use super::cache::{self, Cache};
use super::date::{Date, WrittenDate};
use super::follower::Follower;
use super::{Album, CaptionSource, Captioner, Catalogue, Entry, FolderScan, Skipped};
use crate::core::files::{Stamp, stamp};
use crate::media::picture::{FORMATS, time_taken};

/// How a show that is playing bears a folder's faults. By default they are errors.
#[derive(Clone, Default)]
pub struct Recovery {
    /// Whether a missing folder counts as empty. A drive may be mounted later.
    pub awaits_folder: bool,
    /// Where the last good caption tables are kept for the next start.
    pub state_folder: Option<PathBuf>,
}

pub struct PhotoLibrary {
    /// None for the built-in photos.
    folder: Option<PathBuf>,
    pub(super) cache: Option<Cache>,
    captioner: Mutex<Captioner>,
    state: Mutex<State>,
    following: Once,
    /// The date inside each photo, with the version of its file that it was read from.
    own_dates: Mutex<HashMap<usize, (Stamp, Option<Date>)>>,
}

#[derive(Default)]
struct State {
    edition: u64,
    album: Album,
    skipped: Vec<Skipped>,
    faults: BTreeMap<usize, Fault>,
    tables: Vec<PathBuf>,
    table_error: Option<String>,
    /// What the log was last told about the folder.
    remarks: Vec<(log::Level, String)>,
}

/// Why a photo could not be loaded.
struct Fault {
    reason: String,
    /// The version of the file that is not worth decoding again.
    lasts_for: Stamp,
}

impl PhotoLibrary {
    /// The built-in photos.
    pub fn demo(captions: CaptionSource) -> Arc<Self> {
        let state = Mutex::new(State { album: Album::demo(captions), ..State::default() });
        Arc::new(Self {
            folder: None,
            cache: None,
            captioner: Mutex::default(),
            state,
            following: Once::new(),
            own_dates: Mutex::default(),
        })
    }

    /// Lists a folder and its subfolders and reads their captions; no photo is decoded.
    /// Thumbnails are kept between runs in a private subfolder of `cache_folder`.
    pub fn open(
        folder: &Path,
        captions: CaptionSource,
        recovery: &Recovery,
        cache_folder: Option<&Path>,
    ) -> Result<Arc<Self>> {
        Self::with_cache(
            folder,
            captions,
            recovery,
            cache_folder.map(|parent| Cache::new(parent, folder, cache::LIMIT_BYTES)),
        )
    }

    pub(super) fn with_cache(
        folder: &Path,
        captions: CaptionSource,
        recovery: &Recovery,
        cache: Option<Cache>,
    ) -> Result<Arc<Self>> {
        let captioner = Mutex::new(Captioner::new(captions, recovery.state_folder.clone()));
        let library = Self {
            folder: Some(folder.to_owned()),
            cache,
            captioner,
            state: Mutex::default(),
            following: Once::new(),
            own_dates: Mutex::default(),
        };
        match library.scan(folder) {
            Err(error) if !recovery.awaits_folder || !error.is::<io::Error>() => return Err(error),
            scan => library.adopt(folder, scan),
        }
        Ok(Arc::new(library))
    }

    /// From now on, and for as long as the library lives, another thread keeps its album up to date.
    pub fn follow(self: &Arc<Self>) {
        let Some(folder) = &self.folder else { return };
        self.following.call_once(|| {
            let (library, folder, mut follower) = (Arc::downgrade(self), folder.to_owned(), Follower::default());
            thread::spawn(move || {
                while let Some(pause) = library.upgrade().map(|library| follower.poll(|| library.rescan(&folder))) {
                    thread::sleep(pause);
                }
            });
        });
    }

    pub fn album(&self) -> Album {
        self.state.lock().album.clone()
    }

    /// It has those of the photos' own dates that have been read so far.
    pub fn catalogue(&self) -> Catalogue {
        let dates = self.own_dates.lock().clone();
        Catalogue::new(self.album(), |entry| dates.get(&entry.number)?.1)
    }

    /// Reads the date inside each photo that no table dates, unless its file is as it was the last time.
    pub fn read_own_dates(&self) {
        let known = self.own_dates.lock().clone();
        let read = |entry: &Entry| {
            let path = entry.path().filter(|_| entry.facts.date.is_none())?;
            let (now, taken) = (stamp(path), || WrittenDate::parse(&time_taken(path)?).ok()?.date());
            let unchanged = known.get(&entry.number).filter(|(then, _)| *then == now);
            Some((entry.number, unchanged.copied().unwrap_or_else(|| (now, taken()))))
        };
        let dates: HashMap<_, _> = self.album().photos.iter().filter_map(read).collect();
        if dates != known {
            *self.own_dates.lock() = dates;
            self.state.lock().edition += 1;
        }
    }

    /// Grows whenever the album, its dates or its broken photos change.
    pub fn edition(&self) -> u64 {
        self.state.lock().edition
    }

    /// The photos whose last loading failed.
    pub fn broken(&self) -> Vec<usize> {
        self.state.lock().faults.keys().copied().collect()
    }

    /// The files that are not shown: those that are no photos, and the photos that have failed so far.
    pub fn skipped(&self) -> Vec<Skipped> {
        let State { album, skipped, faults, .. } = &*self.state.lock();
        let broken = faults.iter().filter_map(|(&photo, fault)| {
            Some(Skipped { file: album.name(photo)?.to_owned(), reason: fault.reason.clone() })
        });
        broken.chain(skipped.iter().cloned()).collect()
    }

    /// Why a caption table is not shown as it was last saved.
    pub fn table_error(&self) -> Option<String> {
        self.state.lock().table_error.clone()
    }

    /// The photos, their sidecars and the caption tables.
    pub fn files(&self) -> Vec<PathBuf> {
        let State { album, tables, .. } = &*self.state.lock();
        let of_photos = album
            .photos
            .iter()
            .flat_map(|photo| photo.path().into_iter().chain(photo.sidecars.iter().map(PathBuf::as_path)));
        of_photos.map(Path::to_owned).chain(tables.iter().cloned()).collect()
    }

    pub(super) fn rescan(&self, folder: &Path) -> Option<Stamps> {
        let mut scan = self.scan(folder);
        let stamps = scan.as_mut().ok().map(|scan| std::mem::take(&mut scan.stamps));
        self.adopt(folder, scan);
        self.read_own_dates();
        stamps
    }

    fn scan(&self, folder: &Path) -> Result<FolderScan> {
        self.captioner.lock().scan(folder)
    }

    /// A folder that cannot be listed counts as empty.
    fn adopt(&self, folder: &Path, scan: Result<FolderScan>) {
        let remarks = match &scan {
            Ok(scan) => remarks(folder, scan),
            Err(error) => vec![(log::Level::Warn, format!("{error:#}; its photos will show once it can be read"))],
        };
        let FolderScan { photos, skipped, tables, table_errors, .. } = scan.unwrap_or_default();
        let table_error = table_errors.into_iter().next();
        let earlier = self.album();
        let album = earlier.succeeded_by(photos);
        let has_changed = !album.is_like(&earlier);
        if let Some(cache) = &self.cache {
            cache.keep_only(album.photos.iter().map(|entry| entry.name.as_str()));
        }
        let mut state = self.state.lock();
        for (level, remark) in remarks.iter().filter(|remark| !state.remarks.contains(remark)) {
            log::log!(*level, "{remark}");
        }
        let mut faults = std::mem::take(&mut state.faults);
        faults.retain(|&photo, _| album.entry(photo).is_some());
        *state = State {
            edition: state.edition + u64::from(has_changed),
            album,
            skipped,
            faults,
            tables,
            table_error,
            remarks,
        };
    }

    /// Whether this version of a photo's file has failed before, and would again.
    pub(super) fn is_hopeless(&self, photo: usize, stamp: Stamp) -> bool {
        stamp.is_some() && self.state.lock().faults.get(&photo).is_some_and(|fault| fault.lasts_for == stamp)
    }

    /// Records how loading a photo went. The log hears of each broken photo once.
    pub(super) fn note(&self, entry: &Entry, stamp: Stamp, error: Option<&anyhow::Error>) {
        let mut state = self.state.lock();
        let was_broken = match error {
            None => state.faults.remove(&entry.number).is_some(),
            Some(error) => {
                // A drive or a permission may recover without the file changing.
                let fault =
                    Fault { reason: format!("{error:#}"), lasts_for: stamp.filter(|_| !error.is::<io::Error>()) };
                state.faults.insert(entry.number, fault).is_some()
            }
        };
        state.edition += u64::from(was_broken != error.is_some());
        if let Some(error) = error.filter(|_| !was_broken) {
            log::warn!("cannot show {}: {error:#}", entry.name);
        }
    }
}

/// The first fault of each kind, and where to find the rest.
fn remarks(
    folder: &Path,
    FolderScan { photos, skipped, problems, table_errors, .. }: &FolderScan,
) -> Vec<(log::Level, String)> {
    use log::Level::{Info, Warn};
    let (folder, untold) = (folder.display(), skipped.len().saturating_sub(1) + problems.len().saturating_sub(1));
    let remarks = [
        skipped.first().map(|Skipped { file, reason }| (Info, format!("skipping {file}: {reason}"))),
        table_errors.first().map(|error| (Warn, error.clone())),
        problems.first().map(|problem| (Warn, problem.clone())),
        (untold > 0).then(|| (Info, format!("`emberfield check {folder}` lists {untold} more"))),
        photos
            .is_empty()
            .then(|| (Warn, format!("{folder} has no photos, so there is only terrain: add {FORMATS} files"))),
    ];
    remarks.into_iter().flatten().collect()
}

#[cfg(test)]
impl PhotoLibrary {
    /// Lists photos that do not exist, named by these numbers in five digits, as a table describes them.
    pub fn pretend(&self, photos: impl Iterator<Item = usize>, table: &str, broken: &[usize]) {
        let entry = |photo| Entry::new(&format!("{photo:05}.jpg"), super::PhotoSource::BuiltIn(&[]));
        let album = self.album().succeeded_by(super::photos::described(photos.map(entry).collect(), table.as_bytes()));
        let faults = broken.iter().map(|&photo| (photo, Fault { reason: String::new(), lasts_for: None })).collect();
        let edition = self.edition() + 1;
        *self.state.lock() = State { edition, album, faults, ..State::default() };
    }

    pub fn empty() -> Arc<Self> {
        let library = Self::demo(CaptionSource::None);
        *library.state.lock() = State::default();
        library
    }
}
