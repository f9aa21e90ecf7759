//! The public API gives what the command line gives.

use std::error::Error;
use std::ffi::OsStr;
use std::ops::ControlFlow;
use std::os::unix::ffi::OsStrExt;

use emberfield::{Curve, ErrorKind, Frame, Gallery, Point, Preset, Renderer, Scene, Title};

use crate::support::{Run, Sandbox};

fn scene() -> Scene {
    Scene::title("EMBER").set("size", "320x180").set("validate", true)
}

#[test]
fn a_saved_frame_is_the_command_lines_file() {
    let sandbox = Sandbox::new();
    Renderer::new(&scene()).unwrap().frame(1.6).unwrap().save(sandbox.path("ours.png")).unwrap();
    assert!(sandbox.picture("ours.png") == sandbox.render("title EMBER --size 320x180 --time 1.6"));
}

#[test]
fn an_export_is_the_command_lines_and_each_then_adds_a_text() {
    let sandbox = Sandbox::new();
    let texts = scene().set("then", "B").set("then", "C").set("fps", 2);
    texts.export(sandbox.path("ours/%02d.png")).unwrap();
    sandbox.emberfield("title EMBER --then B --then C --size 320x180 --fps 2 --out theirs/%02d.png").succeeds();
    assert_eq!((sandbox.list("ours").len(), sandbox.list("theirs").len()), (22, 22));
    assert!(sandbox.picture("ours/17.png") == sandbox.picture("theirs/17.png"));
    assert!(texts.export(sandbox.path("x.png")).unwrap_err().to_string().contains("would hold one frame"));
}

