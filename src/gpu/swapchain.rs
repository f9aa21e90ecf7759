//! A window's images.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result};
use ash::{khr, vk};
use glam::UVec2;

use super::deletion_queue::Resource;
use super::image::extent;
use super::loss::Call;
use super::surface::{Surface, Window};
use super::{Commands, FRAMES_IN_FLIGHT, Gpu, Image, Queue, SubmissionIndex};

/// Long enough for any display, short enough that a hidden window still answers its events.
const ACQUIRE_TIMEOUT_NS: u64 = 250_000_000;

/// The most wanted first. An X screen of depth 30 offers only the last two.
const FORMATS: [vk::Format; 4] = [
    vk::Format::B8G8R8A8_UNORM,
    vk::Format::R8G8B8A8_UNORM,
    vk::Format::A2R10G10B10_UNORM_PACK32,
    vk::Format::A2B10G10R10_UNORM_PACK32,
];

pub struct Swapchain {
    api: khr::swapchain::Device,
    raw: vk::SwapchainKHR,
    /// Each with its own semaphore: only acquiring an image again proves that its last present has consumed it.
    images: Vec<(Image, vk::Semaphore)>,
    acquired: Vec<vk::Semaphore>,
    /// The window size that the images were made for; none once they are out of date.
    made_for: Option<UVec2>,
    /// Whether the last frame was called suboptimal. Some displays call all so, and new images are tried only once.
    was_suboptimal: bool,
    surface: Surface,
    gpu: Rc<Gpu>,
    window: Arc<dyn Window>,
}

impl Swapchain {
    pub fn new(gpu: &Rc<Gpu>, window: Arc<dyn Window>) -> Result<Self> {
        Ok(Self {
            api: khr::swapchain::Device::new(&gpu.instance.raw, &gpu.raw),
            raw: vk::SwapchainKHR::null(),
            images: Vec::new(),
            acquired: (0..FRAMES_IN_FLIGHT).map(|_| semaphore(gpu, "acquired")).collect::<Result<_>>()?,
            made_for: None,
            was_suboptimal: false,
            surface: Surface::new(&gpu.instance, &*window)?,
            gpu: gpu.clone(),
            window,
        })
    }

    /// Follows the window, and returns the size of the next frame; none while there is nothing to draw on.
    pub fn fit(&mut self, window_size: UVec2) -> Result<Option<UVec2>> {
        if window_size.min_element() > 0 && self.made_for != Some(window_size) {
            self.rebuild(window_size)?;
        }
        Ok(self.size().filter(|_| self.made_for == Some(window_size)))
    }

    /// Whether it has images that fit its window.
    pub fn is_ready(&self) -> bool {
        self.made_for.is_some()
    }

    pub fn size(&self) -> Option<UVec2> {
        self.images.first().map(|(image, _)| image.size)
    }

    /// Draws and shows one frame, unless the window has changed since [`Self::fit`] or is hidden.
    pub fn present(
        &mut self,
        queue: &mut Queue,
        draw: impl FnOnce(&mut Commands, &Image) -> Result<()>,
    ) -> Result<Option<SubmissionIndex>> {
        let acquired = self.acquired[queue.next_slot()?];
        // SAFETY: the submission that last waited for this semaphore has finished.
        let acquire =
            || unsafe { self.api.acquire_next_image(self.raw, ACQUIRE_TIMEOUT_NS, acquired, vk::Fence::null()) };
        let index = match Call::Acquire.make(acquire) {
            Ok((index, _suboptimal)) => index,
            Err(error) => return self.handle_present_error(error).map(|()| None),
        };
        let (image, drawn) = &self.images[index as usize];
        let submitted = queue.submit_between(Some((acquired, *drawn)), |commands| draw(commands, image));
        let ((), submission) = submitted.inspect_err(|_| self.drain_semaphore(acquired))?;
        self.window.before_present();
        let (wait, swapchains, indices) = ([*drawn], [self.raw], [index]);
        let info = vk::PresentInfoKHR::default().wait_semaphores(&wait).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the image was acquired above, and the submission leaves it ready to present.
        let present = || unsafe { self.api.queue_present(self.gpu.queue, &info) };
        let is_suboptimal = match Call::Present.make(present) {
            Ok(is_suboptimal) => is_suboptimal,
            Err(error) => return self.handle_present_error(error).map(|()| None),
        };
        if !std::mem::replace(&mut self.was_suboptimal, is_suboptimal) && is_suboptimal {
            self.made_for = None;
        }
        Ok(Some(submission))
    }

