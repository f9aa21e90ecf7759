//! What the device holds for a title only while it is stirred: each particle's state, and the letters' dissolve mask.

use anyhow::Result;

use super::pointer_forces::PointerForces;
use crate::core::layout::{MorphTarget, Particle, Stir};
use crate::gpu::{Buffer, Commands, Format, Image, ImageUse};

/// A particle's offset and its velocity.
const STATE_BYTES: usize = 16;

pub struct InteractionBuffers {
    /// The clip whose particles these are.
    pub clip: usize,
    /// For each segment: its morph targets, if it has any, and then its particles' states. They share a buffer because
    /// phones bind only four storage buffers to a shader.
    pub extras: Vec<Buffer>,
    pub dissolve_mask: Image,
    /// The pointer samples that this frame's simulation steps through.
    pub stir: Stir,
}

impl InteractionBuffers {
    /// Takes the particle buffer of each segment, with its morph targets if it has any.
    pub fn new<'a>(
        commands: &Commands,
        clip: usize,
        segments: impl Iterator<Item = (&'a Buffer, Option<&'a Buffer>)>,
        stirring: &PointerForces,
    ) -> Result<Self> {
        let extras = segments.map(|(particles, morph_targets)| {
            let each = STATE_BYTES + morph_targets.map_or(0, |_| size_of::<MorphTarget>());
            let bytes = particles.size() / size_of::<Particle>() * each;
            let extras = commands.zeroed("stirred particles", bytes)?;
            morph_targets.into_iter().for_each(|morph_targets| commands.copy(morph_targets, &extras));
            Ok(extras)
        });
        let dissolve_mask = Image::new(
            commands.gpu(),
            "dissolve mask",
            stirring.grid(),
            Format::R8_UNORM,
            ImageUse::Texture { levels: 1 },
        )?;
        Ok(Self { clip, extras: extras.collect::<Result<_>>()?, dissolve_mask, stir: bytemuck::Zeroable::zeroed() })
    }
}
