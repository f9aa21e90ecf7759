//! A Vulkan particle renderer for dissolving titles and photo galleries.

// In layers: each group imports only from itself and those above it.
mod cloud;
mod input;
mod layout;
mod look;
mod math;

mod album;
mod encode;
mod gpu;
mod picture;
mod show;
mod text;

mod gallery;
mod title;

mod render;

mod engine;

mod export;
mod measure;
mod window;

mod cli;

pub use cli::run;
