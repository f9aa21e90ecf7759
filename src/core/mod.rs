//! What every other layer uses: math, files, input events, and the structs that Rust and GLSL share.

pub mod background;
pub mod error;
pub mod files;
pub mod input;
pub mod layout;
pub mod math;
pub mod quality;
pub mod spans;
#[cfg(test)]
pub mod testing;
