//! Every test that draws gets its device here, so every one of them is validated.

use std::fs;
use std::path::Path;
use std::rc::Rc;

use super::{DeviceOptions, Gpu, check_validation, shader_source};

/// Fails the test if validation has said anything. Declare it last, so that it hears of leaks too.
pub struct ValidationGuard;

impl Drop for ValidationGuard {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            check_validation().unwrap();
        }
    }
}

/// With `baseline`, as the least device that is supported.
pub fn validated(baseline: bool) -> (Rc<Gpu>, ValidationGuard) {
    (Gpu::open(&DeviceOptions { validate: true, baseline, ..DeviceOptions::default() }, None).unwrap(), ValidationGuard)
}

/// Every variant of every file in `shaders/`.
pub fn shader_names() -> std::collections::BTreeSet<String> {
    let sources = shader_source::read_all(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders").as_ref()).unwrap();
    sources.into_iter().map(|source| source.name).collect()
}

#[test]
fn a_device_that_does_not_open_gives_way_to_the_next() {
    let here = super::adapters().unwrap().remove(0);
    let both = || ["asleep", "awake"].map(|name| super::Adapter { name: name.into(), ..here.clone() }).to_vec();
    let open = |adapter: &super::Adapter| if adapter.name == "awake" { Ok(()) } else { anyhow::bail!("no power") };
    assert_eq!(super::device::open_first(both(), open).unwrap().0.name, "awake");
    assert_eq!(super::device::open_first(both()[..1].to_vec(), open).unwrap_err().to_string(), "no power");
}

#[test]
fn a_change_to_a_shader_or_to_anything_it_includes_makes_its_spirv_stale() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, glsl: &str| fs::write(folder.path().join(name), glsl).unwrap();
    let spirv = || {
        let sources = shader_source::read_all(folder.path()).unwrap();
        sources.iter().map(|source| source.spirv_path(Path::new(""))).collect::<Vec<_>>()
    };
    write("a.comp", "// variants: X Y\n#include \"outer.glsl\"\n");
    write("b.frag", "b\n");
    write("outer.glsl", "#include \"inner.glsl\"\n");
    write("inner.glsl", "inner\n");
    for (name, glsl, stale) in [
        ("inner.glsl", "changed\n", [true, true, false]),
        ("b.frag", "changed\n", [false, false, true]),
        // As a checkout on Windows has it.
        ("inner.glsl", "changed\r\n", [false; 3]),
    ] {
        let before = spirv();
        write(name, glsl);
        assert_eq!(before.iter().zip(spirv()).map(|(old, new)| *old != new).collect::<Vec<_>>(), stale, "{name}");
    }
}
