//! The gallery: photos as nodes on an endless terrain, and a camera that a visitor moves over it.

mod arrangement;
mod arranger;
mod attention;
mod attract;
mod camera;
mod camera_trail;
mod camera_view;
mod chunks;
mod controls;
mod detail;
mod draw;
mod ease;
mod finder;
mod flight;
mod gestures;
mod guiding;
mod idle_decay;
mod interface;
mod keys;
mod labels;
mod look;
mod node;
mod phrases;
mod pick;
mod pool;
mod scene;
mod settings;
mod setup;
mod sites;
mod spec;
mod state;
pub mod terrain;
#[cfg(test)]
pub mod tests;
mod touches;
mod tour;
mod trace;
mod typeset;
mod view;
mod viewing;
mod widget;

pub use arrangement::Arrange;
pub use chunks::{Chunks, TerrainLod};
#[cfg(test)]
pub use draw::{Exhibits, Photos};
pub use draw::{GalleryDrawable, Terrain};
pub use look::GalleryPalette;
pub use settings::GallerySettings;
pub(crate) use settings::gallery_settings;
pub use setup::Reveal;
pub use spec::{GallerySpec, KIND};
pub use state::{GalleryState, INSTANT_SECONDS};
pub use view::{AFTERIMAGE, GalleryView};