    /// Waiting for an idle device does not cover an acquire, so its semaphore may be freed only once it has been waited for.
    fn drain_semaphore(&self, acquired: vk::Semaphore) {
        let (semaphores, stages) = ([acquired], [vk::PipelineStageFlags::TOP_OF_PIPE]);
        let wait = vk::SubmitInfo::default().wait_semaphores(&semaphores).wait_dst_stage_mask(&stages);
        // SAFETY: nothing else waits for this signal. If this fails too, the device is lost, and so waits for nothing.
        let _ = unsafe { self.gpu.raw.queue_submit(self.gpu.queue, &[wait], vk::Fence::null()) };
    }

    fn handle_present_error(&mut self, error: vk::Result) -> Result<()> {
        match error {
            vk::Result::ERROR_OUT_OF_DATE_KHR => self.made_for = None,
            vk::Result::TIMEOUT | vk::Result::NOT_READY => {}
            other => return Err(other).context("cannot draw to the window"),
        }
        Ok(())
    }

    fn rebuild(&mut self, window_size: UVec2) -> Result<()> {
        let (surface, physical) = (&self.surface, self.gpu.adapter.raw);
        // SAFETY: plain queries.
        let (limits, formats) = unsafe {
            (
                Call::QuerySurface
                    .make(|| surface.api.get_physical_device_surface_capabilities(physical, surface.raw))?,
                surface.api.get_physical_device_surface_formats(physical, surface.raw)?,
            )
        };
        let vector = |extent: vk::Extent2D| UVec2::new(extent.width, extent.height);
        // Wayland has no extent of its own: the window takes the swapchain's.
        let wanted = if limits.current_extent.width == u32::MAX { window_size } else { vector(limits.current_extent) };
        let size = wanted.max(vector(limits.min_image_extent)).min(vector(limits.max_image_extent));
        if size.min_element() == 0 {
            return Ok(());
        }
        // Not an sRGB format: colours blend as encoded values, as they do in exports.
        let offers = formats.iter().filter(|offer| offer.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR);
        let format = (FORMATS.iter().find_map(|&wanted| offers.clone().find(|offer| offer.format == wanted)))
            .context("the display offers no 8-bit or 10-bit colour format")?;
        let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        // The compositor turns the picture with the display, where it can.
        let upright =
            Some(vk::SurfaceTransformFlagsKHR::IDENTITY).filter(|&it| limits.supported_transforms.contains(it));
        let first_alpha_mode = 1 << limits.supported_composite_alpha.as_raw().trailing_zeros();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(limits.min_image_count.max(3).min(most_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(extent(size))
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(upright.unwrap_or(limits.current_transform))
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(first_alpha_mode))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true)
            .old_swapchain(self.raw);
        // SAFETY: every choice is within what the surface offers.
        let create = || unsafe { self.api.create_swapchain(&info, None) };
        let raw = Call::CreateSwapchain.make(create).context("cannot make images for the window")?;
        self.release();
        self.raw = raw;
        // SAFETY: the swapchain was just made.
        for image in unsafe { self.api.get_swapchain_images(raw) }? {
            self.images
                .push((Image::of_swapchain(&self.gpu, image, size, format.format)?, semaphore(&self.gpu, "drawn")?));
        }
        self.made_for = Some(window_size);
        Ok(())
    }

    fn release(&mut self) {
        self.gpu.wait_idle();
        let semaphores = Vec::from_iter(self.images.drain(..).map(|(_, drawn)| drawn));
        self.gpu.free_through(u64::MAX);
        // SAFETY: the device is idle, and the views of these images are freed.
        unsafe { self.api.destroy_swapchain(std::mem::take(&mut self.raw), None) };
        // Last, since an idle device does not prove that the display has finished waiting for them.
        semaphores.into_iter().for_each(|drawn| self.gpu.defer_destroy(Resource::Semaphore(drawn)));
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.acquired.drain(..).for_each(|acquired| self.gpu.defer_destroy(Resource::Semaphore(acquired)));
        self.release();
    }
}

fn semaphore(gpu: &Gpu, name: &str) -> Result<vk::Semaphore> {
    // SAFETY: a plain semaphore.
    Ok(gpu.set_debug_name(unsafe { gpu.raw.create_semaphore(&Default::default(), None) }?, name))
}
