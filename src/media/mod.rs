//! Text, logos and photos in; pictures and video out. Nothing here uses the GPU.

pub mod album;
pub mod encode;
pub mod picture;
pub mod text;
