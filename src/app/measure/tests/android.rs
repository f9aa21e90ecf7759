//! The mobile profiles need nothing that Khronos's `VP_ANDROID_baseline_2022` does not promise.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use super::case;
use crate::app::measure::{BenchRunner, SUITE};
use crate::gpu::Format;
use crate::gpu::limit_usage::{self, Access, LimitUsage};

const IMAGE_SIDE: u32 = 4096;
const IMAGE_LAYERS: u32 = 256;
const STORAGE_BUFFERS: usize = 4;
const STORAGE_BYTES: u64 = 1 << 27;
const UNIFORM_BUFFERS: usize = 12;
const UNIFORM_BYTES: u64 = 16_384;
const SAMPLED_IMAGES: usize = 16;
const PUSH_CONSTANT_BYTES: u32 = 128;
const GROUPS: u32 = 65_535;
const INVOCATIONS: u32 = 128;
const GROUP_DEPTH: u32 = 64;
const SHARED_BYTES: u32 = 16_384;
/// SPIR-V 1.3, as Vulkan 1.1 takes it.
const SPIRV_VERSION: u32 = 0x0001_0300;
/// Matrix, Shader, ImageQuery and DerivativeControl, which every device has.
const CAPABILITIES: [u32; 4] = [0, 1, 50, 51];

/// What Vulkan itself requires of these formats.
fn is_promised(format: Format, access: Access) -> bool {
    match format {
        Format::R8G8B8A8_UNORM | Format::R16G16_SFLOAT | Format::R16_SFLOAT | Format::R16G16B16A16_SFLOAT => true,
        Format::R8G8B8A8_SRGB => true,
        Format::R32G32_UINT => matches!(access, Access::Fetched | Access::Drawn),
        _ => false,
    }
}

fn usage_of(scenes: &[&str], settings: &str) -> Vec<LimitUsage> {
    let mut runner = BenchRunner::default();
    limit_usage::during(|| {
        for &scene in scenes {
            let mut bench_scene = runner.bench_scene(&case(scene, settings).show).unwrap();
            // The tour hovers over a node at the first of these, and has a photo open at the second.
            let moments = if scene == "gallery" { vec![7.0, 9.5] } else { bench_scene.moments(1, 0) };
            moments.into_iter().for_each(|time| drop(bench_scene.time(time).unwrap()));
        }
    })
}

#[test]
fn the_mobile_profiles_stay_inside_the_baseline() {
    let mut shaders = BTreeSet::new();
    for (profile, scenes) in [("mobile", &SUITE[..]), ("mobile-low", &["title", "gallery"])] {
        for usage in
            ["raster", "compute"].iter().flat_map(|path| usage_of(scenes, &format!("profile={profile} path={path}")))
        {
            let fits = |sizes: &[u64], count, bytes| sizes.len() <= count && sizes.iter().all(|&size| size <= bytes);
            assert!(fits(&usage.storage_bytes, STORAGE_BUFFERS, STORAGE_BYTES), "{usage:?}");
            assert!(fits(&usage.uniform_bytes, UNIFORM_BUFFERS, UNIFORM_BYTES), "{usage:?}");
            assert!(usage.images.len() <= SAMPLED_IMAGES && usage.groups <= GROUPS, "{usage:?}");
            assert!(usage.push_constant_bytes <= PUSH_CONSTANT_BYTES);
            for image in &usage.images {
                assert!(image.longest_side <= IMAGE_SIDE && image.layers <= IMAGE_LAYERS, "{image:?}");
                assert!(is_promised(image.format, image.access), "{image:?}");
            }
            shaders.extend(usage.shaders);
        }
    }
    for wanted in ["title.comp.splat", "terrain.comp.pack", "sprite.vert", "node.frag", "photo.frag", "text.frag"] {
        assert!(shaders.contains(wanted), "{wanted} never ran");
    }
    for name in shaders {
        let needs = Needs::of(name);
        assert!(needs.version <= SPIRV_VERSION && needs.extensions == 0, "{name}: {needs:?}");
        assert!(needs.capabilities.iter().all(|it| CAPABILITIES.contains(it)), "{name}: {needs:?}");
        assert!(
            needs.group.iter().product::<u32>() <= INVOCATIONS && needs.group[2] <= GROUP_DEPTH,
            "{name}: {needs:?}"
        );
        assert!(needs.shared_bytes <= SHARED_BYTES, "{name}: {needs:?}");
    }
}

