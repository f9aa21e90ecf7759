//! `selftest`, and what `--path auto` does with its verdicts: on a driver that draws, and on one that does not.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::{Run, Sandbox};

/// The program on a real GPU's driver, with no GPU behind it.
fn on_a_shim(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.tool(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/on-gpu"), "adreno-618");
    command.arg(env!("CARGO_BIN_EXE_emberfield")).args(arguments.split(' '));
    command
}

#[test]
fn a_driver_that_draws_passes_and_is_named() {
    let sandbox = Sandbox::new();
    let printed = sandbox.emberfield("selftest --repeat 1 --pictures differences --json report.json").succeeds().out;
    let report: Value = serde_json::from_slice(&fs::read(sandbox.path("report.json")).unwrap()).unwrap();
    assert!(report["passed"] == true && report["checks"].as_array().unwrap().len() >= 18, "{report}");
    assert!(printed.contains(report["device"]["driver"].as_str().unwrap()), "{printed}");
    assert_eq!(sandbox.list(""), ["report.json"]);
}

#[test]
fn a_driver_that_draws_nothing_fails_every_scene_but_says_what_its_shaders_cost() {
    let sandbox = Sandbox::new();
    let mut selftest = on_a_shim(&sandbox, "selftest --repeat 1 --validate --pictures differences --json report.json");
    selftest.fails(1, &["draws wrong pictures"]);
    let report: Value = serde_json::from_slice(&fs::read(sandbox.path("report.json")).unwrap()).unwrap();
    let checks = report["checks"].as_array().unwrap();
    assert!(report["device"]["tiler"] == true && checks.iter().all(|check| check["wrong_attempts"] == 1), "{report}");
    assert_eq!(sandbox.list("differences").len(), checks.len());

    let printed = on_a_shim(&sandbox, "bench dust --frames 1 --size 320x180 --html page.html --json -").succeeds();
    assert!(printed.notes.contains("run emberfield selftest"), "{}", printed.notes);
    let shaders = serde_json::from_str::<Value>(&printed.out).unwrap()["runs"][0]["shaders"].take();
    let is_described =
        |it: &Value| it["instructions"].as_u64() > Some(0) && it["registers"].is_u64() && it["spills"] == 0;
    assert!(shaders[1].is_object() && shaders.as_array().unwrap().iter().all(is_described), "{shaders}");
    assert!(fs::read_to_string(sandbox.path("page.html")).unwrap().contains("title.comp"));
}

#[test]
fn auto_checks_a_path_once_and_leaves_one_that_draws_wrong() {
    let sandbox = Sandbox::new();
    let path = || {
        let mut bench = sandbox.emberfield("bench dust --frames 1 --size 160x90 --json -");
        let printed = bench.env("XDG_CACHE_HOME", sandbox.path("cache")).succeeds().out;
        serde_json::from_str::<Value>(&printed).unwrap()["runs"][0]["path"].as_str().unwrap().to_owned()
    };
    let fastest = path();
    let [verdict] = &sandbox.list("cache/emberfield/draws-right")[..] else { panic!("not one verdict") };
    assert!(verdict.ends_with(&fastest));
    sandbox.write(&format!("cache/emberfield/draws-right/{verdict}"), "false");
    assert_ne!(path(), fastest);
}
