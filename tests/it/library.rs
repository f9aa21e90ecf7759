//! The public API gives what the command line gives.

use std::process::Command;

use emberfield::{Renderer, Scene};

fn scene() -> Scene {
    Scene::title("EMBER").set("size", "320x180").set("validate", true)
}

#[test]
fn a_saved_frame_is_the_command_lines_file() {
    let folder = tempfile::tempdir().unwrap();
    let (ours, theirs) = (folder.path().join("ours.png"), folder.path().join("theirs.png"));
    Renderer::new(&scene()).unwrap().frame(1.6).unwrap().save(&ours).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_emberfield"));
    command.args(["title", "EMBER", "--size", "320x180", "--time", "1.6", "--out"]).arg(&theirs);
    assert!(command.output().unwrap().status.success());
    assert_eq!(std::fs::read(ours).unwrap(), std::fs::read(theirs).unwrap());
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
    assert!(error.contains("use 0 or more"), "{error}");
}
