//! Files that release 0.1 wrote or read still open. `src/show/tests/released.rs` checks each value in them.

use serde_json::Value;

use crate::support::{Run, Sandbox};

#[test]
fn shows_settings_profiles_and_captions_play() {
    let sandbox = Sandbox::new().with_fixture("released-0.1/.");
    sandbox.emberfield("check starter.toml").succeeds();
    assert!(sandbox.emberfield("check show.toml").succeeds().out.contains("Low tide; early"));
    assert_eq!(sandbox.render("play show.toml --time 2").size().x, 320);
    assert_eq!(sandbox.render("title --settings title.toml --profile profile.toml --time 3").size().x, 320);
}

#[test]
fn a_recording_drags_zooms_and_opens_a_photo() {
    let sandbox = Sandbox::new().with_fixture("released-0.1/visit.jsonl");
    let arguments = "--size 160x90 --fps 5 --particles 500 --zoom 0.9 --trace trace.jsonl --out f/%d.png";
    sandbox.emberfield(&format!("gallery --replay visit.jsonl {arguments}")).succeeds();
    let trace = sandbox.json_lines("trace.jsonl");
    let [first, last] = [&trace[0], &trace[trace.len() - 1]];
    assert!(first["target"] != last["target"] && last["zoom"].as_f64() > first["zoom"].as_f64());
    assert!(trace.iter().any(|line| line["selected"] != Value::Null) && last["selected"] == Value::Null);
}
