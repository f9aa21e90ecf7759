//! Pipelines, made on first use from a shader, a variant and a blend state.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Cursor;

use anyhow::{Context, Result};
use ash::vk;
use glam::UVec2;

use super::deletion_queue::Resource;
use super::device::Device;
use super::shader_stats::{self, ShaderStats};

/// In pixels. The device may allow less.
pub const MOST_POINT_SIZE: u32 = 256;

/// One compiled shader stage.
pub struct Shader {
    pub(super) name: &'static str,
    spirv: &'static [u8],
}

/// A constant for each file of `shaders/`, and each of its variants.
pub mod shaders {
    use super::Shader;
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

/// How a fragment meets what is there. Colours are premultiplied.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Blend {
    Replace,
    Over,
    Add,
}

/// What vertices make up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topology {
    Triangles,
    /// Squares. Their clip space is [`point_viewport`], so that one whose centre lies past the target is not clipped.
    Points,
}

/// The pixels that points' clip space spans, from the top left of a target.
pub fn point_viewport(gpu: &Device, target: UVec2) -> UVec2 {
    (target + MOST_POINT_SIZE).min(UVec2::splat(gpu.adapter.max_image_side))
}

/// What a draw runs. Vertices come from `gl_VertexIndex`.
#[derive(Clone, Copy)]
pub struct Program {
    pub vertex: &'static Shader,
    pub fragment: &'static Shader,
    /// The shaders' `VARIANT`.
    pub variant: u32,
    pub blend: Blend,
    pub topology: Topology,
}

