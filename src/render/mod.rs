//! The passes that draw a frame, each in its own file. [`Renderer::draw`] runs them in order. Nothing here knows a scene.

mod afterimage;
mod compose;
mod drawable;
mod glow;
mod overlay;
mod params;
mod raster;
mod renderer;
mod resources;
mod rotate;
mod simulation;
mod splat;
mod stats;
#[cfg(test)]
pub mod tests;
mod tiles;
mod ui_mesh;

pub use drawable::Drawable;
pub use overlay::Overlay;
pub use params::{Afterimage, Backdrop, Blending, FrameParams, Pattern, RenderPath};
pub use renderer::Renderer;
pub use rotate::copy_rotated;
pub use simulation::{MOST_SPRITES_PER_THREAD, SEGMENT, Simulation, SpriteSink};
pub use stats::ParticleStats;
pub use ui_mesh::UiMesh;
