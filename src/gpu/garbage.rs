//! Deferred destruction: a dropped object waits here for the submissions that may still use it.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use ash::vk;
use gpu_allocator::vulkan::Allocation;

use super::Gpu;

pub(super) enum Garbage {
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
pub(super) struct Graveyard {
    /// How many submissions have begun recording.
    pub begun: Cell<u64>,
    /// Each object, after the last submission that had begun when it was dropped.
    waiting: RefCell<VecDeque<(u64, Garbage)>>,
}

impl Graveyard {
    pub fn bury(&self, garbage: Garbage) {
        self.waiting.borrow_mut().push_back((self.begun.get(), garbage));
    }

    /// Frees what was waiting for submissions up to `finished`, which must have completed.
    pub fn free_through(&self, gpu: &Gpu, finished: u64) {
        let mut waiting = self.waiting.borrow_mut();
        while let Some((_, garbage)) = waiting.pop_front_if(|(last_use, _)| *last_use <= finished) {
            let device = &gpu.raw;
            // SAFETY: the owner gave the handle up, and every submission recorded before then has completed.
            unsafe {
                match garbage {
                    Garbage::Memory(allocation) => drop(gpu.allocator.borrow_mut().free(allocation)),
                    Garbage::Buffer(raw) => device.destroy_buffer(gpu.count_out(raw), None),
                    Garbage::Image(raw) => device.destroy_image(gpu.count_out(raw), None),
                    Garbage::View(raw) => device.destroy_image_view(gpu.count_out(raw), None),
                    Garbage::Sampler(raw) => device.destroy_sampler(gpu.count_out(raw), None),
                    Garbage::Framebuffer(raw) => device.destroy_framebuffer(gpu.count_out(raw), None),
                    Garbage::RenderPass(raw) => device.destroy_render_pass(gpu.count_out(raw), None),
                    Garbage::Pipeline(raw) => device.destroy_pipeline(gpu.count_out(raw), None),
                    Garbage::PipelineLayout(raw) => device.destroy_pipeline_layout(gpu.count_out(raw), None),
                    Garbage::SetLayout(raw) => device.destroy_descriptor_set_layout(gpu.count_out(raw), None),
                    Garbage::DescriptorPool(raw) => device.destroy_descriptor_pool(gpu.count_out(raw), None),
                    Garbage::CommandPool(raw) => device.destroy_command_pool(gpu.count_out(raw), None),
                    Garbage::QueryPool(raw) => device.destroy_query_pool(gpu.count_out(raw), None),
                    Garbage::Fence(raw) => device.destroy_fence(gpu.count_out(raw), None),
                    Garbage::Semaphore(raw) => device.destroy_semaphore(gpu.count_out(raw), None),
                }
            }
        }
    }
}
