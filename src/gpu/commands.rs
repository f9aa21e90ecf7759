//! Recording a frame as a chain of named passes, each of which sees all that earlier ones wrote.

use super::barrier::Stage;
use std::ffi::CStr;
use std::rc::Rc;

use anyhow::Result;
use ash::vk;
use bytemuck::Pod;
use glam::Vec4;

use super::bindings::{UniformSlice, descriptors};
use super::counters::FrameCounters;
use super::descriptor_sets::{ALL_STAGES, BoundSet, PUSH_CONSTANT_BYTES};
use super::image::extent;
use super::timer::Timer;
use super::{Bind, Buffer, Gpu, Image, Memory, Program, Shader};
use crate::core::math::PixelRect;

/// A frame takes as many blocks of uniforms as it needs, and later frames reuse them.
const UNIFORM_BLOCK_BYTES: usize = 1 << 20;
/// The coarsest alignment that any device asks of uniforms.
const UNIFORM_ALIGNMENT: usize = 256;

/// A command buffer that is recording. Only [`super::Queue::submit`] hands one out.
pub struct Commands {
    pub(super) gpu: Rc<Gpu>,
    pub(super) raw: vk::CommandBuffer,
    pub(super) timer: Timer,
    pub(super) counters: FrameCounters,
    uniforms: Vec<Buffer>,
    uniforms_used: usize,
}

impl Commands {
    pub(super) fn new(gpu: &Rc<Gpu>, raw: vk::CommandBuffer) -> Result<Self> {
        let uniforms = vec![Buffer::new(gpu, "uniforms", UNIFORM_BLOCK_BYTES, Memory::Upload)?];
        Ok(Self {
            gpu: gpu.clone(),
            raw,
            timer: Timer::new(gpu)?,
            counters: FrameCounters::new(),
            uniforms,
            uniforms_used: 0,
        })
    }

    pub(super) fn restart(&mut self) {
        self.uniforms_used = 0;
        self.timer.begin_frame(self.raw);
        self.counters.tasks.get_mut().clear();
    }

    pub fn gpu(&self) -> &Rc<Gpu> {
        &self.gpu
    }

