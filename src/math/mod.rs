//! Arithmetic that the scenes share.

pub mod simplex;
