//! Deferred destruction: a dropped object waits here for the submissions that may still use it.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use ash::vk;
use gpu_allocator::vulkan::Allocation;

use super::Gpu;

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
    /// Each object, after the last submission that had begun when it was dropped.
    waiting: RefCell<VecDeque<(u64, Resource)>>,
}

impl DeletionQueue {
    pub fn defer_destroy(&self, deletion_queue: Resource) {
        self.waiting.borrow_mut().push_back((self.begun.get(), deletion_queue));
    }

    /// Frees what was waiting for submissions up to `finished`, which must have completed.
    pub fn free_through(&self, gpu: &Gpu, finished: u64) {
        let mut waiting = self.waiting.borrow_mut();
        while let Some((_, deletion_queue)) = waiting.pop_front_if(|(last_use, _)| *last_use <= finished) {
            let device = &gpu.raw;
            // SAFETY: the owner gave the handle up, and every submission recorded before then has completed.
            unsafe {
                match deletion_queue {
                    Resource::Memory(allocation) => drop(gpu.allocator.borrow_mut().free(allocation)),
                    Resource::Buffer(raw) => device.destroy_buffer(gpu.track_destroy(raw), None),
                    Resource::Image(raw) => device.destroy_image(gpu.track_destroy(raw), None),
                    Resource::View(raw) => device.destroy_image_view(gpu.track_destroy(raw), None),
                    Resource::Sampler(raw) => device.destroy_sampler(gpu.track_destroy(raw), None),
                    Resource::Framebuffer(raw) => device.destroy_framebuffer(gpu.track_destroy(raw), None),
                    Resource::RenderPass(raw) => device.destroy_render_pass(gpu.track_destroy(raw), None),
                    Resource::Pipeline(raw) => device.destroy_pipeline(gpu.track_destroy(raw), None),
                    Resource::PipelineLayout(raw) => device.destroy_pipeline_layout(gpu.track_destroy(raw), None),
                    Resource::SetLayout(raw) => device.destroy_descriptor_set_layout(gpu.track_destroy(raw), None),
                    Resource::DescriptorPool(raw) => device.destroy_descriptor_pool(gpu.track_destroy(raw), None),
                    Resource::CommandPool(raw) => device.destroy_command_pool(gpu.track_destroy(raw), None),
                    Resource::QueryPool(raw) => device.destroy_query_pool(gpu.track_destroy(raw), None),
                    Resource::Fence(raw) => device.destroy_fence(gpu.track_destroy(raw), None),
                    Resource::Semaphore(raw) => device.destroy_semaphore(gpu.track_destroy(raw), None),
                }
            }
        }
    }
}
