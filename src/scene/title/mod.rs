//! The dissolving title: texts and logos are sampled into particles, whose motion is a function of the time.

mod animation;
mod animator;
mod assets;
mod background;
mod baking;
mod clip;
mod container;
mod contrast;
mod drawable;
mod emitter;
mod fall;
mod field;
mod front;
mod interaction_buffers;
mod layers;
mod mask;
mod paint;
mod pairing;
mod particle_buffer;
mod pointer_forces;
mod points;
mod sample;
mod scene;
pub mod settings;
mod shape;
mod spawn_points;
mod spec;
#[cfg(test)]
pub mod tests;
mod timeline;

pub use animation::Animation;
pub use clip::{Clip, Phase};
pub use drawable::TitleDrawable;
pub use fall::{BuiltFall, Fall};
pub use particle_buffer::{ParticleBuffer, UnpackedParticle, ensure_room_for, over_life};
pub use points::Point;
pub use settings::TitleSettings;
pub use spawn_points::NoParticles;
pub use spec::{KIND, TitleSpec};
