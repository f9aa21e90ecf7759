//! The compute stage that both paths share: a scene supplies its shader and inputs, and the path takes the sprites.

use std::ops::Range;

use anyhow::Result;
use arrayvec::ArrayVec;

use crate::core::layout::{self, Batch, GROUP_SIZE, Region};
use crate::gpu::{Bind, Buffer, Commands, Shader};

/// Particles to a buffer.
pub const SEGMENT: usize = layout::SEGMENT_SLOTS as usize;
/// The longest run of sprites that a thread may emit.
pub const MOST_SPRITES_PER_THREAD: usize = 16;

/// The three variants of a shader that includes `lib/simulation.glsl`.
pub struct Simulation {
    pub pack: &'static Shader,
    pub splat: &'static Shader,
    pub splat_64: &'static Shader,
}

pub(super) enum Target<'a> {
    Instances(&'a [Buffer]),
    Accumulator(&'a Buffer),
}

/// Where a simulation's sprites go.
pub struct SpriteSink<'a> {
    pub commands: &'a mut Commands,
    pub(super) target: Target<'a>,
    /// The tile mask, after any carries.
    pub(super) mask: &'a Buffer,
    pub(super) region: Region,
    pub(super) scale: f32,
    pub(super) variant: u32,
    /// A power of two, up to [`SEGMENT`].
    pub(super) batch_size: usize,
    /// How many sprites the calls so far had room for.
    pub(super) slots: usize,
}

impl SpriteSink<'_> {
    /// Calls the shader's `simulate` for each of `indices`, with `inputs` bound from 2 on.
    pub fn run(&mut self, simulation: &Simulation, variant: u32, inputs: &[Bind], indices: Range<usize>) -> Result<()> {
        self.run_several(simulation, variant, inputs, indices, 1)
    }

    /// The same, where each call may emit several sprites: a power of two, with whole workgroups, the longest runs first.
    pub fn run_several(
        &mut self,
        simulation: &Simulation,
        variant: u32,
        inputs: &[Bind],
        mut indices: Range<usize>,
        sprites_per_thread: usize,
    ) -> Result<()> {
        while !indices.is_empty() {
            let in_batch = self.slots % self.batch_size;
            if in_batch == 0 && self.slots > 0 {
                self.commands.split()?;
            }
            let count = indices.len().min((self.batch_size - in_batch) / sprites_per_thread);
            let (shader, output) = match self.target {
                Target::Instances(buffers) => (simulation.pack, &buffers[self.slots / SEGMENT]),
                Target::Accumulator(cells) if self.commands.gpu().adapter.atomics_64 => (simulation.splat_64, cells),
                Target::Accumulator(cells) => (simulation.splat, cells),
            };
            let outputs = [Bind::Storage(output), Bind::Sparse(self.mask)];
            let binds: ArrayVec<_, 8> = outputs.iter().chain(inputs).copied().collect();
            let batch = Batch {
                region: self.region,
                first: indices.start as u32,
                count: count as u32,
                first_slot: self.slots as u32,
                sprites_per_thread: sprites_per_thread as u32,
                unused: 0,
                scale: self.scale,
            };
            self.commands.dispatch(shader, self.variant | variant, &binds, &batch, batch.count.div_ceil(GROUP_SIZE))?;
            indices.start += count;
            self.slots += count * sprites_per_thread;
        }
        Ok(())
    }
}