#[test]
fn an_export_tells_its_progress_and_can_be_stopped() {
    let (sandbox, mut heard) = (Sandbox::new(), Vec::new());
    sandbox.write("x.mp4", "earlier");
    let outcome = scene().set("fps", 2).export_with(sandbox.path("x.mp4"), |done, total| {
        heard.push((done, total));
        if done < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!(outcome.unwrap_err().to_string(), "the export was stopped");
    assert_eq!(heard, [(1, 8), (2, 8), (3, 8)]);
    assert_eq!(std::fs::read(sandbox.path("x.mp4")).unwrap(), b"earlier");
    assert_eq!(sandbox.list("."), ["x.mp4"]);
}

#[test]
fn frames_are_the_same_in_any_order() {
    let mut renderer = Renderer::new(&scene()).unwrap();
    assert_eq!(renderer.duration(), Some(4.0));
    let in_a_row =
        (80..=96).map(|frame| renderer.frame(f64::from(frame) / 60.0).unwrap()).reduce(|_, last| last).unwrap();
    let first = renderer.frame(0.0).unwrap();
    let alone = renderer.frame(1.6).unwrap();
    assert_ne!(first.pixels(), alone.pixels());
    assert!(in_a_row.pixels().iter().zip(alone.pixels()).all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn mistakes_are_errors_that_name_the_cure() {
    let error = Renderer::new(&scene().set("sped", 3)).err().unwrap().to_string();
    assert!(error.contains("did you mean speed?"), "{error}");
    let error = Renderer::new(&scene()).unwrap().frame(f64::NAN).err().unwrap().to_string();
    assert!(error.contains("from 0 to"), "{error}");
}

#[test]
fn the_builders_draw_what_the_same_flags_draw() {
    let sandbox = Sandbox::new();
    let title = Title::new("A")
        .then("B")
        .preset(Preset::Embers)
        .color(["gold", "rgb(255, 0, 0)"])
        .background([0, 0, 64])
        .position([0.3, 0.6])
        .size_curve(Curve::Elastic)
        .particles(3000)
        .wrap(false)
        .fps([30000, 1001])
        .size([160, 90]);
    let gallery = Gallery::new().zoom(0.9).at([-50.0, 20.0]).profile("mobile-low").size([160, 90]);
    for (scene, flags) in [
        (
            &*title,
            "title A --then B --preset embers --color gold,red --background #000040 --position 0.3,0.6 --size-curve elastic --particles 3000 --wrap none --fps 30000/1001",
        ),
        (&*gallery, "gallery --zoom 0.9 --at=-50,20 --profile mobile-low"),
    ] {
        Renderer::new(scene).unwrap().frame(1.6).unwrap().save(sandbox.path("ours.png")).unwrap();
        assert!(sandbox.picture("ours.png") == sandbox.render(&format!("{flags} --size 160x90 --time 1.6")), "{flags}");
    }
}

#[test]
fn a_path_is_taken_as_it_is() {
    let sandbox = Sandbox::new();
    let logo = sandbox.path(".").join(OsStr::from_bytes(b"caf\xe9.svg"));
    std::fs::write(
        &logo,
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'><circle cx='4' cy='4' r='4' fill='lime'/></svg>",
    )
    .unwrap();
    let frame = Renderer::new(&Title::logo(&logo).size([160, 90])).unwrap().frame(0.0).unwrap();
    assert!(frame.pixels().chunks(4).any(|pixel| pixel[1] == 255 && pixel[0] < 50));
    let error = Renderer::new(&Title::logo("none")).err().unwrap();
    assert!(error.kind() == ErrorKind::Input && error.to_string().contains("none"), "{error}");
}

#[test]
fn an_error_has_a_kind_and_a_source_and_names_no_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    let failure = |scene: &Scene| Renderer::new(scene).err().unwrap();
    let missing = failure(&Scene::logo(sandbox.path("missing.svg")));
    assert_eq!(
        missing.source().and_then(|source| source.downcast_ref::<std::io::Error>()).map(|it| it.kind()),
        Some(std::io::ErrorKind::NotFound)
    );
    for (error, kind, words) in [
        (missing, ErrorKind::Input, "missing.svg"),
        (failure(&Title::new("A").glow(99.0)), ErrorKind::Setting, "`glow`: 99 is out of range"),
        (failure(&scene().set("sped", 3)), ErrorKind::Setting, "`sped`: there is no such setting"),
        (failure(&Title::new("")), ErrorKind::Setting, "a logo with `image`"),
        (failure(&Title::new("A").device("abacus")), ErrorKind::Device, "no device matches"),
        (scene().export(sandbox.path("file/%d.png")).unwrap_err(), ErrorKind::Output, "cannot write"),
        (
            scene().export_with(sandbox.path("%d.png"), |_, _| ControlFlow::Break(())).unwrap_err(),
            ErrorKind::Cancelled,
            "stopped",
        ),
    ] {
        let message = error.to_string();
        assert!(
            error.kind() == kind && message.contains(words) && !message.contains("--"),
            "{:?}: {message}",
            error.kind()
        );
    }
}

/// Half the design height, with nothing but the particles.
fn bare(points: impl IntoIterator<Item = Point>, path: &str) -> Scene {
    let settings = [("preset", "dots"), ("background", "transparent"), ("size", "960x540"), ("validate", "true")];
    settings.iter().fold(Scene::points(points), |scene, (name, value)| scene.set(name, value)).set("path", path)
}

/// The middle and the area, in pixels, of one colour channel.
fn spot(frame: &Frame, channel: usize) -> [f32; 3] {
    let weights = frame.pixels().chunks(4).map(|pixel| f32::from(pixel[channel]) / 255.0).zip(0..);
    let sum: glam::Vec3 =
        weights.map(|(weight, at)| glam::vec3((at % 960) as f32 + 0.5, (at / 960) as f32 + 0.5, 1.0) * weight).sum();
    [sum.x / sum.z, sum.y / sum.z, sum.z]
}

#[test]
fn points_have_their_own_place_size_colour_and_velocity_on_both_paths() {
    let points = [
        Point::new(-400.0, 200.0).size(40.0).color([255, 0, 0, 255]).velocity(0.0, -300.0),
        Point::new(600.0, -100.0).size(20.0).color([0, 0, 255, 255]),
        Point::new(0.0, 0.0).size(20.0),
    ];
    for path in ["raster", "compute"] {
        let scene = bare(points, path).set("color", "lime").set("sweep", 0).set("position-curve", "linear");
        let mut renderer = Renderer::new(&scene).unwrap();
        let [red, green, blue] = [0, 1, 2].map(|channel| spot(&renderer.frame(0.0).unwrap(), channel));
        let moved = spot(&renderer.frame(1.3).unwrap(), 0);
        for ([x, y, _], expected) in
            [(red, [280.0, 370.0]), (green, [480.0, 270.0]), (blue, [780.0, 220.0]), (moved, [280.0, 295.0])]
        {
            assert!(glam::vec2(x, y).distance(expected.into()) < 0.25, "{path}: {x}, {y} for {expected:?}");
        }
        assert!(
            (3.8..4.2).contains(&(red[2] / blue[2])) && (green[2] / blue[2] - 1.0).abs() < 0.05,
            "{red:?} {blue:?}"
        );
    }
}

#[test]
fn points_flow_into_a_text() {
    let line = (0..4000).map(|index| Point::new(index as f32 / 4.0 - 500.0, 400.0));
    let mut renderer = Renderer::new(&bare(line, "auto").set("then", "H")).unwrap();
    assert_eq!(renderer.duration(), Some(7.5));
    let [line, letter] = [0.0, 3.9].map(|seconds| spot(&renderer.frame(seconds).unwrap(), 3));
    assert!((line[1] - 470.0).abs() < 0.5 && (letter[1] - 270.0).abs() < 5.0, "{line:?} and {letter:?}");
}

#[test]
fn a_point_that_cannot_be_drawn_is_named() {
    let sound = Point::new(0.0, 0.0);
    for (scene, words) in [
        (Scene::points([]), "give 1 to 100000000 points"),
        (Scene::points([sound, Point::new(f32::NAN, 0.0)]), "point 1 is at [NaN, 0]"),
        (Scene::points([sound.size(0.0)]), "point 0 has the size 0: use 0.05 to 100"),
        (Scene::points([sound.velocity(f32::NAN, 0.0)]), "point 0 has the velocity"),
        (Scene::points([sound]).set("text", "A"), "as `then`"),
    ] {
        let error = Renderer::new(&scene).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_gallery_stepped_forward_by_any_stride_has_the_exports_frames() {
    let gallery = Scene::gallery().set("size", "160x90").set("profile", "mobile-low").set("tour", true);
    let [mut strided, mut fresh] = [(); 2].map(|()| Renderer::new(&gallery).unwrap());
    let last = [0, 1, 3, 20, 22, 25].map(|frame| strided.frame(f64::from(frame) / 30.0).unwrap());
    let alone = fresh.frame(25.0 / 30.0).unwrap();
    assert!(last[5].pixels().iter().zip(alone.pixels()).all(|(a, b)| a.abs_diff(*b) <= 1));
    assert_ne!(last[4].pixels(), alone.pixels());
}

#[test]
fn reduced_motion_slows_a_points_own_velocity() {
    let scene = bare([Point::new(0.0, 0.0).size(40.0).velocity(0.0, 900.0)], "auto").set("reduced-motion", true);
    let [x, y, _] = spot(&Renderer::new(&scene.set("sweep", 0)).unwrap().frame(1.3).unwrap(), 3);
    assert!(glam::vec2(x - 480.0, y - 270.0).length() < 5.0, "{x}, {y}");
}
