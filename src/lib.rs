//! A Vulkan particle renderer for dissolving titles and photo galleries.
//!
//! Describe a [`Scene`]: a title, a logo, your own [`Point`]s, a gallery or a show. Then take its frames from a
//! [`Renderer`], [export](Scene::export) it as a video, or have a `Player` show it in your own window.
//!
//! ```
//! use emberfield::{Renderer, Scene};
//!
//! let title = Scene::title("粒子消散 EMBER").set("preset", "embers").set("size", "640x360");
//! let frame = Renderer::new(&title)?.frame(1.6)?;
//! assert_eq!(frame.size(), [640, 360]);
//! # Ok::<(), emberfield::Error>(())
//! ```
//!
//! Settings are the command line's flags, by name; `docs/reference.md` lists them. Notes and warnings go to the `log`
//! crate. Without the default feature `window`, there is no `Player` and no dependency on winit.

// Input, recovery and overlays stay in the engine where no window calls on them.
#![cfg_attr(not(windowed), allow(dead_code, unused_imports))]

// Each layer imports only from those above it, and no files import each other. `tests/it/layers.rs` checks both.
mod core;

mod settings;

mod gpu;

mod media;

mod render;

mod scene;

mod show;

mod engine;

mod app;

mod api;

/// Compiles the manual's Rust.
#[cfg(doctest)]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/library.md"))]
struct Manual;

pub use self::core::math::{Curve, Rotation};
pub use self::media::encode::VideoQuality;
#[cfg(windowed)]
pub use api::Player;
pub use api::{Error, ErrorKind, Frame, Gallery, Renderer, Scene, SettingValue, Title};
#[doc(hidden)]
pub use app::cli::run;
pub use media::album::CaptionSource;
pub use media::text::Align;
pub use render::{Blending, RenderPath};
pub use scene::gallery::{Arrange, GalleryPalette, Reveal};
pub use scene::title::Point;
pub use scene::title::settings::{BackgroundMotion, Field, Palette, Preset, Sampling, SweepFrom};
