//! The kinds of scene. Each has its settings, assets, logic and drawing together, and is registered in [`KINDS`].

mod dust;
pub mod gallery;
mod profile;
pub mod terrain;

pub mod title;
mod traits;

pub use profile::{MAX_PARTICLES, Profile};
pub use traits::{ContrastReport, Health, Kind, Loaded, Notice, RenderMode, Scene, SceneContext, SceneSpec, Upload};

pub static KINDS: &[&Kind] = &[&title::KIND, &gallery::KIND, &dust::DUST, &dust::CONFETTI, &terrain::KIND];

pub fn kind_named(name: &str) -> Option<&'static Kind> {
    KINDS.iter().copied().find(|kind| kind.name == name)
}
