//! Dates, as people and spreadsheets write them.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail};
use chrono::{Datelike, Days, NaiveDate};

use super::words::fold;

/// How the months' names begin in English and the larger west European languages.
const MONTHS: [&str; 12] = [
    "jan ene gen",
    "feb fev",
    "mar maa mrz mrt",
    "apr avr abr",
    "may mai mei mag",
    "jun juin giu",
    "jul juil lug",
    "aug aou ago",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dez dic",
];

/// A month or a day that is not known is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    pub year: u16,
    pub month: u8,
    pub day: u8,
}

/// A date cell that has been read.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenDate {
    /// None for words such as "undated".
    date: Option<Date>,
    /// Whether its day and month were bare numbers before the year. They are read day first.
    is_reversible: bool,
    /// As visitors see it.
    pub shown: String,
}

impl WrittenDate {
    pub fn parse(text: &str) -> Result<Self> {
        let folded = fold(text);
        let clock =
            folded.find(':').map(|colon| folded[..colon].trim_end_matches(|it: char| it.is_ascii_digit()).len());
        // Exif writes 2018:06:12 10:30:00.
        let clock = if clock == Some(0) { folded.find(' ') } else { clock };
        let folded = &folded[..clock.unwrap_or(folded.len())];
        let numbers = Vec::from_iter(folded.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty()));
        let value = |digits: &str| digits.parse::<u16>().unwrap_or(u16::MAX);
        let named_month = folded
            .rsplit(|it: char| !it.is_alphabetic())
            .find_map(|word| MONTHS.iter().position(|starts| starts.split(' ').any(|start| word.starts_with(start))));
        let (year_at, mut is_reversible) = (numbers.iter().position(|it| it.len() == 4), false);
        let mut is_machine_made = clock.is_some();
        let [year, month, day] = match (&numbers[..], year_at, named_month) {
            ([], ..) => return Ok(Self { date: None, is_reversible, shown: text.into() }),
            ([days] | [days, _], ..) if days.len() == 5 && !folded.contains(char::is_alphabetic) => {
                is_machine_made = true;
                from_serial(days.parse()?).context("it is no date")?
            }
            ([all], ..) if all.len() == 8 => [&all[..4], &all[4..6], &all[6..]].map(value),
            (_, None, _) => bail!("the date \"{text}\" has no year of four digits; write it as 1954 or 1954-06-12"),
            (_, Some(at), Some(month)) => {
                [value(numbers[at]), month as u16 + 1, numbers.iter().find(|it| it.len() < 3).map_or(0, |it| value(it))]
            }
            ([month, year], Some(1), _) => [value(year), value(month), 0],
            ([day, month, year, ..], Some(2), _) => {
                is_reversible = true;
                [year, month, day].map(|it| value(it))
            }
            // What follows the year may also be the end of a span, as in 1954-56.
            (_, Some(at), _) => [0, 1, 2].map(|next| numbers.get(at + next).map_or(0, |it| value(it))),
        };
        let is_known = month <= if is_reversible { 31 } else { 12 } && day <= 31;
        let [month, day] = [month, day].map(|part| if is_known { part as u8 } else { 0 });
        let shown = match is_machine_made {
            true if !is_reversible => format!("{year}-{month:02}-{day:02}"),
            true => text.split(' ').next().unwrap_or(text).into(),
            false => text.into(),
        };
        Ok(Self { date: (year > 0).then_some(Date { year, month, day }), is_reversible, shown })
    }

    /// Whether it can only be read month first, as in 6/30/1954. A table with one such date is all read that way.
    pub fn is_month_first(&self) -> bool {
        self.date.is_some_and(|date| date.month > 12)
    }

    /// Whether it reads as well either way round; none if it was not written with two numbers before the year.
    pub fn is_ambiguous(&self) -> Option<bool> {
        self.date.filter(|date| self.is_reversible && date.month != date.day).map(|date| date.month.max(date.day) <= 12)
    }

    pub fn with_month_first(self) -> Self {
        let swapped = |date: Date| Date { month: date.day, day: date.month, ..date };
        Self {
            date: self.date.map(|date| if self.is_reversible && date.day <= 12 { swapped(date) } else { date }),
            ..self
        }
    }

    pub fn date(&self) -> Option<Date> {
        self.date
    }
}

/// A spreadsheet's count of days.
fn from_serial(days: u64) -> Option<[u16; 3]> {
    let date = NaiveDate::from_ymd_opt(1899, 12, 30)?.checked_add_days(Days::new(days))?;
    Some([date.year() as u16, date.month() as u16, date.day() as u16])
}

/// The years that a word such as 1954 or 1950s stands for.
pub fn years_in(word: &str) -> Option<RangeInclusive<u16>> {
    let (digits, rest) = word.split_at_checked(4)?;
    let year: u16 = digits.parse().ok()?;
    match rest {
        "" => Some(year..=year),
        "s" | "'s" | "’s" if year.is_multiple_of(10) => Some(year..=year + 9),
        _ => None,
    }
}
