//! The dissolving title.

pub mod sample;
