//! A Vulkan particle renderer for dissolving titles and photo galleries.
//!
//! ```
//! use emberfield::{Renderer, Scene};
//!
//! let title = Scene::title("粒子消散 EMBER").set("preset", "embers").set("size", "640x360");
//! let frame = Renderer::new(&title)?.frame(1.6)?;
//! assert_eq!(frame.size(), [640, 360]);
//! # Ok::<(), emberfield::Error>(())
//! ```

// In layers: each group imports only from itself and those above it.
mod cloud;
mod files;

mod layout;
mod look;
mod math;
mod quality;

mod album;
mod baked;
mod encode;
mod gpu;
mod input;
mod picture;
mod show;
mod text;

mod gallery;
mod title;

mod render;

mod engine;

mod export;
mod measure;
mod panel;
mod window;

mod api;
mod kiosk;

mod cli;

pub use api::{Error, Frame, Renderer, Scene};
pub use cli::run;
