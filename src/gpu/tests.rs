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
