//! A device with the caches that live as long as it does.

use std::ops::Deref;
use std::rc::Rc;

use anyhow::Result;

use super::descriptor_sets::DescriptorSets;
use super::device::{Device, DeviceOptions};
use super::pipeline::Pipelines;
use super::render_pass::RenderPasses;
use super::surface::Window;
use super::{Loss, ShaderStats};
use crate::core::error::DeviceError;

/// Every object made from it holds it alive.
pub struct Gpu {
    pub(super) pipelines: Pipelines,
    pub(super) descriptor_sets: DescriptorSets,
    pub(super) render_passes: RenderPasses,
    device: Device,
}

impl Gpu {
    /// Opens a real GPU if there is one, else a software driver. With a window, it must be able to present there.
    pub fn open(options: &DeviceOptions, window: Option<&dyn Window>) -> Result<Rc<Self>> {
        let pipelines = Pipelines::new()?;
        let device = Device::open(options, window).map_err(|error| {
            if Loss::of(&error).is_some() { error } else { DeviceError(format!("{error:#}")).into() }
        })?;
        let descriptor_sets = DescriptorSets::new(&device.raw)?;
        Ok(Rc::new(Self { pipelines, descriptor_sets, render_passes: RenderPasses::default(), device }))
    }

    /// What the shaders compiled so far cost. Empty unless that was asked for, and the driver tells.
    pub fn shader_stats(&self) -> Vec<ShaderStats> {
        self.pipelines.stats.borrow().clone()
    }

    /// The shaders of each pipeline made so far.
    #[cfg(test)]
    pub fn pipelines_made(&self) -> Vec<[&'static str; 2]> {
        self.pipelines.shaders()
    }

    /// Picks up saved GLSL, and says whether there was any.
    #[cfg(feature = "live-shaders")]
    pub fn reload_shaders(&self) -> bool {
        self.pipelines.reload(self)
    }
}

impl Deref for Gpu {
    type Target = Device;

    fn deref(&self) -> &Device {
        &self.device
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.pipelines.discard_all(self);
        self.descriptor_sets.discard_all(self);
        self.render_passes.discard_all(self);
    }
}
