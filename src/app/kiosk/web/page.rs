//! The staff page. It has no script and fetches nothing, and the template escapes every text.

use chrono::{DateTime, FixedOffset, Local};
use maud::{DOCTYPE, Html, html};

use super::hosts::machine_name;
use super::problems::{Problem, problems};
use super::snapshot::Snapshot;
use super::visits::visits;
use crate::app::kiosk::status::{State, Status};
use crate::app::measure::STYLE;

const REFRESH_SECONDS: u32 = 30;
/// When a new picture has been asked for, and was not ready in time.
const RETRY_SECONDS: u32 = 5;

/// With the visits of the last so many days.
pub fn page(snapshot: &Snapshot, days: u32) -> String {
    let (status, problems, machine) = (&snapshot.status, problems(snapshot), machine_name());
    let (mood, headline) = verdict(status.state, &problems);
    let refresh = if snapshot.has_current_picture() { REFRESH_SECONDS } else { RETRY_SECONDS };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="refresh" content=(refresh);
                link rel="icon" href="data:,";
                title { (headline) " · " (machine) }
                style { (Html::from_already_escaped_const(STYLE)) (Html::from_already_escaped_const(include_str!("style.css"))) }
            }
            body {
                header {
                    p.facts { b.brand { (machine) } " · " (status.local_time.format("%A %-d %B, %R")) }
                    h1 class=(mood) { (headline) }
                    p.lead { (activity(status)) }
                }
                main {
                    div.now {
                        @if !problems.is_empty() { ul.problems { @for it in &problems { (problem(it)) } } }
                        (picture(snapshot))
                    }
                    @if snapshot.outline.play.statistics {
                        (visits(&snapshot.statistics, status.local_time.date_naive(), days))
                    }
                    (skipped(status))
                }
                (details(snapshot))
            }
        }
    };
    page.into_string()
}

/// A class of the style sheet, and a headline.
fn verdict(state: State, problems: &[Problem]) -> (&'static str, &'static str) {
    match (problems.first().map(|problem| problem.is_fault), state) {
        (Some(true), _) => ("bad", "The show needs help"),
        (_, State::Closed | State::Stopped) => ("rest", "Closed for now"),
        (_, State::Starting) => ("rest", "Starting up"),
        (Some(false), _) => ("fair", "Playing, with something to check"),
        (None, _) => ("good", "All is well"),
    }
}

fn activity(status: &Status) -> String {
    let until = status.hours.until.map(|until| when(until, status.local_time));
    let visitor = if *status.vital("in_use") == true { "A visitor is using the screen. " } else { "" };
    match (status.hours.open, status.hours.by_osc, until) {
        (true, false, Some(until)) => format!("{visitor}Open now; closes {until}."),
        (true, true, Some(until)) => format!("{visitor}Woken by the room's controls; closes {until}."),
        (true, _, None) => format!("{visitor}It plays day and night."),
        (false, false, Some(until)) => format!("It starts by itself {until}."),
        (false, false, None) => "The opening hours name no day in the coming year.".into(),
        (false, true, Some(until)) => format!("Put to sleep by the room's controls. It starts by itself {until}."),
        (false, true, None) => "Put to sleep by the room's controls, until they wake it.".into(),
    }
}

fn when(time: DateTime<FixedOffset>, now: DateTime<FixedOffset>) -> String {
    let pattern = match (time.date_naive() - now.date_naive()).num_days() {
        0 => "today at %R",
        1 => "tomorrow at %R",
        2..7 => "on %A at %R",
        _ => "on %-d %B at %R",
    };
    time.format(pattern).to_string()
}

fn problem(problem: &Problem) -> Html {
    html! {
        li class=(if problem.is_fault { "bad" } else { "fair" }) {
            h2 { (problem.what) }
            p { (problem.advice) }
            @if let Some(detail) = &problem.detail { p.detail { bdi { (detail) } } }
        }
    }
}

fn picture(snapshot: &Snapshot) -> Html {
    let status = &snapshot.status;
    html! {
        @if let Some(scene) = status.vital("scene").as_u64() {
            figure {
                @if let Some(picture) = &snapshot.picture {
                    img src=(picture.address) alt="What the show is drawing";
                } @else {
                    p.blank { "No picture yet" }
                }
                figcaption {
                    @if let Some(picture) = &snapshot.picture { "Picture from " (picture.taken.format("%T")) " · " }
                    "Scene " (scene) " of " (snapshot.outline.scenes) ", a " (status.vital("kind").as_str().unwrap_or("scene"))
                    @if let Some(text) = status.vital("text").as_str().filter(|text| !text.is_empty()) {
                        ": “" bdi { (text) } "”"
                    }
                }
            }
        }
    }
}

fn skipped(status: &Status) -> Html {
    let files = status.vital("skipped").as_array().map_or_default(Vec::as_slice);
    let unnamed = status.vital("skipped_count").as_u64().unwrap_or(0).saturating_sub(files.len() as u64);
    html! {
        @if !files.is_empty() {
            section {
                h2 { "Skipped photos" }
                dl.rows {
                    @for file in files {
                        div {
                            dt { bdi { (file["file"].as_str().unwrap_or_default()) } }
                            dd { bdi { (file["reason"].as_str().unwrap_or_default()) } }
                        }
                    }
                }
                @if unnamed > 0 { p.faint { "And " (unnamed) " more." } }
            }
        }
    }
}

fn details(snapshot: &Snapshot) -> Html {
    let status = &snapshot.status;
    let started = status.started.parse::<DateTime<Local>>().ok();
    let size = status.vital("size");
    let rows = [
        ("Opening hours", snapshot.outline.play.hours.as_ref().map(ToString::to_string)),
        ("Graphics", status.vital("device").as_str().map(String::from)),
        (
            "Picture",
            status.vital("fps").as_f64().map(|fps| format!("{} × {}, {fps:.0} frames a second", size[0], size[1])),
        ),
        ("Running since", started.map(|time| time.format("%-d %B %Y, %R").to_string())),
        ("Restarts", Some(status.restarts.to_string())),
    ];
    html! {
        footer {
            h2 { "For your technician" }
            dl.rows { @for (name, value) in rows { @if let Some(value) = value { div { dt { (name) } dd { (value) } } } } }
            p.faint {
                "emberfield " (env!("CARGO_PKG_VERSION"))
                @for name in ["status.json", "metrics", "healthz"] { " · " a href=(name) { (name) } }
                " · This page renews itself every " (REFRESH_SECONDS) " seconds."
            }
        }
    }
}
