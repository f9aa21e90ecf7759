//! Render passes: one colour attachment, and no depth.

use std::cell::RefCell;
use std::collections::HashMap;

use anyhow::Result;
use ash::vk;

use super::barrier::Stage;
use super::deletion_queue::Resource;
use super::device::Device;

#[derive(Default)]
pub(super) struct RenderPasses(RefCell<HashMap<(vk::Format, vk::ImageLayout, bool), vk::RenderPass>>);

impl RenderPasses {
    /// The pass that draws into an image of this format, and leaves it in this layout. It clears the image first, or loads it.
    pub fn get(
        &self,
        device: &Device,
        format: vk::Format,
        final_layout: vk::ImageLayout,
        clears: bool,
    ) -> Result<vk::RenderPass> {
        let key = (format, final_layout, clears);
        if let Some(&pass) = self.0.borrow().get(&key) {
            return Ok(pass);
        }
        let attachments = [vk::AttachmentDescription::default()
            .format(format)
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(if clears { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD })
            .initial_layout(if clears { vk::ImageLayout::UNDEFINED } else { final_layout })
            .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
            .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
            .final_layout(final_layout)];
        let colour = [vk::AttachmentReference::default().layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)];
        let subpasses = [vk::SubpassDescription::default().color_attachments(&colour)];
        // These order the two layout transitions against the passes on either side.
        let dependency = |source, from: Stage, destination, to: Stage| vk::SubpassDependency {
            src_subpass: source,
            dst_subpass: destination,
            src_stage_mask: from.stages,
            dst_stage_mask: to.stages,
            src_access_mask: from.writes,
            dst_access_mask: to.reads | to.writes,
            ..Default::default()
        };
        let dependencies = [
            dependency(vk::SUBPASS_EXTERNAL, Stage::ANY, 0, Stage::DRAW),
            dependency(0, Stage::DRAW, vk::SUBPASS_EXTERNAL, Stage::ANY),
        ];
        let info = vk::RenderPassCreateInfo::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&dependencies);
        // SAFETY: everything that `info` points to outlives the call.
        let pass = device.set_debug_name(unsafe { device.raw.create_render_pass(&info, None) }?, "draw");
        self.0.borrow_mut().insert(key, pass);
        Ok(pass)
    }

    pub fn discard_all(&self, device: &Device) {
        self.0.take().into_values().for_each(|pass| device.defer_destroy(Resource::RenderPass(pass)));
    }
}