#[test]
fn a_shader_past_the_baseline_would_be_noticed() {
    const INT_64_ATOMICS: u32 = 12;
    let needs = Needs::of("title.comp.splat_64");
    assert!(needs.capabilities.contains(&INT_64_ATOMICS));
    assert_eq!(needs.group, [crate::core::layout::GROUP_SIZE, 1, 1]);
}

/// What a shader's SPIR-V declares.
#[derive(Debug, Default)]
struct Needs {
    version: u32,
    capabilities: Vec<u32>,
    extensions: usize,
    group: [u32; 3],
    shared_bytes: u32,
}

impl Needs {
    fn of(shader: &str) -> Self {
        let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/spirv")).unwrap();
        let is_it = |path: &std::path::PathBuf| path.with_extension("").file_stem().is_some_and(|stem| stem == shader);
        let bytes = fs::read(files.map(|file| file.unwrap().path()).find(is_it).unwrap()).unwrap();
        let words = Vec::from_iter(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
        // The bytes of each type, or of what it points to; and the value of each constant.
        let (mut needs, mut known) = (Self { version: words[1], ..Self::default() }, HashMap::new());
        let mut rest = &words[5..];
        while let [first, ..] = rest {
            let (instruction, after) = rest.split_at((first >> 16) as usize);
            let of = |id: u32| known.get(&id).copied().unwrap_or(0);
            match (first & 0xffff, &instruction[1..]) {
                (op::CAPABILITY, &[capability]) => needs.capabilities.push(capability),
                (op::EXTENSION, _) => needs.extensions += 1,
                (op::EXECUTION_MODE, &[_, op::LOCAL_SIZE, x, y, z]) => needs.group = [x, y, z],
                (op::VARIABLE, &[pointer, _, op::WORKGROUP, ..]) => needs.shared_bytes += of(pointer),
                (op::TYPE_INT | op::TYPE_FLOAT, &[id, bits, ..]) => _ = known.insert(id, bits / 8),
                (op::TYPE_VECTOR, &[id, part, count]) => _ = known.insert(id, of(part) * count.next_power_of_two()),
                (op::TYPE_ARRAY, &[id, part, length]) => _ = known.insert(id, of(part) * of(length)),
                (op::TYPE_STRUCT, [id, parts @ ..]) => _ = known.insert(*id, parts.iter().copied().map(of).sum()),
                (op::TYPE_POINTER, &[id, _, target]) => _ = known.insert(id, of(target)),
                (op::CONSTANT, &[_, id, value]) => _ = known.insert(id, value),
                _ => {}
            }
            rest = after;
        }
        needs
    }
}

/// Numbers from the SPIR-V specification.
mod op {
    pub const EXTENSION: u32 = 10;
    pub const EXECUTION_MODE: u32 = 16;
    pub const CAPABILITY: u32 = 17;
    pub const TYPE_INT: u32 = 21;
    pub const TYPE_FLOAT: u32 = 22;
    pub const TYPE_VECTOR: u32 = 23;
    pub const TYPE_ARRAY: u32 = 28;
    pub const TYPE_STRUCT: u32 = 30;
    pub const TYPE_POINTER: u32 = 32;
    pub const CONSTANT: u32 = 43;
    pub const VARIABLE: u32 = 59;
    pub const LOCAL_SIZE: u32 = 17;
    pub const WORKGROUP: u32 = 4;
}
