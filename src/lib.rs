//! A Vulkan particle renderer for dissolving titles and photo galleries.

pub mod text;
pub mod title;
pub mod encode;
pub mod gallery;
pub mod input;
pub mod math;
