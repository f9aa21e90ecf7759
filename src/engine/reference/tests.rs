use std::collections::BTreeSet;

use super::*;
use crate::gpu::tests::{shader_names, validated};

#[test]
fn the_scenes_come_out_as_expected_and_reach_every_shader() {
    let mut reached = BTreeSet::new();
    for (path, baseline) in [(RenderPath::Compute, false), (RenderPath::Compute, true), (RenderPath::Raster, false)] {
        let (gpu, _validation) = validated(baseline);
        let mut queue = Queue::new(&gpu).unwrap();
        for scene in &REFERENCE_SCENES {
            if std::env::var_os("EMBERFIELD_REWRITE_GOLDEN").is_some() {
                let drawn = ReferenceRun::new(&mut queue, scene, RenderPath::Compute).unwrap().draw().unwrap();
                let file = format!("{}/assets/selftest/{}.png", env!("CARGO_MANIFEST_DIR"), scene.name);
                compare::halved(&drawn).save(file).unwrap();
            } else {
                let Outcome { wrong_attempts, worst } = scene.check(&mut queue, path, 2).unwrap();
                assert_eq!(
                    wrong_attempts, 0,
                    "{} on {path}: {}, {}",
                    scene.name, worst.mean_difference, worst.wrong_pixels
                );
            }
        }
        reached.extend(gpu.pipelines_made().into_iter().flatten().map(String::from));
        if !baseline && !gpu.adapter.atomics_64 {
            reached.extend(shader_names().into_iter().filter(|name| name.ends_with("_64")));
        }
    }
    assert!(std::env::var_os("EMBERFIELD_REWRITE_GOLDEN").is_some() || reached == shader_names(), "{reached:?}");
}

#[test]
fn a_picture_that_is_slightly_off_is_wrong() {
    let (gpu, _validation) = validated(false);
    let mut queue = Queue::new(&gpu).unwrap();
    for change in ["seed = 1", "glow = 0.1", "opacity = 0.7"] {
        let settings = format!("{}\n{change}", REFERENCE_SCENES[0].settings).leak();
        let scene = ReferenceScene { settings, ..REFERENCE_SCENES[0] };
        assert_eq!(scene.check(&mut queue, RenderPath::Compute, 1).unwrap().wrong_attempts, 1, "{change}");
    }
}
