//! The command buffers of one frame. Most frames have one.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use super::Gpu;
use super::deletion_queue::Resource;
use super::loss::Call;

pub(super) struct CommandPool {
    gpu: Rc<Gpu>,
    raw: vk::CommandPool,
    buffers: Vec<vk::CommandBuffer>,
    /// How many of them this frame has begun. The last of those is recording.
    used: usize,
}

impl CommandPool {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.adapter.queue_family);
        // SAFETY: a plain pool, freed on drop.
        let raw = gpu.set_debug_name(unsafe { gpu.raw.create_command_pool(&info, None) }?, "frame");
        Ok(Self { gpu: gpu.clone(), raw, buffers: Vec::new(), used: 0 })
    }

    /// The frame that last used it must have finished.
    pub fn reset(&mut self) -> Result<()> {
        self.used = 0;
        // SAFETY: none of its buffers is in flight.
        Ok(Call::ResetPool.make(|| unsafe { self.gpu.raw.reset_command_pool(self.raw, Default::default()) })?)
    }

    pub fn begin(&mut self) -> Result<vk::CommandBuffer> {
        let device = &self.gpu.raw;
        if self.used == self.buffers.len() {
            let info = vk::CommandBufferAllocateInfo::default().command_pool(self.raw).command_buffer_count(1);
            // SAFETY: the buffer is freed with the pool.
            self.buffers.extend(unsafe { device.allocate_command_buffers(&info) }?);
        }
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is new, or was reset with the pool.
        Call::BeginCommands.make(|| unsafe { device.begin_command_buffer(self.buffers[self.used], &once) })?;
        self.used += 1;
        Ok(self.buffers[self.used - 1])
    }

    /// Ends the buffer that is recording, and returns all of the frame's so far.
    pub fn end(&self) -> Result<&[vk::CommandBuffer]> {
        // SAFETY: the buffer is recording, outside a render pass.
        Call::EndCommands.make(|| unsafe { self.gpu.raw.end_command_buffer(self.buffers[self.used - 1]) })?;
        Ok(&self.buffers[..self.used])
    }
}

impl Drop for CommandPool {
    fn drop(&mut self) {
        self.gpu.defer_destroy(Resource::CommandPool(self.raw));
    }
}
