//! The mistakes that people make on a command line.

use std::fs;

use crate::support::{Run, Sandbox};

const SMALL: &str = "--size 64x36 --profile mobile-low";

fn furnished() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("show.toml", "[[scene]]\nkind = 'title'\ntext = 'A'\n");
    sandbox.write("visit.jsonl", r#"{"time": 0, "event": "press"}"#);
    sandbox.write("phone.json", include_str!("../fixtures/released-0.1/device.json"));
    sandbox.write("x.ember", include_bytes!("../fixtures/released-0.1/title.ember"));
    sandbox.emberfield(&format!("title A {SMALL} --out photos/a.png")).succeeds();
    fs::copy(sandbox.path("photos/a.png"), sandbox.path("photos/2.png")).unwrap();
    sandbox
}

#[test]
fn no_output_replaces_an_input_or_a_file_of_another_kind() {
    let sandbox = furnished();
    for (arguments, kept, status) in [
        ("bench --html show.toml", "show.toml", 2),
        ("bench --csv show.toml", "show.toml", 2),
        ("check show.toml --json show.toml", "show.toml", 2),
        ("devices --json photos/a.png", "photos/a.png", 2),
        ("calibrate --out show.toml", "show.toml", 2),
        ("tune title --out show.toml", "show.toml", 2),
        ("gallery --trace show.toml", "show.toml", 2),
        ("gallery --record visit.jsonl", "visit.jsonl", 2),
        ("bench dust --for phone.json --json ./phone.json", "phone.json", 1),
        ("gallery --replay visit.jsonl --trace visit.jsonl --out x.png", "visit.jsonl", 1),
        ("title --image photos/a.png --out photos/../photos/a.png", "photos/a.png", 1),
        ("gallery photos --out photos/a.png", "photos/a.png", 1),
        ("gallery photos --size 64x36 --duration 0.2 --out photos/%d.png", "photos/2.png", 1),
        ("title --image photos/2.png --size 64x36 --range 1..4 --out photos/%d.png", "photos/2.png", 1),
    ] {
        let before = fs::read(sandbox.path(kept)).unwrap();
        sandbox.emberfield(arguments).fails(status, &[kept]);
        assert_eq!(fs::read(sandbox.path(kept)).unwrap(), before, "{arguments}");
    }
    for _ in 0..2 {
        sandbox.emberfield("check show.toml --json report.json").succeeds();
        sandbox.emberfield(&format!("gallery photos {SMALL} --trace trace.jsonl --out x.png")).succeeds();
    }
}

#[test]
fn a_file_for_another_command_is_sent_there() {
    let sandbox = furnished();
    for (arguments, tip) in [
        ("show.toml", "emberfield play show.toml"),
        ("photos", "emberfield gallery photos"),
        ("play photos", "emberfield gallery photos"),
        ("gallery show.toml", "emberfield play show.toml"),
        ("play x.ember", "emberfield title --baked x.ember"),
        ("check photos/a.png", "emberfield title --image photos/a.png"),
        ("gallery --kiosk", "emberfield play show.toml --kiosk"),
        ("title Hello World", "in quotation marks"),
        ("title A --crisp false", "--name=false"),
        ("tune title --out kiosk", "end it in .toml"),
    ] {
        sandbox.emberfield(arguments).fails(2, &[tip]);
    }
    sandbox.emberfield("title A --out=~/x.png").fails(1, &["$HOME"]);
}

#[test]
fn what_is_seldom_meant_is_done_with_a_warning() {
    let sandbox = furnished();
    let notes = |arguments: &str| sandbox.emberfield(&format!("{arguments} {SMALL}")).succeeds().notes;
    assert!(!notes("title photos --fps 3 --out f/%d.png").contains("warning"));
    for (arguments, warning) in [
        ("title photos/a.png --out x.png", "emberfield title --image photos/a.png"),
        ("title A\\nB --out x.png", "$'One\\nTwo'"),
        ("title --assemble false --time 3 --out x.png", "--name=false"),
        ("title A --assemble --out x.png", "the frame at 0 seconds is empty"),
        ("title A --time 99 --out x.png", "another --time under 4"),
        ("title A --fps 2 --out f/%d.png", "f/8.png and any later frames are left"),
        ("play --out x.png", "emberfield play show.toml"),
    ] {
        assert!(notes(arguments).contains(warning), "{arguments}");
    }
}
