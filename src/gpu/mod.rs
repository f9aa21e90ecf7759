//! Vulkan, behind objects that free themselves. All of the crate's `unsafe` is here.
//!
//! One queue runs a chain of passes with a global barrier before each. Pipelines and descriptor sets are made on
//! first use and cached, so a pass only states what it reads and writes, and a steady frame creates nothing.
//! Shaders are trusted to match their bindings and to stay inside their buffers; `--validate` checks the former.

#![allow(unsafe_code)]

mod adapter;
mod barrier;
mod bindings;
mod buffer;
mod command_pool;
mod commands;
mod context;
mod counters;
mod deletion_queue;
mod descriptor_sets;
mod device;
mod image;
mod instance;
#[cfg(test)]
pub mod limit_usage;
#[cfg(feature = "live-shaders")]
mod live_shaders;
mod loss;
mod pipeline;
mod pipeline_cache;
mod queue;
mod render_pass;
#[cfg(any(test, feature = "live-shaders"))]
mod shader_source;
mod shader_stats;
mod surface;
mod swapchain;
#[cfg(test)]
pub mod tests;
mod timer;
mod transfer;
mod validation;

pub use adapter::{Adapter, adapters};
pub use bindings::Bind;
pub use buffer::{Buffer, Memory};
pub use commands::{Commands, DrawPass};
pub use context::Gpu;
pub use counters::{Task, TileShares};
pub use device::DeviceOptions;
pub use image::{Format, Image, ImageUse};
#[cfg(feature = "live-shaders")]
pub use live_shaders::LiveShaders;
pub use loss::{InjectedFault, Loss};
pub use pipeline::{Blend, MOST_POINT_SIZE, Program, Shader, Topology, point_viewport, shaders};
pub use queue::{FRAMES_IN_FLIGHT, Queue, SubmissionIndex};
pub use shader_stats::ShaderStats;
pub use surface::Window;
pub use swapchain::Swapchain;
pub use timer::PassTime;
pub use validation::check_validation;
