//! The gallery: photos as nodes on an endless terrain, and a camera that a visitor moves over it.

mod attract;
mod camera;
mod camera_view;
mod caption;
mod chunks;
mod controls;
mod detail;
mod draw;
mod ease;
mod flight;
mod gestures;
mod idle_decay;
mod keys;
mod node;
mod photo_queue;
mod pick;
mod pool;
mod region;
mod scene;
mod settings;
mod spec;
mod state;
pub mod terrain;
#[cfg(test)]
pub mod tests;
mod tour;
mod trace;
mod view;

pub use caption::typeset;
pub use chunks::{Chunks, TerrainLod};
pub use detail::DetailLayout;
pub use draw::{GalleryDrawable, Terrain};
pub use settings::GallerySettings;
pub(crate) use settings::gallery_settings;
pub use spec::{GallerySpec, KIND};
pub use state::{GalleryState, INSTANT_SECONDS};
pub use view::{AFTERIMAGE, GalleryView, NodeView, POOL};
#[cfg(test)]
pub use {draw::Photos, state::Setup};
