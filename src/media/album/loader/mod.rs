//! Loads photos on other threads, most urgent first.

mod request;
mod worker;

pub use request::{LoadRequest, Loaded};

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::PhotoLibrary;

use worker::{Version, Worker};

const MAX_THREADS: usize = 4;
/// Work pauses while this many results wait to be collected.
const MAX_UNCOLLECTED: usize = 16;
const WATCH_INTERVAL: Duration = Duration::from_millis(700);
/// A failure is tried again after this many polls even if its file has not changed.
const POLLS_BETWEEN_RETRIES: u32 = 60;

/// Decodes an album's photos in the background. Dropping it does not wait for them.
pub struct Loader {
    shared: Arc<Shared>,
}

impl Loader {
    /// The sides are in pixels.
    pub fn new(library: Arc<PhotoLibrary>, thumbnail_side: u32, detail_side: u32) -> Self {
        let worker = Worker { library, thumbnail_side, detail_side };
        let shared = Arc::new(Shared { worker, state: Mutex::default(), changed: Condvar::new() });
        let spawn = |run: fn(&Shared)| {
            let shared = Arc::clone(&shared);
            thread::Builder::new()
                .name("photos".into())
                .spawn(move || run(&shared))
                .expect("the system starts threads");
        };
        // The other half of the cores is left to drawing.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        (0..(cores / 2).clamp(1, MAX_THREADS)).for_each(|_| spawn(Shared::work));
        spawn(Shared::watch);
        Self { shared }
    }

    /// A thumbnail's side, and a whole photo's longest.
    pub fn sides(&self) -> [u32; 2] {
        [self.shared.worker.thumbnail_side, self.shared.worker.detail_side]
    }

    /// Replaces the queue. What is in progress or waits to be collected is not started again.
    pub fn request(&mut self, most_urgent_first: &[LoadRequest]) {
        let mut state = self.shared.state.lock();
        state.queue.clear();
        for want in most_urgent_first {
            if !state.started.contains(want) && !state.queue.contains(want) {
                state.queue.push_back(*want);
            }
        }
        if !state.queue.is_empty() {
            self.shared.changed.notify_all();
        }
    }

    /// Stops watching the answers that are no longer in use.
    pub fn release_all_but(&mut self, is_in_use: impl Fn(LoadRequest) -> bool) {
        let State { answered, started, .. } = &mut *self.shared.state.lock();
        answered.retain(|want, _| started.contains(want) || is_in_use(*want));
    }

    /// How many wants it keeps anything for.
    #[cfg(test)]
    pub fn remembered(&self) -> usize {
        let State { queue, retries, started, answered, .. } = &*self.shared.state.lock();
        queue.len() + retries.len() + started.len() + answered.len()
    }

    /// The next result, if one is ready. It may be one that is no longer wanted.
    pub fn poll(&mut self) -> Option<Loaded> {
        self.shared.collect(self.shared.state.lock())
    }

    /// Blocks until the next result; none once nothing is outstanding.
    pub fn wait(&mut self) -> Option<Loaded> {
        let is_idle = |state: &State| state.queue.is_empty() && state.retries.is_empty() && state.started.is_empty();
        self.shared.collect(self.shared.lock_when(|state| !state.done.is_empty() || is_idle(state)))
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.shared.state.lock().closed = true;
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
    queue: VecDeque<LoadRequest>,
    /// Answers that are out of date.
    retries: VecDeque<LoadRequest>,
    /// In progress, or in `done`.
    started: HashSet<LoadRequest>,
    done: VecDeque<Loaded>,
    /// Collected or not, and not yet released.
    answered: HashMap<LoadRequest, Answer>,
    closed: bool,
}

struct Answer {
    /// As it was before the attempt.
    version: Version,
    failed: bool,
}

impl State {
    /// The next request, and whether anybody asked for it.
    fn start_next(&mut self) -> Option<(LoadRequest, bool)> {
        let is_asked = !self.queue.is_empty();
        let want = self.queue.pop_front().or_else(|| self.retries.pop_front()).filter(|_| !self.closed)?;
        self.retries.retain(|retry| *retry != want);
        self.started.insert(want);
        Some((want, is_asked))
    }
}

impl Shared {
    /// Waits until the state is ready or the loader is gone.
    fn lock_when(&self, ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let mut state = self.state.lock();
        self.changed.wait_while(&mut state, |state| !state.closed && !ready(state));
        state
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
            let Some((want, is_asked)) = self.lock_when(has_work).start_next() else { return };
            let version = self.worker.version(want);
            let loaded = self.worker.load(want, version.file);
            let mut state = self.state.lock();
            let earlier = state.answered.insert(want, Answer { version, failed: loaded.failed });
            if !is_asked && loaded.failed && earlier.is_some_and(|earlier| earlier.failed) {
                state.started.remove(&want);
            } else {
                state.done.push_back(loaded);
            }
            self.changed.notify_all();
        }
    }

    fn watch(&self) {
        let mut last_seen = HashMap::new();
        for look in (0..POLLS_BETWEEN_RETRIES).rev().cycle() {
            if self.lock_when(|state| !state.answered.is_empty()).closed {
                return;
            }
            thread::sleep(WATCH_INTERVAL);
            let wants: Vec<_> = self.state.lock().answered.keys().copied().collect();
            let seen: HashMap<_, _> = wants.into_iter().map(|want| (want, self.worker.version(want))).collect();
            let State { answered, started, retries, .. } = &mut *self.state.lock();
            // A file that is still being written is left until two polls agree, and one that is gone is left to the next listing.
            let settled = seen.iter().filter(|&(want, now)| now.file.is_some() && last_seen.get(want) == Some(now));
            for (want, now) in settled {
                let is_stale = |answer: &Answer| answer.version != *now || answer.failed && look == 0;
                if answered.get(want).is_some_and(is_stale) && !started.contains(want) && !retries.contains(want) {
                    retries.push_back(*want);
                }
            }
            last_seen = seen;
            self.changed.notify_all();
        }
    }
}
