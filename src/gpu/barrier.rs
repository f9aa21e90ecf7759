//! What a barrier waits for, and what it holds up.

use ash::vk;

/// The pipeline stages and accesses of one kind of pass.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub stages: vk::PipelineStageFlags,
    pub reads: vk::AccessFlags,
    pub writes: vk::AccessFlags,
}

impl Stage {
    pub const COPY: Self = Self {
        stages: vk::PipelineStageFlags::TRANSFER,
        reads: vk::AccessFlags::TRANSFER_READ,
        writes: vk::AccessFlags::TRANSFER_WRITE,
    };
    pub const HOST: Self =
        Self { stages: vk::PipelineStageFlags::HOST, reads: vk::AccessFlags::HOST_READ, writes: vk::AccessFlags::NONE };
    pub const COMPUTE: Self = Self::shader(vk::PipelineStageFlags::COMPUTE_SHADER, vk::AccessFlags::SHADER_WRITE);
    pub const DRAW: Self = Self::shader(vk::PipelineStageFlags::VERTEX_SHADER, vk::AccessFlags::NONE)
        .and(Self {
            stages: vk::PipelineStageFlags::DRAW_INDIRECT,
            reads: vk::AccessFlags::INDIRECT_COMMAND_READ,
            writes: vk::AccessFlags::NONE,
        })
        .and(Self::shader(vk::PipelineStageFlags::FRAGMENT_SHADER, vk::AccessFlags::SHADER_WRITE))
        .and(Self {
            stages: vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT,
            reads: vk::AccessFlags::COLOR_ATTACHMENT_READ,
            writes: vk::AccessFlags::COLOR_ATTACHMENT_WRITE,
        });
    pub const SAMPLING: Self = Self::shader(vk::PipelineStageFlags::COMPUTE_SHADER, vk::AccessFlags::NONE)
        .and(Self::shader(vk::PipelineStageFlags::FRAGMENT_SHADER, vk::AccessFlags::NONE));
    pub const ANY: Self = Self::COPY.and(Self::COMPUTE).and(Self::DRAW);

    const fn shader(stages: vk::PipelineStageFlags, writes: vk::AccessFlags) -> Self {
        Self { stages, reads: vk::AccessFlags::SHADER_READ, writes }
    }

    const fn and(self, other: Self) -> Self {
        Self {
            stages: vk::PipelineStageFlags::from_raw(self.stages.as_raw() | other.stages.as_raw()),
            reads: vk::AccessFlags::from_raw(self.reads.as_raw() | other.reads.as_raw()),
            writes: vk::AccessFlags::from_raw(self.writes.as_raw() | other.writes.as_raw()),
        }
    }
}
