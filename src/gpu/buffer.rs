//! Buffers, and the memory behind buffers and images.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk::{self, Handle};
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::Gpu;
use super::deletion_queue::Resource;
use super::loss::Call;

/// Where a buffer lives, which settles what it is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    /// Storage for shaders.
    Device,
    /// Written by the CPU: uniforms, and data on its way to the device.
    Upload,
    /// Read by the CPU.
    Readback,
}

pub struct Buffer {
    gpu: Rc<Gpu>,
    pub(super) raw: vk::Buffer,
    allocation: Allocation,
    size: usize,
}

impl Buffer {
    pub fn new(gpu: &Rc<Gpu>, name: &str, size: usize, memory: Memory) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let (usage, location) = match memory {
            Memory::Device => (
                Usage::STORAGE_BUFFER | Usage::INDIRECT_BUFFER | Usage::TRANSFER_DST | Usage::TRANSFER_SRC,
                MemoryLocation::GpuOnly,
            ),
            Memory::Upload => {
                (Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC, MemoryLocation::CpuToGpu)
            }
            Memory::Readback => (Usage::TRANSFER_DST, MemoryLocation::GpuToCpu),
        };
        let info = vk::BufferCreateInfo::default().size(size.max(4) as u64).usage(usage);
        // SAFETY: a plain buffer of non-zero size.
        let raw = gpu.set_debug_name(unsafe { gpu.raw.create_buffer(&info, None) }?, name);
        let mut buffer = Self { gpu: gpu.clone(), raw, allocation: Allocation::default(), size };
        // SAFETY: the memory is allocated to this buffer's requirements, and bound once.
        unsafe {
            buffer.allocation = gpu.allocate(name, gpu.raw.get_buffer_memory_requirements(raw), location, true)?;
            gpu.raw.bind_buffer_memory(raw, buffer.allocation.memory(), buffer.allocation.offset())?;
        }
        Ok(buffer)
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// A buffer that the CPU fills once, with no submission.
    pub fn filled(gpu: &Rc<Gpu>, name: &str, bytes: &[u8]) -> Result<Self> {
        let mut buffer = Self::new(gpu, name, bytes.len(), Memory::Upload)?;
        buffer.bytes_mut().copy_from_slice(bytes);
        Ok(buffer)
    }

    /// A copy of a readback buffer's contents. Wait for the submission that fills it first.
    pub fn to_vec<T: bytemuck::Pod>(&self) -> Vec<T> {
        bytemuck::cast_slice(self.uncached_bytes()).to_vec()
    }

    /// The same in place, only to be copied: on the Pi and some phones, each read goes all the way to memory.
    pub fn uncached_bytes(&self) -> &[u8] {
        self.allocation.mapped_slice().map_or(&[], |mapped| &mapped[..self.size])
    }

    pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
        self.allocation.mapped_slice_mut().map_or(&mut [], |mapped| &mut mapped[..self.size])
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.gpu.descriptor_sets.forget(&self.gpu, self.raw.as_raw());
        self.gpu.defer_destroy(Resource::Buffer(self.raw));
        self.gpu.defer_destroy(Resource::Memory(std::mem::take(&mut self.allocation)));
    }
}

impl Gpu {
    pub(super) fn allocate(
        &self,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Allocation> {
        Call::Allocate.make(|| Ok(()))?;
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let request = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        self.allocator.borrow_mut().allocate(&request).with_context(|| {
            let megabytes = requirements.size.div_ceil(1_000_000);
            format!("{} has no room for {megabytes} MB of {name}: lower --size or --particles", self.adapter.name)
        })
    }
}
