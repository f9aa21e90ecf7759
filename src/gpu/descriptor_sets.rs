//! Descriptor sets, made on first use and kept until one of their resources is dropped.

use std::cell::RefCell;
use std::collections::HashMap;

use anyhow::Result;
use arrayvec::ArrayVec;
use ash::vk::{self, Handle};

use super::deletion_queue::Resource;
use super::device::Device;

const MAX_BINDINGS: usize = 8;
/// The least that Vulkan promises.
pub(super) const PUSH_CONSTANT_BYTES: u32 = 128;
pub(super) const ALL_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::COMPUTE.as_raw()
        | vk::ShaderStageFlags::VERTEX.as_raw()
        | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);

/// A binding, without its lifetime.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Descriptor {
    Buffer { kind: vk::DescriptorType, buffer: vk::Buffer, offset: u64, range: u64 },
    Image { view: vk::ImageView, sampler: Sampler },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sampler {
    Clamping,
    Repeating,
    Unfiltered,
}

impl Descriptor {
    fn kind(&self) -> vk::DescriptorType {
        if let Self::Buffer { kind, .. } = self { *kind } else { vk::DescriptorType::COMBINED_IMAGE_SAMPLER }
    }

    fn handle(&self) -> u64 {
        match self {
            Self::Buffer { buffer, .. } => buffer.as_raw(),
            Self::Image { view, .. } => view.as_raw(),
        }
    }
}

pub(super) type Descriptors = ArrayVec<(u32, Descriptor), MAX_BINDINGS>;
type Kinds = ArrayVec<(u32, vk::DescriptorType), MAX_BINDINGS>;

#[derive(Clone, Copy)]
pub(super) struct BoundSet {
    pub raw: vk::DescriptorSet,
    pub layout: vk::PipelineLayout,
    pool: vk::DescriptorPool,
}

pub(super) struct DescriptorSets {
    /// In the order of [`Sampler`].
    samplers: [vk::Sampler; 3],
    layouts: RefCell<HashMap<Kinds, (vk::DescriptorSetLayout, vk::PipelineLayout)>>,
    sets: RefCell<HashMap<Descriptors, BoundSet>>,
}

impl DescriptorSets {
    pub fn new(device: &ash::Device) -> Result<Self> {
        use vk::{Filter, SamplerAddressMode as Edge, SamplerMipmapMode as Mipmaps};
        let sampler = |filter, mipmaps, edge| {
            let info = vk::SamplerCreateInfo::default().mag_filter(filter).min_filter(filter).mipmap_mode(mipmaps);
            let info = info.address_mode_u(edge).address_mode_v(edge).address_mode_w(edge).max_lod(vk::LOD_CLAMP_NONE);
            // SAFETY: a plain sampler.
            unsafe { device.create_sampler(&info, None) }
        };
        Ok(Self {
            samplers: [
                sampler(Filter::LINEAR, Mipmaps::LINEAR, Edge::CLAMP_TO_EDGE)?,
                sampler(Filter::LINEAR, Mipmaps::NEAREST, Edge::REPEAT)?,
                sampler(Filter::NEAREST, Mipmaps::NEAREST, Edge::CLAMP_TO_EDGE)?,
            ],
            layouts: RefCell::default(),
            sets: RefCell::default(),
        })
    }

    pub fn get(&self, device: &Device, descriptors: Descriptors) -> Result<BoundSet> {
        if let Some(&set) = self.sets.borrow().get(&descriptors) {
            return Ok(set);
        }
        let set = self.create(device, &descriptors)?;
        self.sets.borrow_mut().insert(descriptors, set);
        Ok(set)
    }

    /// Discards every set that refers to a buffer or image view.
    pub fn forget(&self, device: &Device, handle: u64) {
        let mut sets = self.sets.borrow_mut();
        let stale = sets.extract_if(|descriptors, _| descriptors.iter().any(|(_, bound)| bound.handle() == handle));
        stale.for_each(|(_, set)| device.defer_destroy(Resource::DescriptorPool(set.pool)));
    }

    pub fn discard_all(&self, device: &Device) {
        self.sets.take().into_values().for_each(|set| device.defer_destroy(Resource::DescriptorPool(set.pool)));
        for (set_layout, pipeline_layout) in self.layouts.take().into_values() {
            device.defer_destroy(Resource::PipelineLayout(pipeline_layout));
            device.defer_destroy(Resource::SetLayout(set_layout));
        }
        for sampler in self.samplers {
            device.defer_destroy(Resource::Sampler(sampler));
        }
    }

    fn create(&self, device: &Device, descriptors: &Descriptors) -> Result<BoundSet> {
        let kinds: Kinds = descriptors.iter().map(|(number, descriptor)| (*number, descriptor.kind())).collect();
        // Vulkan 1.1 allows no empty pool, though a set may be empty.
        let pooled = kinds.iter().map(|&(_, kind)| kind).chain([vk::DescriptorType::UNIFORM_BUFFER]);
        let sizes: Vec<_> = pooled.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        let (set_layout, layout) = self.layouts_for(device, kinds)?;
        // SAFETY: the pool has room for this set, and every handle written to it is alive.
        unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.set_debug_name(device.raw.create_descriptor_pool(&info, None)?, "bindings");
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let raw = device.raw.allocate_descriptor_sets(&info.set_layouts(&[set_layout]))?[0];
            for (number, descriptor) in descriptors {
                let write = vk::WriteDescriptorSet::default().dst_set(raw).dst_binding(*number);
                let write = write.descriptor_type(descriptor.kind());
                match *descriptor {
                    Descriptor::Buffer { buffer, offset, range, .. } => {
                        let info = [vk::DescriptorBufferInfo { buffer, offset, range }];
                        device.raw.update_descriptor_sets(&[write.buffer_info(&info)], &[]);
                    }
                    Descriptor::Image { view, sampler } => {
                        let image_layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
                        let info = [vk::DescriptorImageInfo {
                            sampler: self.samplers[sampler as usize],
                            image_view: view,
                            image_layout,
                        }];
                        device.raw.update_descriptor_sets(&[write.image_info(&info)], &[]);
                    }
                }
            }
            Ok(BoundSet { raw, layout, pool })
        }
    }

    fn layouts_for(&self, device: &Device, kinds: Kinds) -> Result<(vk::DescriptorSetLayout, vk::PipelineLayout)> {
        if let Some(&layouts) = self.layouts.borrow().get(&kinds) {
            return Ok(layouts);
        }
        let binding = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(ALL_STAGES);
        let bindings: Vec<_> =
            kinds.iter().map(|&(number, kind)| binding.binding(number).descriptor_type(kind)).collect();
        let push = [vk::PushConstantRange { stage_flags: ALL_STAGES, offset: 0, size: PUSH_CONSTANT_BYTES }];
        // SAFETY: everything that the two infos point to outlives the calls.
        let layouts = unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set = [device.set_debug_name(device.raw.create_descriptor_set_layout(&info, None)?, "bindings")];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set).push_constant_ranges(&push);
            (set[0], device.set_debug_name(device.raw.create_pipeline_layout(&info, None)?, "bindings"))
        };
        self.layouts.borrow_mut().insert(kinds, layouts);
        Ok(layouts)
    }
}
