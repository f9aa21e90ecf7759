//! A window, as Vulkan sees it.

use anyhow::Result;
use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::Adapter;
use super::instance::Instance;

/// Anything that Vulkan can present to.
pub trait Window: HasDisplayHandle + HasWindowHandle {
    /// A frame is about to be shown.
    fn before_present(&self);
}

/// Must be dropped before its instance and its window.
pub(super) struct Surface {
    pub api: khr::surface::Instance,
    pub raw: vk::SurfaceKHR,
}

impl Surface {
    pub fn new(instance: &Instance, window: &dyn Window) -> Result<Self> {
        let (display, window) = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        // SAFETY: the instance has this display's extensions, and both owners keep the window alive for longer.
        let raw = unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, window, None) }?;
        Ok(Self { api: khr::surface::Instance::new(&instance.entry, &instance.raw), raw })
    }

    pub fn suits(&self, adapter: &Adapter) -> bool {
        // SAFETY: a plain query.
        unsafe { self.api.get_physical_device_surface_support(adapter.raw, adapter.queue_family, self.raw) == Ok(true) }
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its swapchain, if any, has been destroyed.
        unsafe { self.api.destroy_surface(self.raw, None) };
    }
}
