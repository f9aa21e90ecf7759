//! Show + time + input → frames. Windows, exports and benchmarks all draw through a [`Playback`].

mod active_scene;
mod builder;
mod canvas;
mod director;
mod frame_interval;
mod journal;
mod path_autotuner;
pub mod path_verdict;
mod playback;
pub mod reference;
#[cfg(test)]
pub mod tests;
mod view;

pub use active_scene::ViewOverrides;

pub use canvas::Canvas;
pub use director::Director;
pub use frame_interval::frame_interval;
pub use journal::Journal;
pub use playback::{Playback, device_options};
pub use view::{DisplayFault, Target, View};
