//! What is wrong and what to do, in words for someone who uses no terminal.

use std::fs;
use std::time::{Duration, SystemTime};

use super::snapshot::Snapshot;
use crate::app::kiosk::status::State;

/// With no frame or no snapshot for this long, something has stuck. A scene may take nearly as long to set up.
const STUCK: Duration = Duration::from_secs(30);
/// For how long a restart is mentioned.
const RECENT: Duration = Duration::from_hours(24);
/// Frames that take this many times their budget can be seen to stutter.
const SLOW: f64 = 1.5;
const POWER_CYCLE: &str =
    "Switch the computer off and on again. If that does not help, send this page to your technician.";

pub struct Problem {
    /// Whether visitors are missing the show, as opposed to something that can wait.
    pub is_fault: bool,
    pub what: String,
    pub advice: &'static str,
    /// The program's own words, for the technician.
    pub detail: Option<String>,
}

fn fault(what: impl Into<String>, advice: &'static str, detail: Option<&str>) -> Problem {
    Problem { is_fault: true, what: what.into(), advice, detail: detail.map(String::from) }
}

fn warning(what: impl Into<String>, advice: &'static str, detail: Option<&str>) -> Problem {
    Problem { is_fault: false, ..fault(what, advice, detail) }
}

/// Faults come first.
pub fn problems(snapshot: &Snapshot) -> Vec<Problem> {
    let mut problems = Vec::from_iter(stoppage(snapshot));
    for folder in &snapshot.outline.photo_folders {
        if !fs::read_dir(folder).is_ok_and(|mut files| files.next().is_some()) {
            let advice = "Plug in the drive with the photos, or copy them to the folder. They show within seconds.";
            problems.push(fault("The photo folder is missing or empty", advice, Some(&folder.to_string_lossy())));
        }
    }
    problems.extend(content_warnings(snapshot));
    problems.extend(machine_warnings(snapshot));
    problems
}

/// Why the picture is not on every screen.
fn stoppage(snapshot: &Snapshot) -> Option<Problem> {
    let status = &snapshot.status;
    let (display_error, failure) = (status.vital("display_error").as_str(), status.last_failure.as_ref());
    let cables = "Check that every screen is switched on and its cable is in. The show then appears by itself.";
    let is_retrying =
        status.state == State::Restarting || (status.state == State::Starting && failed_within(snapshot, STUCK));
    Some(match status.state {
        _ if snapshot.taken.elapsed() > STUCK => fault("The computer is not responding", POWER_CYCLE, None),
        _ if is_retrying => {
            let advice =
                "It is being started again. If it is not back in two minutes, send this page to your technician.";
            fault("The show has stopped", advice, failure.map(|failure| &*failure.reason))
        }
        State::NoMonitor => fault("No screen is showing the picture", cables, display_error),
        State::DisplayFault => fault("A screen is not showing the picture", cables, display_error),
        State::Playing if snapshot.progressed.elapsed() > STUCK => fault(
            "The picture is not being shown",
            "Check that the screen is on, and that nothing covers the show.",
            None,
        ),
        _ => return None,
    })
}

fn content_warnings(snapshot: &Snapshot) -> Vec<Problem> {
    let (status, mut problems) = (&snapshot.status, Vec::new());
    if let Some(error) = status.vital("show_error").as_str().or(snapshot.show_error.as_deref()) {
        let advice = "Correct the show file and save it again. Until then, its last good version is used.";
        problems.push(warning("The show file has a mistake", advice, Some(error)));
    }
    for broken in status.vital("broken_scenes").as_array().into_iter().flatten().take(5) {
        let advice = "Put back the file that it needs, or correct the scene in the show file.";
        problems.push(warning(
            format!("Scene {} is being left out", broken["scene"]),
            advice,
            broken["error"].as_str(),
        ));
    }
    if let Some(error) = status.vital("captions_error").as_str() {
        let advice = "Save captions.csv again as “CSV UTF-8”. Until then, its last good version is used.";
        problems.push(warning("The captions cannot be read", advice, Some(error)));
    }
    if let Some(count) = status.vital("skipped_count").as_u64().filter(|&count| count > 0) {
        let what = if count == 1 { "1 file is not shown".into() } else { format!("{count} files are not shown") };
        problems.push(warning(what, "Replace or remove the files under “Skipped photos”, below.", None));
    }
    problems
}

fn machine_warnings(snapshot: &Snapshot) -> Vec<Problem> {
    let (status, mut problems) = (&snapshot.status, Vec::new());
    if let Some(error) = &snapshot.disk_error {
        let advice = "Visits may not be kept. The disk may be full: tell your technician.";
        problems.push(warning("The computer cannot save", advice, Some(error)));
    }
    if let Some((took, budget)) = status.vital("frame_ms")["p50"].as_f64().zip(status.vital("budget_ms").as_f64())
        && took > SLOW * budget
    {
        let detail = format!("a frame takes {took:.0} ms, and should take {budget:.0}");
        let advice = "Ask your technician to choose a lighter profile, or to set adaptive = true.";
        problems.push(warning("The picture is not moving smoothly", advice, Some(&detail)));
    }
    if status.renderer.is_some() && failed_within(snapshot, RECENT) {
        let advice = "It came back by itself. If this keeps happening, send this page to your technician.";
        let reason = status.last_failure.as_ref().map(|failure| &*failure.reason);
        problems.push(warning("The show had to restart in the last 24 hours", advice, reason));
    }
    problems
}

fn failed_within(snapshot: &Snapshot, span: Duration) -> bool {
    let time = snapshot.status.last_failure.as_ref().and_then(|failure| humantime::parse_rfc3339(&failure.time).ok());
    time.is_some_and(|time| SystemTime::now() < time + span)
}
