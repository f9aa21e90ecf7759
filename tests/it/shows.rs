//! Writing, checking and exporting shows.

use std::fs;

use serde_json::{Value, json};

use crate::gallery::with_photos;
use crate::support::{Run, Sandbox};

fn check(sandbox: &Sandbox, arguments: &str, status: i32) -> Value {
    let mut command = sandbox.emberfield(&format!("check {arguments} --json -"));
    serde_json::from_str(&command.env("VK_ICD_FILENAMES", "none.json").exits_with(status).out).unwrap()
}

#[test]
fn the_starter_is_sound_with_or_without_its_suggestions_and_is_never_overwritten() {
    let sandbox = with_photos(1);
    sandbox.emberfield("init").succeeds();
    assert_eq!(check(&sandbox, "show.toml --strict", 0)["problems"], json!([]));
    let starter = fs::read_to_string(sandbox.path("show.toml")).unwrap();
    let lines = starter.lines().map(|line| line.strip_prefix("# ").filter(|rest| rest.contains(" = ")).unwrap_or(line));
    let everything = lines.collect::<Vec<_>>().join("\n");
    sandbox.write("show.toml", &everything);
    assert_eq!(check(&sandbox, "show.toml --strict", 0)["photos"][0]["file"], "0.png");
    sandbox.emberfield("init").fails(1, &["show.toml exists"]);
    assert_eq!(fs::read_to_string(sandbox.path("show.toml")).unwrap(), everything);
    sandbox.emberfield("init new/foyer").succeeds();
    assert_eq!(sandbox.list("new/foyer"), ["show.schema.json", "show.toml"]);
}

#[test]
fn the_schema_has_each_settings_type_range_and_choices() {
    let schema: Value = serde_json::from_str(&Sandbox::new().emberfield("schema").succeeds().out).unwrap();
    let stage = &schema["properties"];
    let [title, gallery] = [0, 1].map(|kind| &stage["scene"]["items"]["oneOf"][kind]["properties"]);
    assert_eq!(stage["transition"]["enum"], json!(["fade", "crumble", "cut", "fall"]));
    assert_eq!(stage["rotate"]["enum"][1], 90);
    assert_eq!(title["crisp"]["type"], json!(["boolean"]));
    assert_eq!(title["align"]["description"], "How lines line up");
    let zoom = json!([{ "type": ["number"], "minimum": 0.0, "maximum": 1.0 }, { "enum": ["auto", "none"] }]);
    assert_eq!((&gallery["zoom"]["anyOf"], &title["zoom"]), (&zoom, &Value::Null));
}

#[test]
fn check_names_every_fault_and_fails_only_a_show_that_would_not_play() {
    let sandbox = with_photos(2);
    sandbox.write("photos/torn.jpg", "no photo");
    sandbox.write("photos/captions.csv", "file,title,credit\n0.png,猫,\n1.png,Harbour,\u{10FFFD}\n");
    let title = |more: &str| format!("[[scene]]\nkind = 'title'\n{more}\n");
    let gallery = |folder: &str| format!("[[scene]]\nkind = 'gallery'\nphotos = '{folder}'\n");
    let has_problems = |report: Value, expected: &[&str]| {
        let problems = report["problems"].as_array().unwrap();
        let all_named = problems.iter().zip(expected).all(|(problem, words)| problem.as_str().unwrap().contains(words));
        assert!(all_named && problems.len() == expected.len(), "{problems:#?}");
    };
    let dim = title("text = 'A'\ncolor = 'gray'\nbackground = 'black'");
    sandbox.write("show.toml", ["loop = true\n", &dim, &gallery("photos"), &gallery("photos")].concat());
    let report = check(&sandbox, "show.toml", 0);
    assert_eq!(report, check(&sandbox, "show.toml --strict", 1));
    assert_eq!((report["skipped"].as_array().unwrap().len(), &report["skipped"][0]["file"]), (1, &"torn.jpg".into()));
    has_problems(report, &["scene 1: contrast 5.32:1", "scene 2: 1.png: its caption", "never ends"]);

    let tiny = title("text = 'A'\nfont-size = 4\nsample-step = 100");
    sandbox.write("show.toml", [title("text = '\u{10FFFD}'"), gallery("missing"), tiny].concat());
    has_problems(check(&sandbox, "show.toml", 1), &["U+10FFFD", "scene 2: cannot open", "scene 3: no particle"]);
    sandbox.write("show.toml", format!("transitoin = 'cut'\n{dim}"));
    has_problems(
        check(&sandbox, "show.toml", 1),
        &["show.toml:1: transitoin: there is no such setting here; did you mean transition?"],
    );
    has_problems(check(&sandbox, "missing.toml", 1), &["cannot read missing.toml"]);
}

#[test]
fn transitions_cover_the_picture_in_their_own_ways() {
    let sandbox = Sandbox::new();
    let title = |colour| format!("[[scene]]\nkind = 'title'\ntext = '.'\nbackground = '{colour}'\nduration = 4\n");
    sandbox.write("show.toml", format!("size = '160x90'\ntransition-duration = 2\n{}{}", title("red"), title("blue")));
    let share = |arguments: &str, colour: [u8; 3]| {
        let picture = sandbox.render(&format!("play show.toml {arguments}"));
        let alike =
            picture.pixels().filter(|pixel| pixel.iter().zip(colour).all(|(own, wanted)| own.abs_diff(wanted) <= 1));
        alike.count() * 100 / (160 * 90)
    };
    assert!(share("--time 3.5", [128, 0, 0]) > 95);
    assert!(share("--time 4.5", [0, 0, 128]) > 95);
    assert!(share("--time 3.99 --transition cut", [255, 0, 0]) > 95);
    assert_eq!(share("--time 4 --transition crumble", [0, 0, 0]), 100);
    for colour in [[0, 0, 0], [255, 0, 0]] {
        assert!((30..50).contains(&share("--time 3.5 --transition crumble", colour)));
    }
}
