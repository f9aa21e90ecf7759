//! The compute stage that both paths share: a scene supplies its shader and inputs, and the path takes the sprites.

use std::ops::Range;

use anyhow::Result;
use arrayvec::ArrayVec;

use crate::core::layout::{Batch, GROUP_SIZE, Region};
use crate::gpu::{Bind, Buffer, Commands, Shader};

/// Particles to a buffer. At 16 bytes each they fit the 128 MiB that every device allows, and one dispatch.
pub const SEGMENT: usize = 1 << 22;

/// The three variants of a shader that includes `lib/simulation.glsl`.
pub struct Simulation {
    pub pack: &'static Shader,
    pub splat: &'static Shader,
    pub splat_64: &'static Shader,
}

pub(super) enum Target<'a> {
    Instances(&'a [Buffer]),
    Accumulator { cells: &'a Buffer, carries: &'a Buffer },
}

/// Where a simulation's sprites go.
pub struct SpriteSink<'a> {
    pub commands: &'a mut Commands,
    pub(super) target: Target<'a>,
    pub(super) region: Region,
    pub(super) scale: f32,
    pub(super) variant: u32,
    /// A power of two.
    pub(super) batch_size: usize,
    pub(super) simulated: usize,
}

impl SpriteSink<'_> {
    /// Calls the shader's `simulate` for each of `indices`, with `inputs` bound from 2 on.
    pub fn run(
        &mut self,
        simulation: &Simulation,
        variant: u32,
        inputs: &[Bind],
        mut indices: Range<usize>,
    ) -> Result<()> {
        while !indices.is_empty() {
            let (segment, first_instance) = (self.simulated / SEGMENT, self.simulated % SEGMENT);
            let in_batch = self.simulated % self.batch_size;
            if in_batch == 0 && self.simulated > 0 {
                self.commands.split()?;
            }
            let count = indices.len().min(SEGMENT - first_instance).min(self.batch_size - in_batch);
            let (shader, outputs) = match self.target {
                Target::Instances(buffers) => (simulation.pack, [Bind::Storage(&buffers[segment]), Bind::Unused]),
                Target::Accumulator { cells, carries } => (
                    if self.commands.gpu().adapter.atomics_64 { simulation.splat_64 } else { simulation.splat },
                    [Bind::Storage(cells), Bind::Storage(carries)],
                ),
            };
            let binds: ArrayVec<_, 8> = outputs.iter().chain(inputs).copied().collect();
            let batch = Batch {
                region: self.region,
                first: indices.start as u32,
                count: count as u32,
                first_instance: first_instance as u32,
                scale: self.scale,
            };
            self.commands.dispatch(shader, self.variant | variant, &binds, &batch, batch.count.div_ceil(GROUP_SIZE))?;
            indices.start += count;
            self.simulated += count;
        }
        Ok(())
    }
}
