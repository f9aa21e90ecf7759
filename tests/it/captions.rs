//! What is said under a photo, and what never is.

use serde_json::{Value, json};

use crate::support::{Picture, Run, Sandbox};

fn checked(sandbox: &Sandbox, what: &str, status: i32) -> Value {
    serde_json::from_str(&sandbox.emberfield(&format!("check {what} --json -")).exits_with(status).out).unwrap()
}

fn captions(report: &Value) -> Value {
    report["photos"].as_array().unwrap().iter().map(|photo| photo["caption"].clone()).collect()
}

#[test]
fn a_table_is_the_only_source_even_where_it_cannot_be_read() {
    let sandbox = Sandbox::new().with_fixture("faults/captions");
    assert_eq!(captions(&checked(&sandbox, "captions/blank-row", 0)), json!(["", ""]));
    assert_eq!(captions(&checked(&sandbox, "captions/windows-1252", 1)), json!(["", ""]));
    sandbox.write("captions/blank-row/captions.csv", "file,title,Inventory\na.jpg,A,17");
    assert!(
        sandbox.emberfield("check captions/blank-row --strict").succeeds().out.contains("\"Inventory\" is not read")
    );
}

#[test]
fn peoples_text_is_read_and_a_show_displays_it_only_by_choice() {
    let sandbox = Sandbox::new().with_fixture("faults/captions");
    let own = json!(["", "Low tide", "", "From the sidecar"]);
    assert_eq!(captions(&checked(&sandbox, "captions/embedded --strict", 0)), own);
    assert_eq!(captions(&checked(&sandbox, "captions/takeout --strict", 0)), json!(["The quay at dawn"]));
    let pictures =
        [("", json!(["", "", "", ""])), ("captions = 'none'", json!(["", "", "", ""])), ("captions = 'embedded'", own)]
            .map(|(choice, shown)| {
                sandbox.write(
                    "show.toml",
                    format!("[[scene]]\nkind = 'gallery'\nphotos = 'captions/embedded'\nopen = 'iptc'\n{choice}"),
                );
                let report = checked(&sandbox, "show.toml --strict", 0);
                assert_eq!((captions(&report), &report["embedded_text"]), (shown, &json!(2)));
                sandbox.render("play show.toml --size 320x180 --particles 500")
            });
    assert!(pictures[0] == pictures[1] && pictures[0] != pictures[2]);
}

fn opened(sandbox: &Sandbox, folder: &str, photo: &str, size: &str) -> Picture {
    sandbox.render(&format!("gallery {folder} --open {photo} --size {size} --particles 1 --integrity 0"))
}

#[test]
fn the_end_of_a_long_caption_and_its_credit_are_shown() {
    let sandbox = Sandbox::new().with_fixture("faults/captions/thai");
    let words = format!("{}\n{}", "harbourside ".repeat(75), "Hafenanlage ".repeat(75));
    for size in ["960x540", "304x540"] {
        let [plain, other_end, other_credit] = [("A", "A"), ("B", "A"), ("A", "B")].map(|(end, credit)| {
            sandbox.write(
                "thai/captions.csv",
                format!("file,title,caption,credit\na.jpg,Title,\"{words}{end}\",{credit}"),
            );
            opened(&sandbox, "thai", "a", size)
        });
        assert!(plain.difference(&other_end) > 60 && plain.difference(&other_credit) > 60, "{size}");
    }
}

#[test]
fn a_photo_shrinks_on_screen_in_linear_light() {
    let sandbox = Sandbox::new().with_fixture("faults/photos");
    let picture = opened(&sandbox, "photos", "fine-checks", "1920x1080");
    let linear = |byte: u8| ((f64::from(byte) / 255.0 + 0.055) / 1.055).powf(2.4);
    for corner in [glam::uvec2(600, 200), glam::uvec2(1200, 760)] {
        let light: f64 =
            (0..10_000).map(|index| linear(picture.at(corner + glam::uvec2(index % 100, index / 100))[1])).sum();
        assert!((light / 1e4 - 0.5).abs() < 0.02, "{light}");
    }
}
