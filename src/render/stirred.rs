//! What the device holds for a title only while it is stirred: each grain's state, and the letters' looseness.

use anyhow::Result;

use crate::gpu::{Buffer, Commands, Format, Image, ImageUse, Memory};
use crate::layout::{Landing, Particle, Stir};
use crate::title::Stirring;

/// A grain's offset and its velocity.
const STATE_BYTES: usize = 16;

pub struct Stirred {
    /// The act whose grains these are.
    pub act: usize,
    /// For each segment: its landings, if it has any, and then its grains' states. A phone has no binding to spare.
    pub extras: Vec<Buffer>,
    pub looseness: Image,
    /// This frame's ticks.
    pub stir: Stir,
}

impl Stirred {
    /// `segments` are each one's particles and landings.
    pub fn new<'a>(
        commands: &Commands,
        act: usize,
        segments: impl Iterator<Item = (&'a Buffer, Option<&'a Buffer>)>,
        stirring: &Stirring,
    ) -> Result<Self> {
        let extras = segments.map(|(particles, landings)| {
            let each = STATE_BYTES + landings.map_or(0, |_| size_of::<Landing>());
            let bytes = particles.size() / size_of::<Particle>() * each;
            let extras = Buffer::new(commands.gpu(), "stirred grains", bytes, Memory::Device)?;
            commands.zero(&[&extras], bytes);
            landings.into_iter().for_each(|landings| commands.copy(landings, &extras));
            Ok(extras)
        });
        let looseness = Image::new(
            commands.gpu(),
            "looseness",
            stirring.grid(),
            Format::R8_UNORM,
            ImageUse::Texture { levels: 1 },
        )?;
        Ok(Self { act, extras: extras.collect::<Result<_>>()?, looseness, stir: bytemuck::Zeroable::zeroed() })
    }
}
