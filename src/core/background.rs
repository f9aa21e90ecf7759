//! Work that no frame waits for.

use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Runs `work`, and any parallel iterators in it, on threads of low priority.
pub fn spawn_in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
        // At least two, so that a long check of a saved file holds up no build.
        let threads = std::thread::available_parallelism().map_or(2, |cores| cores.get().max(2));
        let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "background".into());
        builder.start_handler(|_| lower_priority()).build().expect("the system starts threads")
    });
    let (sender, receiver) = mpsc::channel();
    POOL.spawn(move || drop(sender.send(work())));
    receiver
}

/// Only Linux gives each thread a niceness of its own.
pub fn lower_priority() {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    rustix::process::nice(12).ok();
}
