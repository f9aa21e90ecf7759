//! Opening hours, in OpenStreetMap's `opening_hours` syntax and on the local wall clock.

use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use chrono::{NaiveDateTime, TimeDelta};
use opening_hours::localization::Country;
use opening_hours::{Context, OpeningHours, RuleKind};

use crate::settings::Value;

const MOST_CHARACTERS: usize = 4000;
/// A change that is further off than this is not looked for.
const HORIZON: TimeDelta = TimeDelta::days(400);

#[derive(Clone, Debug, PartialEq)]
pub struct Hours {
    rules: OpeningHours,
    text: String,
}

/// The country whose holidays `PH` and `SH` stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Holidays(Country);

impl Hours {
    /// Fails where the rules name holidays that have no calendar, since those would silently never come.
    pub fn with(&self, holidays: Option<Holidays>) -> Result<Self> {
        let (public, school) = (self.names("PH"), self.names("SH"));
        if !public && !school {
            return Ok(self.clone());
        }
        let calendars = holidays.map_or_default(|Holidays(country)| country.holidays());
        ensure!(
            !public || calendars.get_public().count() > 0,
            "hours names public holidays (PH): say whose, as in holidays = \"FR\", or list them, as in \"Dec 25 off\""
        );
        ensure!(
            !school || calendars.get_school().count() > 0,
            "hours names school holidays (SH), which are not known here: list them, as in \"Jul 04-Aug 31 off\""
        );
        let rules = self.rules.clone().with_context(Context::default().with_holidays(calendars));
        Ok(Self { rules, text: self.text.clone() })
    }

    /// What the syntax calls unknown, such as the time after `18:00+`, counts as open.
    pub fn is_open(&self, time: NaiveDateTime) -> bool {
        !self.rules.is_closed(time)
    }

    /// When it next opens or closes.
    pub fn next_change(&self, time: NaiveDateTime) -> Option<NaiveDateTime> {
        let is_open = self.is_open(time);
        let mut spans = self.rules.iter_range(time, time + HORIZON);
        spans.find(|span| (span.kind != RuleKind::Closed) != is_open).map(|span| span.range.start)
    }

    /// Whether the rules hold this word, outside their quoted comments.
    fn names(&self, word: &str) -> bool {
        let rules = self.rules.to_string();
        rules.split('"').step_by(2).flat_map(|part| part.split(|it: char| !it.is_alphabetic())).any(|it| it == word)
    }
}

impl fmt::Display for Hours {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl Value for Hours {
    const UNIT: &'static str = "RULES";

    fn parse(text: &str, _: &Path) -> Result<Self, String> {
        if text.chars().count() > MOST_CHARACTERS {
            return Err(format!("opening hours have at most {MOST_CHARACTERS} characters"));
        }
        // A long list of holidays reads best on several lines.
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        let rules = text.parse().map_err(|_| {
            let is_wrong = |rule: &&str| rule.parse::<OpeningHours>().is_err();
            let rule = text.split(';').map(str::trim).filter(|rule| !rule.is_empty()).find(is_wrong).unwrap_or(&text);
            format!("'{rule}' is not a rule of opening hours: write them as in 'Tu-Su 10:00-18:00; Dec 25 off'")
        })?;
        let hours = Self { rules, text };
        match ["dawn", "sunrise", "sunset", "dusk"].into_iter().find(|word| hours.names(word)) {
            Some(word) => Err(format!("the time of {word} is not known here: give a time such as 18:00")),
            None => Ok(hours),
        }
    }
}

impl Value for Holidays {
    const UNIT: &'static str = "COUNTRY";

    fn parse(text: &str, _: &Path) -> Result<Self, String> {
        text.trim().to_uppercase().parse().map(Self).map_err(|_| {
            format!("no holidays are known for '{text}': give a country's code, such as FR, or list the days in hours")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hours(text: &str, country: Option<&str>) -> Result<Hours, String> {
        let holidays = country.map(|code| Holidays::parse(code, Path::new(""))).transpose()?;
        Hours::parse(text, Path::new(""))?.with(holidays).map_err(|error| error.to_string())
    }

    fn at(time: &str) -> NaiveDateTime {
        format!("{time}:00").parse().unwrap()
    }

    #[test]
    fn holidays_and_nights_have_their_own_hours() {
        let museum = hours("Tu-Su 10:00-18:00,\n  Fr 18:00-01:00; PH off; 2027 Jul 15 off", Some("fr")).unwrap();
        for (time, is_open, next) in [
            ("2027-07-12T12:00", false, "2027-07-13T10:00"),
            ("2027-07-13T17:59", true, "2027-07-13T18:00"),
            // The 14th is France's national day.
            ("2027-07-13T18:00", false, "2027-07-16T10:00"),
            ("2027-07-16T23:30", true, "2027-07-17T01:00"),
        ] {
            assert_eq!((museum.is_open(at(time)), museum.next_change(at(time))), (is_open, Some(at(next))), "{time}");
        }
        assert_eq!(hours("24/7", None).unwrap().next_change(at("2027-01-01T00:00")), None);
    }

    #[test]
    fn rules_that_could_not_be_kept_are_refused() {
        for (text, country, words) in [
            ("Tu-Su 10:00-18:00; Christmas off", None, "'Christmas off' is not a rule"),
            ("", None, "is not a rule"),
            ("10:00-18:00; PH off", None, "say whose"),
            ("10:00-18:00; SH off", Some("JP"), "school holidays"),
            ("10:00-sunset", None, "sunset is not known"),
            ("24/7", Some("Atlantis"), "no holidays are known"),
        ] {
            let error = hours(text, country).unwrap_err();
            assert!(error.contains(words), "{error}");
        }
        assert!(hours("10:00-18:00 \"but for PH, until dusk\"", None).is_ok());
    }
}
