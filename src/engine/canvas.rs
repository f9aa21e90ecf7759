//! A frame off screen, and the way to read it.

use std::rc::Rc;

use anyhow::Result;
use glam::UVec2;

use crate::gpu::{Buffer, Format, Gpu, Image, ImageUse, Memory, Queue};

pub struct Canvas {
    pub(super) image: Image,
}

impl Canvas {
    pub fn new(gpu: &Rc<Gpu>, size: UVec2) -> Result<Self> {
        Ok(Self { image: Image::new(gpu, "frame", size, Format::R8G8B8A8_UNORM, ImageUse::Output)? })
    }

    /// Room for its pixels: premultiplied RGBA8, row by row.
    pub fn readback(&self, gpu: &Rc<Gpu>) -> Result<Buffer> {
        Buffer::new(gpu, "frame readback", self.image.size.element_product() as usize * 4, Memory::Readback)
    }

    pub(super) fn read(&self, queue: &mut Queue) -> Result<Vec<u8>> {
        let buffer = self.readback(queue.gpu())?;
        let ((), submission) = queue.submit(|commands| {
            commands.read_image(&self.image, &buffer);
            Ok(())
        })?;
        queue.wait(submission)?;
        Ok(buffer.to_vec())
    }
}
