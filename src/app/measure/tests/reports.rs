//! Tables, CSV, JSON and HTML.

use super::{BRIEF, file, flags};
use crate::app::measure::report::{Lap, Sustained};
use crate::app::measure::{BenchRunner, Case, Page, Plan, Report};

const SHOW: &str = r#"
[[scene]]
kind = "title"
text = "<script>&\"粒子\",\nB"

[[scene]]
kind = "title"
text = "A"
"#;

fn report() -> Report {
    let (folder, mut lab) = (tempfile::tempdir().unwrap(), BenchRunner::default());
    let show = file(&folder, "show.toml", SHOW).display().to_string();
    let cases = Case::named(&show, &flags("size=160x90 particles=500 path=compute")).unwrap();
    let mut runs =
        Vec::from_iter(cases.iter().map(|case| lab.run(case, Plan { illustrate: true, ..BRIEF }).unwrap().0));
    runs[0].scene = runs[0].scene.replace(&show, "show.toml");
    (runs[1].scene, runs[1].profile) = ("=1+1".into(), "@<b>.toml".into());
    Report::new(lab.device().unwrap(), runs)
}

#[test]
fn names_stay_text_in_every_form() {
    let report = report();
    let page = report.to_html();
    assert!(page.contains("show.toml #1 &lt;script&gt;&amp;&quot;粒子&quot;, B") && page.contains("@&lt;b&gt;.toml"));
    assert!(!page.contains("<script") && !page.contains("<b>") && !page.contains("://"));
    assert_eq!(page.matches("<img src=\"data:image/jpeg;base64,").count(), 2);

    let csv = report.to_csv().unwrap();
    let rows = Vec::from_iter(csv::Reader::from_reader(&csv[..]).records().map(Result::unwrap));
    assert_eq!([&rows[0][0], &rows[1][0], &rows[1][1]], ["show.toml #1 <script>&\"粒子\", B", "'=1+1", "'@<b>.toml"]);

    // Each Chinese character takes two columns.
    let table = report.to_string();
    let column = |line: &str| line.find("compute").map(|at| line[..at].chars().count());
    assert_eq!(Vec::from_iter(table.lines().filter_map(column)), [44, 46]);

    let json = serde_json::to_value(&report).unwrap();
    let run = &json["runs"][0];
    assert_eq!((&json["format"], &run["size"], &run["path"]), (&1.into(), &[160, 90].into(), &"compute".into()));
    assert_eq!((&run["source"], &run["work_source"]), (&"measured".into(), &"counted".into()));
    assert!(run["frame_ms"]["p99"].is_f64() && run["drawn"].is_u64() && run["within_budget"].is_boolean());
}

#[test]
fn throttling_is_a_lasting_slowdown_and_not_a_stall() {
    let sustained =
        |ms: fn(u32) -> f64| Sustained::of((0..20).map(|lap| Lap { seconds: lap.into(), p50_ms: ms(lap) }).collect());
    let (hot, stalled) =
        (sustained(|lap| if lap < 12 { 10.0 } else { 13.0 }), sustained(|lap| if lap == 19 { 90.0 } else { 10.0 }));
    assert_eq!((hot.slowdown, hot.throttled, stalled.slowdown, stalled.throttled), (1.3, true, 1.0, false));
}
