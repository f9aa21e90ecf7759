//! What a shader reads and writes.

use ash::vk;

use super::descriptor_sets::{Descriptor, Descriptors, Sampler};
use super::{Buffer, Image};

/// One resource of a shader. Its place in the list is its binding number.
#[derive(Clone, Copy)]
pub enum Bind<'a> {
    Storage(&'a Buffer),
    /// Storage of which a call touches next to nothing, so that its bytes are not counted.
    Sparse(&'a Buffer),
    /// Storage of which a dispatch touches all that is in the tiles with ink.
    Tiles(&'a Buffer),
    /// Filtered, and held at its edges.
    Image(&'a Image),
    /// Filtered, and repeating.
    Tiled(&'a Image),
    /// Only fetched texel by texel.
    Texels(&'a Image),
    /// From [`super::Commands::uniform`].
    Uniform(UniformSlice),
    /// A number that this variant of the shader does not use.
    Unused,
}

/// A value in this frame's uniform buffer.
#[derive(Clone, Copy)]
pub struct UniformSlice(pub(super) vk::DescriptorBufferInfo);

pub(super) fn descriptors(binds: &[Bind]) -> Descriptors {
    use vk::DescriptorType as Kind;
    let describe = |bind: &Bind| {
        Some(match *bind {
            Bind::Storage(buffer) | Bind::Sparse(buffer) | Bind::Tiles(buffer) => {
                Descriptor::Buffer { kind: Kind::STORAGE_BUFFER, buffer: buffer.raw, offset: 0, range: vk::WHOLE_SIZE }
            }
            Bind::Uniform(UniformSlice(vk::DescriptorBufferInfo { buffer, offset, range })) => {
                Descriptor::Buffer { kind: Kind::UNIFORM_BUFFER, buffer, offset, range }
            }
            Bind::Image(image) => Descriptor::Image { view: image.view, sampler: Sampler::Clamping },
            Bind::Tiled(image) => Descriptor::Image { view: image.view, sampler: Sampler::Repeating },
            Bind::Texels(image) => Descriptor::Image { view: image.view, sampler: Sampler::Unfiltered },
            Bind::Unused => return None,
        })
    };
    (0..).zip(binds).filter_map(|(number, bind)| Some((number, describe(bind)?))).collect()
}
