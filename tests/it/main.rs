//! Drives the `emberfield` program as a user does: from a command line, and in real windows.

#![cfg(target_os = "linux")]

mod baking;
mod captions;
mod completions;
mod errors;
mod examples;
mod export;
mod flashes;
mod gallery;
mod golden;
mod kiosk;
mod layers;
mod library;
mod limits;
mod logos;
mod measure;
mod outputs;
mod panel;
mod released;
mod selftest;
mod shows;
mod support;
mod usage_hints;
mod visitors;
mod wall;
mod window;
