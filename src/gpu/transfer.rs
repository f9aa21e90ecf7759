//! Commands that move or clear bytes.

use anyhow::Result;
use ash::vk;
use glam::UVec2;

use super::barrier::Stage;
use super::image::extent;
use super::{Buffer, Commands, Format, Image, ImageUse, Memory};

impl Commands {
    /// A new storage buffer that holds `bytes`.
    pub fn upload(&self, name: &str, bytes: &[u8]) -> Result<Buffer> {
        let buffer = Buffer::new(&self.gpu, name, bytes.len(), Memory::Device)?;
        self.copy(&self.stage(&[bytes])?, &buffer);
        Ok(buffer)
    }

    /// A new storage buffer of zeroes.
    pub fn zeroed(&self, name: &str, bytes: usize) -> Result<Buffer> {
        Buffer::new(&self.gpu, name, bytes, Memory::Device).inspect(|buffer| self.zero(&[buffer], bytes))
    }

    /// A new texture, from its largest level down.
    pub fn texture(&self, name: &str, size: UVec2, format: Format, levels: &[&[u8]]) -> Result<Image> {
        let image = Image::new(&self.gpu, name, size, format, ImageUse::Texture { levels: levels.len() as u32 })?;
        self.write_image(&image, 0, levels).map(|()| image)
    }

    /// Replaces one layer of a texture, from its largest level down.
    pub fn write_image(&self, image: &Image, layer: u32, levels: &[&[u8]]) -> Result<()> {
        let staging = self.stage(levels)?;
        let mut offset = 0;
        let regions = (0..).zip(levels).map(|(level, bytes): (u32, _)| {
            let region = region((image.size >> level).max(UVec2::ONE), layer, level).buffer_offset(offset);
            offset += bytes.len() as u64;
            region
        });
        let regions: Vec<_> = regions.collect();
        self.overwrite(image, image.purpose.subresources().base_array_layer(layer).layer_count(1), |layout| {
            // SAFETY: callers pass whole levels, which fit the image, and the staging buffer holds them all.
            unsafe { self.gpu.raw.cmd_copy_buffer_to_image(self.raw, staging.raw, image.raw, layout, &regions) };
        });
        Ok(())
    }

    /// Makes all of a texture transparent black, and so ready to be sampled.
    pub fn clear_image(&self, image: &Image) {
        let all = image.purpose.subresources();
        self.overwrite(image, all, |layout| {
            // SAFETY: the image is a transfer destination, in that layout.
            unsafe { self.gpu.raw.cmd_clear_color_image(self.raw, image.raw, layout, &Default::default(), &[all]) };
        });
    }

    /// Zeroes the first `bytes` of each buffer.
    pub fn zero(&self, buffers: &[&Buffer], bytes: usize) {
        self.barrier(Stage::COPY);
        for buffer in buffers {
            self.counters.clear(bytes.min(buffer.size()) as u64);
            // SAFETY: the range is inside the buffer.
            unsafe { self.gpu.raw.cmd_fill_buffer(self.raw, buffer.raw, 0, bytes.min(buffer.size()) as u64, 0) };
        }
    }

    /// Copies as much as both buffers hold.
    pub fn copy(&self, from: &Buffer, to: &Buffer) {
        let region = vk::BufferCopy::default().size(from.size().min(to.size()) as u64);
        if region.size > 0 {
            self.barrier(Stage::COPY);
            // SAFETY: the range is inside both buffers.
            unsafe { self.gpu.raw.cmd_copy_buffer(self.raw, from.raw, to.raw, &[region]) };
            self.barrier(Stage::HOST);
        }
    }

    /// Copies an 8-bit RGBA output image into a readback buffer.
    pub fn read_image(&self, image: &Image, to: &Buffer) {
        assert!(to.size() >= image.size.element_product() as usize * 4);
        self.barrier(Stage::COPY);
        let (layout, regions) = (image.purpose.resting_layout(), [region(image.size, 0, 0)]);
        // SAFETY: an output image rests as a transfer source, and the buffer has room for it.
        unsafe { self.gpu.raw.cmd_copy_image_to_buffer(self.raw, image.raw, layout, to.raw, &regions) };
        self.barrier(Stage::HOST);
    }

    /// The staging buffer may be dropped at once: it lives until this submission has finished.
    fn stage(&self, parts: &[&[u8]]) -> Result<Buffer> {
        let mut staging = Buffer::new(&self.gpu, "staging", parts.iter().map(|part| part.len()).sum(), Memory::Upload)?;
        let mut rest = staging.bytes_mut();
        for part in parts {
            let (head, tail) = rest.split_at_mut(part.len());
            head.copy_from_slice(part);
            rest = tail;
        }
        Ok(staging)
    }

    /// Discards part of a texture, lets `write` fill it, and returns it to its resting layout.
    fn overwrite(&self, image: &Image, part: vk::ImageSubresourceRange, write: impl FnOnce(vk::ImageLayout)) {
        let transition = |from: Stage, old, to: Stage, new| {
            let barrier = vk::ImageMemoryBarrier::default()
                .image(image.raw)
                .subresource_range(part)
                .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .src_access_mask(from.writes)
                .dst_access_mask(to.reads | to.writes)
                .old_layout(old)
                .new_layout(new);
            let flags = vk::DependencyFlags::empty();
            // SAFETY: the buffer is recording outside a render pass, and `part` is inside the image.
            unsafe { self.gpu.raw.cmd_pipeline_barrier(self.raw, from.stages, to.stages, flags, &[], &[], &[barrier]) };
        };
        let writable = vk::ImageLayout::TRANSFER_DST_OPTIMAL;
        // V3DV drops a barrier from an undefined layout, so that alone would not wait for earlier readers.
        self.barrier(Stage::COPY);
        transition(
            Stage::ANY,
            vk::ImageLayout::UNDEFINED,
            Stage { reads: vk::AccessFlags::NONE, ..Stage::COPY },
            writable,
        );
        write(writable);
        transition(Stage::COPY, writable, Stage::SAMPLING, image.purpose.resting_layout());
    }
}

fn region(size: UVec2, layer: u32, level: u32) -> vk::BufferImageCopy {
    let part = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
    vk::BufferImageCopy::default()
        .image_subresource(part.base_array_layer(layer).mip_level(level))
        .image_extent(extent(size).into())
}
