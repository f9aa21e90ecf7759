//! The program: its command line, windows, kiosk, exports and benchmarks.

pub mod cli;
pub mod export;
#[cfg(windowed)]
mod kiosk;
mod measure;
#[cfg(windowed)]
mod panel;
#[cfg(windowed)]
pub mod window;
