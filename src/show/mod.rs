//! What to play and when: scenes with their settings from presets, files, flags and live changes, in that order.

mod entry;
mod hours;
mod matching;
mod parse;
mod play;
mod playhead;
mod schema;
#[allow(clippy::module_inception)]
mod show;
mod stage;
#[cfg(test)]
pub mod tests;
mod timeline;
mod wall;

pub use entry::{SceneEntry, SceneId};
#[cfg(windowed)]
pub use hours::Hours;
pub use parse::ShowSource;
pub use play::{PlaySettings, Transition};
pub use playhead::Playhead;
pub use schema::schema;
pub use show::{Group, Show};
pub use stage::StageSettings;
pub(crate) use stage::stage_settings;
pub use timeline::{Moment, Timeline};

/// A commented show to start from.
pub const STARTER: &str = include_str!("../../assets/starter.toml");
pub use wall::Wall;
#[cfg(test)]
pub use wall::WallSettings;
