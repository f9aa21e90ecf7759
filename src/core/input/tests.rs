use glam::vec2;
use proptest::prelude::*;

use super::*;
use crate::core::testing::{Saving, damaged, seeded};

fn drain(mut recording: Recording) -> Vec<(f64, Event)> {
    std::iter::from_fn(|| recording.next_until(f64::MAX)).map(|timed| (timed.time, timed.event)).collect()
}

fn read(contents: impl AsRef<[u8]>) -> anyhow::Result<Recording> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("visit.jsonl");
    std::fs::write(&path, contents)?;
    Recording::read(&path)
}

#[test]
fn every_event_can_be_read_back_while_the_recorder_is_still_open() {
    let at = vec2(0.123_456_7, 0.9);
    let events = [
        Event::PointerMove { at },
        Event::PointerLeave,
        Event::Press { button: Button::Right },
        Event::Release { button: Button::Left },
        Event::Wheel { lines: -1.0 },
        Event::Scroll { pixels: 12.5 },
        Event::Pinch { scale: 1.01 },
        Event::Rotate { degrees: -3.0 },
        Event::TouchStart { id: u64::MAX, at },
        Event::TouchMove { id: 2, at },
        Event::TouchEnd { id: 2 },
        Event::TouchCancel { id: 3 },
        Event::KeyDown { key: Key::ZoomIn },
        Event::KeyUp { key: Key::Escape },
        Event::FocusLost,
    ];
    let visit: Vec<_> = (0..).map(|index| f64::from(index) / 8.0).zip(events).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    let events = visit
        .iter()
        .flat_map(|&(time, event)| [event, Event::Pinch { scale: f32::NAN }].map(|event| TimedEvent { time, event }));
    std::fs::write(&file, Vec::from_iter(events.filter_map(TimedEvent::to_line)).join("\n")).unwrap();
    assert_eq!(drain(Recording::read(file.path()).unwrap()), visit);
}

#[test]
fn a_file_typed_on_windows_reads_like_a_clean_one() {
    let text = "\u{feff}{\"time\": 0, \"event\": \"pointer-move\", \"at\": [1, 0.5]}\r\n \r\n\r\n\
                {\"event\": \"press\", \"time\": 2}";
    let recording = read(text).unwrap();
    assert_eq!(recording.end_time(), Some(2.0));
    let expected = [(0.0, Event::PointerMove { at: vec2(1.0, 0.5) }), (2.0, Event::Press { button: Button::Left })];
    assert_eq!(drain(recording), expected);
}

#[test]
fn an_event_waits_for_its_time() {
    let mut recording = read(r#"{"time": 1, "event": "focus-lost"}"#).unwrap();
    assert_eq!(recording.next_until(0.99), None);
    assert_eq!(recording.next_until(1.0), Some(TimedEvent { time: 1.0, event: Event::FocusLost }));
}

#[test]
fn errors_name_the_file_the_line_and_the_cause() {
    for (line, cause) in [
        (r#"{"time": 2, "event": "click"}"#, "unknown variant `click`, expected one of `pointer-move`"),
        (r#"{"time": 2, "event": "press", "buton": "right"}"#, "unknown field `buton`"),
        (r#"{"time": 2, "event": "wheel"}"#, "missing field `lines`"),
        (r#"{"event": "press"}"#, "missing field `time`"),
        (r#"{"time": 0.5, "event": "press"}"#, "time 0.5 is before 1"),
        (r#"{"time": 2, "event": "wheel", "lines": 1e60}"#, "a number is too large"),
        (r#"{"time": 2, "eve"#, "EOF while parsing a string at column 16; a line looks like {"),
        ("[1, 2]", "invalid type: sequence, expected an object in braces"),
    ] {
        let error = read(format!("{{\"time\": 1, \"event\": \"press\"}}\n\n{line}\n")).unwrap_err().to_string();
        assert!(error.contains(&format!("visit.jsonl:3: {cause}")), "{error}");
    }
}

#[test]
fn files_that_are_no_recording_are_refused_by_name() {
    let error = format!("{:#}", read(b"caf\xe9").unwrap_err());
    assert!(error.ends_with("visit.jsonl: it is not UTF-8 text: save it as UTF-8"), "{error}");

    let error = Recording::read("absent.jsonl".as_ref()).unwrap_err().to_string();
    assert_eq!(error, "cannot read the recording absent.jsonl");

    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len((200 << 20) + 1).unwrap();
    assert!(format!("{:#}", Recording::read(huge.path()).unwrap_err()).contains("limit of 200 MiB"));
}

const VISIT: &str = r#"{"time": 0.5, "event": "pointer-move", "at": [0.5, 0.25]}
{"time": 0.75, "event": "wheel", "lines": 3}
{"time": 12, "event": "touch-start", "id": 7, "at": [1, 0]}
"#;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_recording_reads_the_same_however_it_is_saved(saving in Saving::any()) {
        prop_assert_eq!(drain(read(saving.bytes(VISIT)).unwrap()), drain(read(VISIT).unwrap()));
    }

    #[test]
    fn a_damaged_recording_is_in_order_and_finite_or_is_refused_with_its_line(text in damaged(VISIT)) {
        match read(text).map(drain) {
            Ok(events) => {
                prop_assert!(events.is_sorted_by_key(|(time, _)| *time));
                prop_assert!(events.iter().all(|(time, event)| *time >= 0.0 && event.is_finite()));
            }
            Err(error) => prop_assert!(error.to_string().contains("visit.jsonl:"), "{error}"),
        }
    }
}
