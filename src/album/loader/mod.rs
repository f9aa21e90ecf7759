//! Loads photos on other threads, most urgent first.

mod worker;

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::cache::{self, Cache};
use super::{Album, Caption};
use crate::picture::Picture;
use worker::{Stamp, Worker};

const MAX_THREADS: usize = 4;
/// Work pauses while this many results wait to be collected.
const MAX_UNCOLLECTED: usize = 16;
/// The latest failures are watched for a change to their files. Older ones are tried again when next wanted.
const MAX_WATCHED: usize = 256;
const WATCH_INTERVAL: Duration = Duration::from_secs(1);

/// Something to load, by the photo's index in the album.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Want {
    /// Its centre square, for a node.
    Thumbnail(usize),
    /// All of it, for the detail view.
    Detail(usize),
}

impl Want {
    /// The photo's index in the album.
    pub fn photo(self) -> usize {
        let (Self::Thumbnail(photo) | Self::Detail(photo)) = self;
        photo
    }
}

/// The answer to a [`Want`].
#[derive(Debug)]
pub struct Loaded {
    /// What was asked for.
    pub want: Want,
    /// The picture, then each of its mipmaps.
    pub levels: Vec<Picture>,
    /// Empty for a thumbnail.
    pub caption: Caption,
    /// The levels are a warm gradient. Once the file changes, this want is answered again without being asked.
    pub failed: bool,
}

/// Decodes an album's photos in the background. Dropping it does not wait for them.
pub struct Loader {
    shared: Arc<Shared>,
    photo_count: usize,
}

impl Loader {
    /// Thumbnails are kept between runs in a private subfolder of `cache_folder`.
    pub fn new(album: Album, thumbnail_side: u32, detail_side: u32, cache_folder: Option<PathBuf>) -> Self {
        let cache = cache_folder.map(|folder| Cache::new(&folder, cache::LIMIT_BYTES));
        let photo_count = album.len();
        let worker = Worker::new(album, thumbnail_side, detail_side, cache);
        let shared = Arc::new(Shared { worker, state: Mutex::default(), changed: Condvar::new() });
        let spawn = |run: fn(&Shared)| {
            let shared = Arc::clone(&shared);
            thread::spawn(move || run(&shared));
        };
        // The other half of the cores is left to drawing.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        (0..(cores / 2).clamp(1, MAX_THREADS)).for_each(|_| spawn(Shared::work));
        spawn(Shared::watch);
        Self { shared, photo_count }
    }

    /// Replaces the queue. What is in progress or waits to be collected is not started again.
    pub fn want(&mut self, most_urgent_first: &[Want]) {
        assert!(most_urgent_first.iter().all(|want| want.photo() < self.photo_count), "a want is not in the album");
        let mut state = self.shared.lock();
        let mut seen = state.started.clone();
        state.queue = most_urgent_first.iter().copied().filter(|want| seen.insert(*want)).collect();
        if !state.queue.is_empty() {
            self.shared.changed.notify_all();
        }
    }

    /// The next result, if one is ready. It may be one that is no longer wanted.
    pub fn poll(&mut self) -> Option<Loaded> {
        self.shared.collect(self.shared.lock())
    }

    /// Blocks until the next result; none once nothing is outstanding.
    pub fn wait(&mut self) -> Option<Loaded> {
        let is_idle = |state: &State| state.queue.is_empty() && state.retries.is_empty() && state.started.is_empty();
        self.shared.collect(self.shared.lock_when(|state| !state.done.is_empty() || is_idle(state)))
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.shared.lock().closed = true;
        self.shared.changed.notify_all();
    }
}

/// No file is touched while the state is locked.
struct Shared {
    worker: Worker,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Want>,
    /// Failures whose files have changed since.
    retries: VecDeque<Want>,
    /// In progress, or in `done`.
    started: HashSet<Want>,
    done: VecDeque<Loaded>,
    /// Collected or not, with their files as they were before the attempt; oldest first.
    failures: VecDeque<(Want, Stamp)>,
    closed: bool,
}

impl State {
    fn start_next(&mut self) -> Option<Want> {
        let want = self.queue.pop_front().or_else(|| self.retries.pop_front()).filter(|_| !self.closed)?;
        self.retries.retain(|retry| *retry != want);
        self.failures.retain(|(failure, _)| *failure != want);
        self.started.insert(want);
        Some(want)
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until the state is ready or the loader is gone.
    fn lock_when(&self, ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_while(self.lock(), |state| !state.closed && !ready(state));
        waited.unwrap_or_else(PoisonError::into_inner)
    }

    fn collect(&self, mut state: MutexGuard<State>) -> Option<Loaded> {
        let loaded = state.done.pop_front()?;
        state.started.remove(&loaded.want);
        self.changed.notify_all();
        Some(loaded)
    }

    fn work(&self) {
        let has_work =
            |state: &State| !(state.queue.is_empty() && state.retries.is_empty()) && state.done.len() < MAX_UNCOLLECTED;
        loop {
            let Some(want) = self.lock_when(has_work).start_next() else { return };
            let stamp = self.worker.stamp(want);
            let loaded = self.worker.load(want, stamp);
            let mut state = self.lock();
            if loaded.failed {
                if state.failures.len() == MAX_WATCHED {
                    state.failures.pop_front();
                }
                state.failures.push_back((want, stamp));
            }
            state.done.push_back(loaded);
            self.changed.notify_all();
        }
    }

    fn watch(&self) {
        while !self.lock_when(|state| !state.failures.is_empty()).closed {
            thread::sleep(WATCH_INTERVAL);
            let mut changed = self.lock().failures.clone();
            changed.retain(|(want, stamp)| self.worker.stamp(*want) != *stamp);
            let mut state = self.lock();
            for failure @ (want, _) in changed {
                if state.failures.contains(&failure) && !state.started.contains(&want) && !state.retries.contains(&want)
                {
                    state.retries.push_back(want);
                }
            }
            self.changed.notify_all();
        }
    }
}