    /// Copies a value into this frame's uniform buffer.
    pub fn uniform<T: Pod>(&mut self, value: &T) -> Result<Bind<'static>> {
        let range = size_of::<T>().next_multiple_of(16);
        if self.uniforms_used % UNIFORM_BLOCK_BYTES + range > UNIFORM_BLOCK_BYTES {
            self.uniforms_used = self.uniforms_used.next_multiple_of(UNIFORM_BLOCK_BYTES);
        }
        let (block, offset) = (self.uniforms_used / UNIFORM_BLOCK_BYTES, self.uniforms_used % UNIFORM_BLOCK_BYTES);
        if block == self.uniforms.len() {
            self.uniforms.push(Buffer::new(&self.gpu, "uniforms", UNIFORM_BLOCK_BYTES, Memory::Upload)?);
        }
        self.uniforms[block].bytes_mut()[offset..][..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(value));
        self.uniforms_used += range.next_multiple_of(UNIFORM_ALIGNMENT);
        let (buffer, offset, range) = (self.uniforms[block].raw, offset as u64, range as u64);
        Ok(Bind::Uniform(UniformSlice(vk::DescriptorBufferInfo { buffer, offset, range })))
    }

    /// Runs `record` as one named, timed pass.
    pub fn pass<T>(&mut self, name: &'static CStr, record: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if let Some(debug_utils) = &self.gpu.debug_utils {
            let label = vk::DebugUtilsLabelEXT::default().label_name(name);
            // SAFETY: the buffer is recording.
            unsafe { debug_utils.cmd_begin_debug_utils_label(self.raw, &label) };
        }
        self.counters.pass.set(name.to_str()?);
        let result = record(self);
        if let Some(debug_utils) = &self.gpu.debug_utils {
            // SAFETY: this closes the label opened above.
            unsafe { debug_utils.cmd_end_debug_utils_label(self.raw) };
        }
        self.timer.end_pass(self.raw, name.to_str()?);
        result
    }

    /// Runs `groups` workgroups, after everything recorded so far.
    pub fn dispatch(&self, shader: &Shader, variant: u32, binds: &[Bind], push: &impl Pod, groups: u32) -> Result<()> {
        let gpu = &self.gpu;
        let set = gpu.descriptor_sets.get(gpu, descriptors(binds))?;
        let pipeline = gpu.pipelines.compute(gpu, shader, variant, set.layout)?;
        // Only now, so that the first frame with work to do finds its pipeline made.
        if groups == 0 {
            return Ok(());
        }
        self.counters.dispatch(shader, variant, binds, groups);
        self.barrier(Stage::COMPUTE);
        self.bind(vk::PipelineBindPoint::COMPUTE, pipeline, set, push);
        // SAFETY: the buffer is recording outside a render pass, with a pipeline and all its inputs bound.
        unsafe { gpu.raw.cmd_dispatch(self.raw, groups, 1, 1) };
        Ok(())
    }

    /// Clears `target` and draws into it, after everything recorded so far.
    pub fn render(&mut self, target: &Image, clear: Vec4, record: impl FnOnce(&DrawPass) -> Result<()>) -> Result<()> {
        let pass = target.render_pass()?;
        let clear = [vk::ClearValue { color: vk::ClearColorValue { float32: clear.into() } }];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(pass)
            .framebuffer(target.framebuffer)
            .render_area(extent(target.size).into())
            .clear_values(&clear);
        let size = target.size.as_vec2();
        let viewport = vk::Viewport::default().width(size.x).height(size.y).max_depth(1.0);
        // SAFETY: the buffer is recording outside a render pass, and the framebuffer was made for this one.
        unsafe {
            self.gpu.raw.cmd_begin_render_pass(self.raw, &info, vk::SubpassContents::INLINE);
            self.gpu.raw.cmd_set_viewport(self.raw, 0, &[viewport]);
        }
        self.counters.attachment(target);
        let result = record(&DrawPass { commands: self, pass, target, frame: PixelRect::covering(target.size) });
        // SAFETY: this ends the render pass begun above.
        unsafe { self.gpu.raw.cmd_end_render_pass(self.raw) };
        result
    }

    /// Makes what follows in `next` wait for all earlier work.
    pub(super) fn barrier(&self, next: Stage) {
        let memory =
            vk::MemoryBarrier::default().src_access_mask(Stage::ANY.writes).dst_access_mask(next.reads | next.writes);
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the buffer is recording outside a render pass.
        unsafe {
            self.gpu.raw.cmd_pipeline_barrier(self.raw, Stage::ANY.stages, next.stages, flags, &[memory], &[], &[])
        };
    }

    fn bind<T: Pod>(&self, point: vk::PipelineBindPoint, pipeline: vk::Pipeline, set: BoundSet, push: &T) {
        const { assert!(size_of::<T>() <= PUSH_CONSTANT_BYTES as usize) };
        let (device, mut constants) = (&self.gpu.raw, [0; PUSH_CONSTANT_BYTES as usize]);
        constants[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(push));
        // SAFETY: the pipeline was made with this set's layout, which has room for the push constants.
        unsafe {
            device.cmd_bind_pipeline(self.raw, point, pipeline);
            device.cmd_bind_descriptor_sets(self.raw, point, set.layout, 0, &[set.raw], &[]);
            device.cmd_push_constants(self.raw, set.layout, ALL_STAGES, 0, &constants);
        }
    }
}

/// An open render pass.
pub struct DrawPass<'a> {
    commands: &'a Commands,
    pass: vk::RenderPass,
    target: &'a Image,
    /// All of the target.
    pub frame: PixelRect,
}

impl DrawPass<'_> {
    /// Draws triangles, touching no pixel outside `within`.
    pub fn draw(
        &self,
        program: &Program,
        binds: &[Bind],
        push: &impl Pod,
        within: PixelRect,
        triangles: u32,
    ) -> Result<()> {
        let within = within.intersect(self.frame);
        if within.is_empty() || triangles == 0 {
            return Ok(());
        }
        let Commands { gpu, raw, .. } = self.commands;
        let set = gpu.descriptor_sets.get(gpu, descriptors(binds))?;
        let pipeline = gpu.pipelines.graphics(gpu, program, set.layout, self.pass)?;
        self.commands.counters.draw(program, binds, within, self.target, triangles);
        self.commands.bind(vk::PipelineBindPoint::GRAPHICS, pipeline, set, push);
        let scissor =
            vk::Rect2D { offset: vk::Offset2D { x: within.min.x, y: within.min.y }, extent: extent(within.size()) };
        // SAFETY: the buffer is inside this render pass, with a pipeline and all its inputs bound.
        unsafe {
            gpu.raw.cmd_set_scissor(*raw, 0, &[scissor]);
            gpu.raw.cmd_draw(*raw, triangles * 3, 1, 0, 0);
        }
        Ok(())
    }
}
