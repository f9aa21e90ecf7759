//! `bench`, `tune` and `calibrate`. Budgets and baselines here are so far off that no machine's speed matters.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const TINY: &str = "--size 96x54 --path compute --frames 3 --warm-up 1";

fn report(sandbox: &Sandbox, arguments: &str, status: i32) -> Value {
    serde_json::from_str(&sandbox.emberfield(&format!("{arguments} --json -")).exits_with(status).out).unwrap()
}

#[test]
fn bench_writes_every_form_and_fails_only_when_told_to_enforce() {
    let (sandbox, bench) = (Sandbox::new(), format!("bench dust {TINY} --sweep particles=200,900 --budget-ms 0.01"));
    let report = report(&sandbox, &format!("{bench} --validate --html a/r.html --csv r.csv --picture r.png"), 0);
    let runs = report["runs"].as_array().unwrap().iter();
    let seen = Vec::from_iter(runs.map(|run| json!([run["particles"], run["simulated"], run["within_budget"]])));
    assert_eq!(seen, [json!([200, 200, false]), json!([900, 900, false])]);
    assert_eq!(sandbox.list(""), ["a", "r.csv", "r.png"]);
    assert!(fs::read_to_string(sandbox.path("a/r.html")).unwrap().contains("Frame time by particles"));
    assert_eq!(fs::read_to_string(sandbox.path("r.csv")).unwrap().lines().count(), 3);
    sandbox.emberfield(&format!("{bench} --enforce")).fails(1, &["over budget: dust particles=200"]);
}

#[test]
fn another_build_is_given_the_same_work_in_turns() {
    let (sandbox, bench) = (Sandbox::new(), format!("bench dust {TINY} --particles 100"));
    let mut saved = report(&sandbox, &bench, 0);
    sandbox.script("old", "echo \"$@\" >> calls; cat old.json");
    for (old_ms, status, turns) in [(1e9, 0, 5), (1e-9, 1, 7)] {
        saved["runs"][0]["frame_ms"]["p50"] = json!(old_ms);
        sandbox.write("old.json", saved.to_string());
        for baseline in ["old", "old.json"] {
            let change = &report(&sandbox, &format!("{bench} --baseline {baseline}"), status)["baseline"]["changes"][0];
            assert_eq!(json!([change["slower"], change["turns"]]), json!([status == 1, turns]));
        }
    }
    let call = "bench --json - --frames=3 --warm-up=1 --size=96x54 --path=compute --particles=100 -- dust\n";
    assert_eq!(fs::read_to_string(sandbox.path("calls")).unwrap(), call.repeat(12));
    sandbox.script("old", "echo no device >&2; exit 1");
    sandbox.emberfield(&format!("{bench} --baseline old")).fails(1, &["old failed: no device"]);
}

#[test]
fn an_impossible_budget_still_gives_a_profile_that_plays() {
    let sandbox = Sandbox::new();
    sandbox.write("show.toml", "[[scene]]\nkind = \"title\"\ntext = \"A\"\npreset = \"dots\"\n");
    let tune = format!("tune show.toml {TINY} --budget-ms 0.01");
    sandbox.emberfield(&format!("{tune} --out ./show.toml")).fails(2, &["not a profile"]);
    sandbox.emberfield(&format!("{tune} --out low.toml")).fails(1, &["cannot be met", "low.toml holds the nearest"]);
    let run = &report(&sandbox, "bench show.toml --profile low.toml --frames 1", 0)["runs"][0];
    assert_eq!(json!([run["size"], run["budget_ms"]]), json!([[96, 54], 0.01]));
}

#[test]
fn a_calibration_prices_every_scene_of_the_suite() {
    let sandbox = Sandbox::new();
    sandbox.write("here.json", sandbox.emberfield("calibrate --quick").succeeds().out);
    let printed = sandbox.emberfield("bench --for here.json --profile mobile --path compute --frames 2").succeeds();
    assert!(printed.out.contains("a frame (estimated)") && !printed.out.contains("measured"), "{}", printed.out);
    assert!(!printed.notes.contains("warning"), "{}", printed.notes);
}

#[test]
fn mistakes_are_refused_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    sandbox.emberfield("tune title --budget-ms -3").fails(2, &["--budget-ms", "0.01 to 60000"]);
    sandbox.emberfield("bench --sweep size=big").fails(2, &["--size", "1920x1080"]);
    sandbox.emberfield("bench --sweep glo=true").fails(2, &["did you mean glow?"]);
    sandbox.emberfield("bench --html file/r.html").fails(1, &["cannot write file/r.html"]);
    sandbox.emberfield("bench --for file").fails(1, &["file is not a device file"]);
    assert_eq!(sandbox.list(""), ["file"]);
}
