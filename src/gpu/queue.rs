//! Frames in flight: the CPU records one while the device works on the one before.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use super::deletion_queue::Resource;
use super::loss::Call;
use super::{Commands, Gpu, PassTime, Task};

pub const FRAMES_IN_FLIGHT: usize = 2;

/// Names a submission, to wait for it.
#[derive(Clone, Copy, Debug)]
pub struct SubmissionIndex(u64);

/// The way to the device. Keep one for each [`Gpu`].
pub struct Queue {
    gpu: Rc<Gpu>,
    slots: Vec<Slot>,
}

struct Slot {
    commands: Commands,
    pool: vk::CommandPool,
    fence: vk::Fence,
    /// The submission that the fence will signal.
    in_flight: Option<u64>,
}

impl Queue {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let slots = (0..FRAMES_IN_FLIGHT).map(|_| Slot::new(gpu)).collect::<Result<_>>()?;
        Ok(Self { gpu: gpu.clone(), slots })
    }

    pub fn gpu(&self) -> &Rc<Gpu> {
        &self.gpu
    }

    /// Records and submits one frame's work. Blocks only while every frame slot is in flight.
    pub fn submit<T>(&mut self, record: impl FnOnce(&mut Commands) -> Result<T>) -> Result<(T, SubmissionIndex)> {
        self.submit_between(None, record)
    }

    /// Blocks until a submission has finished.
    pub fn wait(&mut self, submission: SubmissionIndex) -> Result<()> {
        let slot = &mut self.slots[submission.0 as usize % FRAMES_IN_FLIGHT];
        if slot.in_flight == Some(submission.0) { slot.retire() } else { Ok(()) }
    }

    /// The time of each pass of the latest submission, which this waits for. Empty without timestamps.
    pub fn pass_times(&mut self) -> Result<Vec<PassTime>> {
        let slot = &mut self.slots[self.gpu.deletion_queue.begun.get() as usize % FRAMES_IN_FLIGHT];
        slot.retire()?;
        slot.commands.timer.read()
    }

    /// What the latest submission asked of the device.
    pub fn tasks(&self) -> Vec<Task> {
        self.slots[self.gpu.deletion_queue.begun.get() as usize % FRAMES_IN_FLIGHT]
            .commands
            .counters
            .tasks
            .borrow()
            .clone()
    }

    /// Waits until the next frame's slot is free, and returns its number.
    pub(super) fn next_slot(&mut self) -> Result<usize> {
        let index = (self.gpu.deletion_queue.begun.get() + 1) as usize % FRAMES_IN_FLIGHT;
        self.slots[index].retire()?;
        Ok(index)
    }

    /// `semaphores` are one to wait for before drawing, and one to signal at the end.
    pub(super) fn submit_between<T>(
        &mut self,
        semaphores: Option<(vk::Semaphore, vk::Semaphore)>,
        record: impl FnOnce(&mut Commands) -> Result<T>,
    ) -> Result<(T, SubmissionIndex)> {
        let index = self.next_slot()?;
        let (slot, device) = (&mut self.slots[index], &self.gpu.raw);
        self.gpu.deletion_queue.begun.update(|begun| begun + 1);
        let (serial, buffers) = (self.gpu.deletion_queue.begun.get(), [slot.commands.raw]);
        // SAFETY: the slot's last submission has finished, so its pool is free to reset.
        unsafe {
            Call::ResetPool.make(|| device.reset_command_pool(slot.pool, vk::CommandPoolResetFlags::empty()))?;
            let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            Call::BeginCommands.make(|| device.begin_command_buffer(buffers[0], &once))?;
        }
        slot.commands.restart();
        let value = record(&mut slot.commands)?;
        let (wait, signal) = semaphores.unzip();
        let stage = wait.map(|_| vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT);
        let submission = vk::SubmitInfo::default()
            .command_buffers(&buffers)
            .wait_semaphores(wait.as_slice())
            .wait_dst_stage_mask(stage.as_slice())
            .signal_semaphores(signal.as_slice());
        // SAFETY: every pass closed what it opened, the fence is idle, and the queue is used from this thread alone.
        unsafe {
            Call::EndCommands.make(|| device.end_command_buffer(buffers[0]))?;
            Call::ResetFence.make(|| device.reset_fences(&[slot.fence]))?;
            Call::Submit.make(|| device.queue_submit(self.gpu.queue, &[submission], slot.fence))?;
        }
        slot.in_flight = Some(serial);
        Ok((value, SubmissionIndex(serial)))
    }
}

impl Slot {
    fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.adapter.queue_family);
        // SAFETY: plain objects, freed when the slot is dropped.
        unsafe {
            let pool = gpu.set_debug_name(gpu.raw.create_command_pool(&info, None)?, "frame");
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let around_pool = || {
                let commands =
                    Commands::new(gpu, gpu.set_debug_name(gpu.raw.allocate_command_buffers(&info)?[0], "frame"))?;
                let fence = gpu.set_debug_name(gpu.raw.create_fence(&Default::default(), None)?, "frame");
                Ok(Self { commands, pool, fence, in_flight: None })
            };
            around_pool().inspect_err(|_| gpu.defer_destroy(Resource::CommandPool(pool)))
        }
    }

    fn retire(&mut self) -> Result<()> {
        if let Some(serial) = self.in_flight.take() {
            let gpu = &self.commands.gpu;
            // SAFETY: the fence belongs to a submission, so it will signal unless the device is lost.
            Call::WaitForFence.make(|| unsafe { gpu.raw.wait_for_fences(&[self.fence], true, u64::MAX) })?;
            gpu.free_through(serial);
        }
        Ok(())
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.commands.gpu.defer_destroy(Resource::CommandPool(self.pool));
        self.commands.gpu.defer_destroy(Resource::Fence(self.fence));
    }
}
