//! Drives the `emberfield` program as a user does: from a command line, and in real windows.

#![cfg(target_os = "linux")]

mod baking;
mod errors;
mod export;
mod flashes;
mod gallery;
mod kiosk;
mod library;
mod measure;
mod panel;
mod shows;
mod support;
mod visitors;
mod window;
