//! The library's public face: describe a [`Scene`], then export it, take its frames, or play it in a window.

mod builders;
mod error;
#[cfg(windowed)]
mod player;
mod renderer;
mod scene;
mod values;

pub use builders::{Gallery, Title};
pub use error::{Error, ErrorKind};
#[cfg(windowed)]
pub use player::Player;
pub use renderer::{Frame, Renderer};
pub use scene::Scene;
pub use values::SettingValue;
