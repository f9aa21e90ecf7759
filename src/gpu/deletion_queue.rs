//! Deferred destruction: a dropped object waits here for the submissions that may still use it.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use ash::vk::{self, Handle};
use gpu_allocator::vulkan::{Allocation, Allocator};

pub(super) enum Resource {
    Memory(Allocation),
    Buffer(vk::Buffer),
    Image(vk::Image),
    View(vk::ImageView),
    Sampler(vk::Sampler),
    Framebuffer(vk::Framebuffer),
    RenderPass(vk::RenderPass),
    Pipeline(vk::Pipeline),
    PipelineLayout(vk::PipelineLayout),
    SetLayout(vk::DescriptorSetLayout),
    DescriptorPool(vk::DescriptorPool),
    CommandPool(vk::CommandPool),
    QueryPool(vk::QueryPool),
    Fence(vk::Fence),
    Semaphore(vk::Semaphore),
}

#[derive(Default)]
pub(super) struct DeletionQueue {
    /// How many submissions have begun recording.
    pub begun: Cell<u64>,
    /// How many Vulkan objects it has destroyed.
    pub destroyed: Cell<u64>,
    /// Each object, after the last submission that had begun when it was dropped.
    waiting: RefCell<VecDeque<(u64, Resource)>>,
}

impl DeletionQueue {
    pub fn defer_destroy(&self, resource: Resource) {
        self.waiting.borrow_mut().push_back((self.begun.get(), resource));
    }

    /// Frees what was waiting for submissions up to `finished`, which must have completed.
    pub fn free_through(&self, device: &ash::Device, allocator: &mut Allocator, finished: u64) {
        let mut waiting = self.waiting.borrow_mut();
        while let Some((_, resource)) = waiting.pop_front_if(|(last_use, _)| *last_use <= finished) {
            // SAFETY: the owner gave the handle up, and every submission recorded before then has completed.
            unsafe {
                match resource {
                    Resource::Memory(allocation) => drop(allocator.free(allocation)),
                    Resource::Buffer(raw) => device.destroy_buffer(self.track_destroy(raw), None),
                    Resource::Image(raw) => device.destroy_image(self.track_destroy(raw), None),
                    Resource::View(raw) => device.destroy_image_view(self.track_destroy(raw), None),
                    Resource::Sampler(raw) => device.destroy_sampler(self.track_destroy(raw), None),
                    Resource::Framebuffer(raw) => device.destroy_framebuffer(self.track_destroy(raw), None),
                    Resource::RenderPass(raw) => device.destroy_render_pass(self.track_destroy(raw), None),
                    Resource::Pipeline(raw) => device.destroy_pipeline(self.track_destroy(raw), None),
                    Resource::PipelineLayout(raw) => device.destroy_pipeline_layout(self.track_destroy(raw), None),
                    Resource::SetLayout(raw) => device.destroy_descriptor_set_layout(self.track_destroy(raw), None),
                    Resource::DescriptorPool(raw) => device.destroy_descriptor_pool(self.track_destroy(raw), None),
                    Resource::CommandPool(raw) => device.destroy_command_pool(self.track_destroy(raw), None),
                    Resource::QueryPool(raw) => device.destroy_query_pool(self.track_destroy(raw), None),
                    Resource::Fence(raw) => device.destroy_fence(self.track_destroy(raw), None),
                    Resource::Semaphore(raw) => device.destroy_semaphore(self.track_destroy(raw), None),
                }
            }
        }
    }

    fn track_destroy<T: Handle + Copy>(&self, handle: T) -> T {
        self.destroyed.update(|count| count + u64::from(!handle.is_null()));
        handle
    }
}
