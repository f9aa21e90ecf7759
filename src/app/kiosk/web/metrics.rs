//! The status in Prometheus's text format. No label holds a user's text.

use strum::VariantArray;

use super::problems::problems;
use super::snapshot::Snapshot;
use crate::app::kiosk::status::State;

/// Fields of the renderer's beat, with their metrics' names and meanings.
const VITALS: [(&str, &str, &str); 10] = [
    ("scene", "scene", "The scene that is playing, from 1."),
    ("frames", "frames_total", "Frames shown since the renderer started."),
    ("fps", "frames_per_second", "The frame rate over the last half second."),
    ("recoveries", "recoveries_total", "Failures of the device that needed no restart."),
    ("memory_bytes", "memory_bytes", "The renderer's resident memory."),
    ("device_memory_bytes", "device_memory_bytes", "The memory that it holds on the device."),
    ("open_files", "open_files", "Its open files."),
    ("vulkan_objects", "vulkan_objects", "Its Vulkan objects."),
    ("skipped_count", "skipped_files", "Files in the photo folders that are not shown."),
    ("in_use", "in_use", "Whether a visitor is using the screen."),
];

pub fn metrics(snapshot: &Snapshot) -> String {
    let (status, counts, problems) = (&snapshot.status, &snapshot.statistics.since_start, problems(snapshot));
    let faults = problems.iter().filter(|problem| problem.is_fault).count();
    let started =
        humantime::parse_rfc3339(&status.started).ok().and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok());
    let seconds = |percentile: &str| Some(status.vital("frame_ms")[percentile].as_f64()? / 1e3);
    let own = [
        ("healthy", "Whether /healthz answers 200.", Some(f64::from(faults == 0))),
        ("warnings", "Problems on the staff page that can wait.", Some((problems.len() - faults) as f64)),
        ("start_time_seconds", "When the kiosk started, as Unix time.", started.map(|it| it.as_secs_f64())),
        ("restarts_total", "Restarts of the renderer after a failure.", Some(status.restarts.into())),
        ("visits_total", "Visits since the kiosk started.", Some(counts.visit_count() as f64)),
        ("visit_seconds_total", "The length of those that have ended.", Some(counts.seconds.into())),
        ("photos_opened_total", "Photos that visitors have opened.", Some(counts.photos.total() as f64)),
        ("filters_chosen_total", "Filters that visitors have chosen.", Some(counts.filters.total() as f64)),
        ("frame_median_seconds", "The median time of the last 600 frames.", seconds("p50")),
        ("frame_p99_seconds", "The time that 99% of them kept to.", seconds("p99")),
    ];
    let vitals = VITALS.map(|(field, name, help)| {
        (name, help, status.vital(field).as_f64().or(status.vital(field).as_bool().map(f64::from)))
    });
    let mut text = heading("info", "The version that is running.");
    text += concat!("emberfield_info{version=\"", env!("CARGO_PKG_VERSION"), "\"} 1\n");
    text += &heading("state", "1 for the state that the kiosk is in.");
    for &state in State::VARIANTS {
        text += &format!("emberfield_state{{state=\"{}\"}} {}\n", <&str>::from(state), u8::from(state == status.state));
    }
    for (name, help, value) in own.into_iter().chain(vitals) {
        text.extend(value.map(|value| format!("{}emberfield_{name} {value}\n", heading(name, help))));
    }
    text
}

fn heading(name: &str, help: &str) -> String {
    let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
    format!("# HELP emberfield_{name} {help}\n# TYPE emberfield_{name} {kind}\n")
}
