//! The library's public face: describe a [`Scene`], then export it, take its frames, or play it in a window.

mod error;
#[cfg(windowed)]
mod player;
mod renderer;
mod scene;

pub use error::Error;
#[cfg(windowed)]
pub use player::Player;
pub use renderer::{Frame, Renderer};
pub use scene::Scene;
