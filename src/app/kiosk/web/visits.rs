//! The curator's part of the staff page. Charts are plain boxes, so their labels keep their size on a phone.

use chrono::{Datelike, Days, Months, NaiveDate};
use maud::{Html, html};

use crate::app::kiosk::statistics::{Counts, LENGTHS, Statistics, Tally};

const PERIODS: [(u32, &str); 3] = [(7, "7 days"), (30, "30 days"), (365, "12 months")];
const MOST_RANKED: usize = 8;
/// Up to so many columns have room for all their labels.
const FEW_COLUMNS: usize = 12;

struct Column {
    label: String,
    /// In full, for a pointer that rests on it and for screen readers.
    name: String,
    count: u64,
}

/// The days that an address's query asks for.
pub fn period(query: Option<&str>) -> u32 {
    let asked = query.and_then(|query| query.strip_prefix("days=")?.parse().ok());
    asked.filter(|&asked| PERIODS.iter().any(|&(days, _)| days == asked)).unwrap_or(30)
}

pub fn visits(statistics: &Statistics, today: NaiveDate, days: u32) -> Html {
    let is_year = days > 31;
    let first = if is_year {
        today.with_day(1).unwrap_or(today) - Months::new(11)
    } else {
        today - Days::new((days - 1).into())
    };
    let total = statistics.total(first..=today);
    let figures = [
        (statistics.days.get(&today).map_or(0, |day| day.visit_count()).to_string(), "visits today"),
        (total.visit_count().to_string(), "visits in this period"),
        (total.mean_seconds().map_or("–".into(), length), "average visit"),
        (total.photos.total().to_string(), "photos opened"),
    ];
    html! {
        section {
            div.heading {
                h2 { "Visits" }
                nav {
                    @for (period, name) in PERIODS {
                        a href={ "?days=" (period) } aria-current=[(period == days).then_some("true")] { (name) }
                    }
                }
            }
            @if total.visit_count() == 0 {
                article { p { "No visits have been counted in this period." } }
            } @else {
                div.numbers { @for (number, name) in figures { p { b { (number) } (name) } } }
                div.charts {
                    (columns(if is_year { "Visits a month" } else { "Visits a day" }, &by_date(statistics, first, today, is_year)))
                    (columns("Visits by hour of the day", &by_hour(&total)))
                }
                div.charts.thirds {
                    (bars("Length of a visit", &Vec::from_iter(LENGTHS.iter().map(|it| it.2).zip(total.lengths))))
                    (ranking("Photos opened most", &total.photos))
                    (ranking("Filters chosen most", &total.filters))
                }
            }
            p.faint.downloads {
                "A visit ends when the screen has been left alone for half a minute. All days, for a spreadsheet: "
                @for name in ["visits.csv", "photos.csv", "filters.csv"] { a href=(name) download { (name) } " " }
            }
        }
    }
}

fn length(seconds: u64) -> String {
    if seconds < 60 { format!("{seconds} s") } else { format!("{} min {} s", seconds / 60, seconds % 60) }
}

fn by_date(statistics: &Statistics, first: NaiveDate, today: NaiveDate, is_monthly: bool) -> Vec<Column> {
    let (label, name) = match (today - first).num_days() {
        _ if is_monthly => ("%b", "%B %Y"),
        ..7 => ("%a", "%A %-d %B"),
        _ => ("%-d %b", "%A %-d %B"),
    };
    let next = |&day: &NaiveDate| if is_monthly { day + Months::new(1) } else { day + Days::new(1) };
    let starts = std::iter::successors(Some(first), |day| Some(next(day))).take_while(|&day| day <= today);
    Vec::from_iter(starts.map(|start| Column {
        label: start.format(label).to_string(),
        name: start.format(name).to_string(),
        count: statistics.days.range(start..next(&start).min(today + Days::new(1))).map(|it| it.1.visit_count()).sum(),
    }))
}

/// The working day, and any hours outside it that had a visit.
fn by_hour(total: &Counts) -> Vec<Column> {
    let shown = || (0..24).filter(|&hour| total.visits[hour] > 0 || (9..18).contains(&hour));
    let hours = shown().min().unwrap_or(0)..=shown().max().unwrap_or(23);
    Vec::from_iter(hours.map(|hour| Column {
        label: hour.to_string(),
        name: format!("{hour}:00 to {}:00", hour + 1),
        count: total.visits[hour].into(),
    }))
}

fn share(count: u64, most: u64) -> String {
    format!("--share:{:.1}%", 100.0 * count as f64 / most.max(1) as f64)
}

fn columns(heading: &str, columns: &[Column]) -> Html {
    let most = columns.iter().map(|column| column.count).max().unwrap_or(0);
    let highest = columns.iter().position(|column| column.count == most);
    let step = match columns.len() {
        ..=FEW_COLUMNS => 1,
        count if count <= 24 => 2,
        _ => 7,
    };
    // A phone then has room only for the highest number.
    let is_crowded = columns.len() * most.to_string().len() > 3 * FEW_COLUMNS;
    html! {
        article {
            h3 { (heading) }
            ol.plot {
                @for (index, column) in columns.iter().enumerate() {
                    @let words = format!("{}: {}", column.name, column.count);
                    li title=(words) aria-label=(words) {
                        i style=(share(column.count, most)) {
                            @if highest == Some(index) || (step < 7 && column.count > 0) {
                                b.crowded[is_crowded && highest != Some(index)] { (column.count) }
                            }
                        }
                        @if (columns.len() - 1 - index).is_multiple_of(step) { span { (column.label) } }
                    }
                }
            }
        }
    }
}

fn ranking(heading: &str, tally: &Tally) -> Html {
    let ranking = tally.ranking();
    bars(heading, &ranking[..ranking.len().min(MOST_RANKED)])
}

fn bars(heading: &str, rows: &[(&str, u32)]) -> Html {
    let most = rows.iter().map(|&(_, count)| count).max().unwrap_or(0);
    html! {
        article {
            h3 { (heading) }
            @if rows.is_empty() { p.faint { "None in this period." } }
            ol.bars {
                @for &(name, count) in rows {
                    li style=(share(count.into(), most.into())) { bdi title=(name) { (name) } b { (count) } }
                }
            }
        }
    }
}
