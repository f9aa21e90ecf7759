//! The statistics as CSV.

use anyhow::Result;
use csv::Writer;

use super::counts::{Counts, LENGTHS, Statistics, Tally};
use crate::app::measure::inert;

/// A row for each day that had a visit.
pub fn visits_csv(statistics: &Statistics) -> Result<Vec<u8>> {
    let mut table = table();
    let names = ["date", "visits", "seconds", "photos_opened", "filters_chosen"].into_iter();
    let names = names.chain(LENGTHS.map(|(_, column, _)| column)).map(String::from);
    table.write_record(names.chain((0..24).map(|hour| format!("hour_{hour:02}"))))?;
    for (date, day) in &statistics.days {
        let sums = [day.visit_count(), day.seconds.into(), day.photos.total(), day.filters.total()];
        let numbers = sums.into_iter().chain(day.lengths.into_iter().chain(day.visits).map(u64::from));
        table.write_record([date.to_string()].into_iter().chain(numbers.map(|number| number.to_string())))?;
    }
    Ok(table.into_inner()?)
}

/// A row for each day and name. An empty name stands for those that the day had no room for.
pub fn names_csv(statistics: &Statistics, columns: [&str; 2], tally: fn(&Counts) -> &Tally) -> Result<Vec<u8>> {
    let mut table = table();
    table.write_record(["date", columns[0], columns[1]])?;
    for (date, day) in &statistics.days {
        let others = Some(("", tally(day).others)).filter(|&(_, count)| count > 0);
        for (name, count) in tally(day).ranking().into_iter().chain(others) {
            // Where semicolons part the cells, as in much of Europe, one would start a cell of its own.
            let name = Vec::from_iter(name.split(';').map(inert)).join(";");
            table.write_record([date.to_string(), name, count.to_string()])?;
        }
    }
    Ok(table.into_inner()?)
}

/// Without a byte order mark, Excel garbles accents.
fn table() -> Writer<Vec<u8>> {
    Writer::from_writer("\u{FEFF}".into())
}