impl Program {
    /// Runs a fragment shader over every pixel that a one-triangle draw is allowed to touch.
    pub fn fullscreen(fragment: &'static Shader, variant: u32, blend: Blend) -> Self {
        Self { vertex: &shaders::FULLSCREEN_VERT, fragment, variant, blend, topology: Topology::Triangles }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    shaders: [&'static str; 2],
    variant: u32,
    layout: vk::PipelineLayout,
    output: Option<(Blend, Topology, vk::RenderPass)>,
}

#[derive(Default)]
pub(super) struct Pipelines {
    made: RefCell<HashMap<Key, vk::Pipeline>>,
    /// Empty unless the device was opened to collect them.
    pub stats: RefCell<Vec<ShaderStats>>,
    #[cfg(feature = "live-shaders")]
    live: RefCell<super::LiveShaders>,
}

impl Pipelines {
    pub fn new() -> Result<Self> {
        let pipelines = Self::default();
        #[cfg(feature = "live-shaders")]
        pipelines.live.borrow_mut().refresh()?;
        Ok(pipelines)
    }

    pub fn compute(
        &self,
        device: &Device,
        shader: &Shader,
        variant: u32,
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline> {
        let key = Key { shaders: [shader.name; 2], variant, layout, output: None };
        self.get(device, key, &[(shader, vk::ShaderStageFlags::COMPUTE)], |stages| {
            let info = vk::ComputePipelineCreateInfo::default().flags(flags(device)).stage(stages[0]).layout(layout);
            // SAFETY: the module and layout are alive.
            unsafe { device.raw.create_compute_pipelines(device.pipeline_cache.raw, &[info], None) }
        })
    }

    pub fn graphics(
        &self,
        device: &Device,
        program: &Program,
        layout: vk::PipelineLayout,
        pass: vk::RenderPass,
    ) -> Result<vk::Pipeline> {
        let Program { vertex, fragment, variant, blend, topology } = *program;
        let key = Key { shaders: [vertex.name, fragment.name], variant, layout, output: Some((blend, topology, pass)) };
        let shaders = [(vertex, vk::ShaderStageFlags::VERTEX), (fragment, vk::ShaderStageFlags::FRAGMENT)];
        self.get(device, key, &shaders, |stages| {
            let no_vertex_input = vk::PipelineVertexInputStateCreateInfo::default();
            let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(match topology {
                Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
                Topology::Points => vk::PrimitiveTopology::POINT_LIST,
            });
            let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
            let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
            let samples =
                vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
            // Order alone decides what is in front: a depth write would cut holes in whatever is drawn behind later.
            let no_depth =
                vk::PipelineDepthStencilStateCreateInfo::default().depth_test_enable(false).depth_write_enable(false);
            let attachments = [blend_state(blend)];
            let blending = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
            let dynamic = vk::PipelineDynamicStateCreateInfo::default()
                .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
            let info = vk::GraphicsPipelineCreateInfo::default()
                .flags(flags(device))
                .stages(stages)
                .vertex_input_state(&no_vertex_input)
                .input_assembly_state(&assembly)
                .viewport_state(&viewport)
                .rasterization_state(&rasterization)
                .multisample_state(&samples)
                .depth_stencil_state(&no_depth)
                .color_blend_state(&blending)
                .dynamic_state(&dynamic)
                .layout(layout)
                .render_pass(pass);
            // SAFETY: everything that `info` points to outlives the call.
            unsafe { device.raw.create_graphics_pipelines(device.pipeline_cache.raw, &[info], None) }
        })
    }

    /// Picks up saved GLSL, and says whether there was any. An error is reported, and the last good shaders play on.
    #[cfg(feature = "live-shaders")]
    pub fn reload(&self, device: &Device) -> bool {
        let changed = self.live.borrow_mut().refresh().inspect_err(|error| log::error!("{error:#}")).unwrap_or(false);
        if changed {
            self.discard_all(device);
        }
        changed
    }

    /// The shaders of each pipeline made so far.
    #[cfg(test)]
    pub fn shaders(&self) -> Vec<[&'static str; 2]> {
        self.made.borrow().keys().map(|key| key.shaders).collect()
    }

    pub fn discard_all(&self, device: &Device) {
        self.made.take().into_values().for_each(|pipeline| device.defer_destroy(Resource::Pipeline(pipeline)));
    }

    fn get(
        &self,
        device: &Device,
        key: Key,
        shaders: &[(&Shader, vk::ShaderStageFlags)],
        create: impl FnOnce(
            &[vk::PipelineShaderStageCreateInfo],
        ) -> Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<vk::Pipeline> {
        if let Some(&pipeline) = self.made.borrow().get(&key) {
            return Ok(pipeline);
        }
        // `VARIANT` and `ON_CPU`, as `shaders/lib/common.glsl` declares them.
        let constants = [key.variant, device.adapter.runs_cpu_code.into()];
        let entries = [0, 1].map(|id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 });
        let specialization =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::bytes_of(&constants));
        let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main").specialization_info(&specialization);
        let stages = shaders.iter().map(|&(shader, kind)| Ok(stage.stage(kind).module(self.module(device, shader)?)));
        let stages = stages.collect::<Result<Vec<_>>>()?;
        let created = create(&stages);
        for stage in stages {
            // SAFETY: a pipeline does not need its modules once it is made.
            unsafe { device.raw.destroy_shader_module(stage.module, None) };
        }
        let Key { shaders: names @ [_, name], variant, .. } = key;
        let pipeline =
            created.map_err(|(_, error)| error).with_context(|| format!("the driver cannot compile {name}"))?[0];
        self.made.borrow_mut().insert(key, device.set_debug_name(pipeline, name));
        if device.adapter.shader_stats {
            self.stats.borrow_mut().extend(shader_stats::query(device, pipeline, names, variant)?);
        }
        Ok(pipeline)
    }

    fn module(&self, device: &Device, shader: &Shader) -> Result<vk::ShaderModule> {
        let spirv = shader.spirv;
        #[cfg(feature = "live-shaders")]
        let live = self.live.borrow();
        #[cfg(feature = "live-shaders")]
        let spirv = live.spirv(shader.name).unwrap_or(spirv);
        let words = ash::util::read_spv(&mut Cursor::new(spirv))?;
        // SAFETY: the SPIR-V is shaderc's output for this crate's own GLSL.
        Ok(unsafe { device.raw.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None) }?)
    }
}

fn flags(device: &Device) -> vk::PipelineCreateFlags {
    if device.adapter.shader_stats { vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR } else { Default::default() }
}

fn blend_state(blend: Blend) -> vk::PipelineColorBlendAttachmentState {
    let kept = match blend {
        Blend::Replace => vk::BlendFactor::ZERO,
        Blend::Over => vk::BlendFactor::ONE_MINUS_SRC_ALPHA,
        Blend::Add => vk::BlendFactor::ONE,
    };
    vk::PipelineColorBlendAttachmentState {
        blend_enable: (blend != Blend::Replace).into(),
        src_color_blend_factor: vk::BlendFactor::ONE,
        dst_color_blend_factor: kept,
        color_blend_op: vk::BlendOp::ADD,
        src_alpha_blend_factor: vk::BlendFactor::ONE,
        dst_alpha_blend_factor: kept,
        alpha_blend_op: vk::BlendOp::ADD,
        color_write_mask: vk::ColorComponentFlags::RGBA,
    }
}
