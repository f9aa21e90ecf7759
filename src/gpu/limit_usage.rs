//! For tests: everything that each dispatch and draw needs the device to support.

use std::cell::RefCell;

use super::{Bind, Blend, Format, Image, Shader};

thread_local! {
    static SEEN: RefCell<Option<Vec<LimitUsage>>> = const { RefCell::new(None) };
}

/// What one call needs.
#[derive(Debug, Default)]
pub struct LimitUsage {
    pub shaders: Vec<&'static str>,
    pub groups: u32,
    pub push_constant_bytes: u32,
    pub storage_bytes: Vec<u64>,
    pub uniform_bytes: Vec<u64>,
    pub images: Vec<ImageUsage>,
}

#[derive(Debug)]
pub struct ImageUsage {
    pub format: Format,
    pub access: Access,
    pub longest_side: u32,
    pub layers: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Fetched,
    Filtered,
    Drawn,
    Blended,
}

/// The calls that this thread records during `work`.
pub fn during(work: impl FnOnce()) -> Vec<LimitUsage> {
    SEEN.set(Some(Vec::new()));
    work();
    SEEN.take().unwrap_or_default()
}

pub(super) fn note(shaders: &[&Shader], binds: &[Bind], groups: u32, target: Option<(&Image, Blend)>) {
    let image = |image: &Image, access| ImageUsage {
        format: image.format,
        access,
        longest_side: image.size.max_element(),
        layers: image.purpose.subresources().layer_count,
    };
    SEEN.with_borrow_mut(|seen| {
        let Some(seen) = seen else { return };
        let (shaders, push_constant_bytes) =
            (shaders.iter().map(|shader| shader.name).collect(), super::descriptor_sets::PUSH_CONSTANT_BYTES);
        let mut usage = LimitUsage { shaders, groups, push_constant_bytes, ..LimitUsage::default() };
        for bind in binds {
            match bind {
                Bind::Storage(buffer) | Bind::Sparse(buffer) | Bind::Tiles(buffer) => {
                    usage.storage_bytes.push(buffer.size() as u64)
                }
                Bind::Uniform(slice) => usage.uniform_bytes.push(slice.0.range),
                Bind::Image(bound) | Bind::Tiled(bound) => usage.images.push(image(bound, Access::Filtered)),
                Bind::Texels(bound) => usage.images.push(image(bound, Access::Fetched)),
                Bind::Unused => {}
            }
        }
        let access = |blend| if blend == Blend::Replace { Access::Drawn } else { Access::Blended };
        usage.images.extend(target.map(|(target, blend)| image(target, access(blend))));
        seen.push(usage);
    });
}
