//! Scenes.

pub mod gallery;
pub mod title;
