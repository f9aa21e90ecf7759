//! Images. Each rests in one layout between passes, so nothing has to track layouts.

use std::rc::Rc;

use anyhow::{Result, ensure};
use ash::vk::{self, Handle};
use glam::UVec2;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;

use super::Gpu;
use super::deletion_queue::Resource;

pub use vk::Format;

/// What an image is for.
#[derive(Clone, Copy, PartialEq)]
pub enum ImageUse {
    /// Drawn into, then sampled.
    RenderTarget,
    /// Drawn into, then read back.
    Output,
    /// Uploaded, then sampled.
    Texture { levels: u32 },
    /// An array of textures.
    TextureArray { count: u32, levels: u32 },
    /// Drawn into, then presented. Only a swapchain has these.
    Swapchain,
}

impl ImageUse {
    fn usage(self) -> vk::ImageUsageFlags {
        use vk::ImageUsageFlags as Usage;
        match self {
            Self::RenderTarget => Usage::COLOR_ATTACHMENT | Usage::SAMPLED,
            Self::Output => Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC,
            Self::Texture { .. } | Self::TextureArray { .. } => Usage::TRANSFER_DST | Usage::SAMPLED,
            Self::Swapchain => Usage::COLOR_ATTACHMENT,
        }
    }

    pub(super) fn resting_layout(self) -> vk::ImageLayout {
        match self {
            Self::RenderTarget | Self::Texture { .. } | Self::TextureArray { .. } => {
                vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL
            }
            Self::Output => vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
            Self::Swapchain => vk::ImageLayout::PRESENT_SRC_KHR,
        }
    }

    pub(super) fn subresources(self) -> vk::ImageSubresourceRange {
        let (count, levels) = match self {
            Self::TextureArray { count, levels } => (count, levels),
            Self::Texture { levels } => (1, levels),
            _ => (1, 1),
        };
        vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .layer_count(count)
            .level_count(levels)
    }
}

pub struct Image {
    gpu: Rc<Gpu>,
    pub(super) raw: vk::Image,
    pub(super) view: vk::ImageView,
    pub(super) framebuffer: vk::Framebuffer,
    pub(super) purpose: ImageUse,
    allocation: Allocation,
    pub format: Format,
    pub size: UVec2,
}

impl Image {
    pub fn new(gpu: &Rc<Gpu>, name: &str, size: UVec2, format: Format, purpose: ImageUse) -> Result<Self> {
        let (device, limit) = (&gpu.adapter.name, gpu.adapter.max_image_side);
        ensure!(
            size.min_element() > 0 && size.max_element() <= limit,
            "{device} cannot hold a {}x{} {name}: its images are 1 to {limit} pixels a side",
            size.x,
            size.y
        );
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent(size).into())
            .mip_levels(purpose.subresources().level_count)
            .array_layers(purpose.subresources().layer_count)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(purpose.usage());
        // SAFETY: the size is within the device's limit, and callers use only formats that Vulkan requires.
        let raw = gpu.set_debug_name(unsafe { gpu.raw.create_image(&info, None) }?, name);
        let mut image = Self::from_raw(gpu, raw, size, format, purpose);
        // SAFETY: the memory is allocated to this image's requirements, and bound once.
        unsafe {
            let requirements = gpu.raw.get_image_memory_requirements(raw);
            image.allocation = gpu.allocate(name, requirements, MemoryLocation::GpuOnly, false)?;
            gpu.raw.bind_image_memory(raw, image.allocation.memory(), image.allocation.offset())?;
        }
        image.with_view_and_framebuffer(name)
    }

    pub(super) fn of_swapchain(gpu: &Rc<Gpu>, raw: vk::Image, size: UVec2, format: Format) -> Result<Self> {
        Self::from_raw(gpu, raw, size, format, ImageUse::Swapchain).with_view_and_framebuffer("window")
    }

    pub(super) fn render_pass(&self, clears: bool) -> Result<vk::RenderPass> {
        self.gpu.render_passes.get(&self.gpu, self.format, self.purpose.resting_layout(), clears)
    }

    fn from_raw(gpu: &Rc<Gpu>, raw: vk::Image, size: UVec2, format: Format, purpose: ImageUse) -> Self {
        let (view, framebuffer, allocation) = Default::default();
        Self { gpu: gpu.clone(), raw, view, framebuffer, purpose, allocation, format, size }
    }

    fn with_view_and_framebuffer(mut self, name: &str) -> Result<Self> {
        let gpu = &self.gpu;
        let is_array = matches!(self.purpose, ImageUse::TextureArray { .. });
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw)
            .view_type(if is_array { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D })
            .format(self.format)
            .subresource_range(self.purpose.subresources());
        // SAFETY: the image is bound to memory, and the view covers exactly what it has.
        self.view = gpu.set_debug_name(unsafe { gpu.raw.create_image_view(&info, None) }?, name);
        if self.purpose.usage().contains(vk::ImageUsageFlags::COLOR_ATTACHMENT) {
            let info = vk::FramebufferCreateInfo::default()
                .render_pass(self.render_pass(true)?)
                .attachments(std::slice::from_ref(&self.view))
                .width(self.size.x)
                .height(self.size.y)
                .layers(1);
            // SAFETY: the render pass was made for this image's format.
            self.framebuffer = gpu.set_debug_name(unsafe { gpu.raw.create_framebuffer(&info, None) }?, name);
        }
        Ok(self)
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        self.gpu.descriptor_sets.forget(&self.gpu, self.view.as_raw());
        self.gpu.defer_destroy(Resource::Framebuffer(self.framebuffer));
        self.gpu.defer_destroy(Resource::View(self.view));
        if self.purpose != ImageUse::Swapchain {
            self.gpu.defer_destroy(Resource::Image(self.raw));
            self.gpu.defer_destroy(Resource::Memory(std::mem::take(&mut self.allocation)));
        }
    }
}

pub(super) fn extent(size: UVec2) -> vk::Extent2D {
    vk::Extent2D { width: size.x, height: size.y }
}
