//! Whether the kiosk is open. The wall clock is asked afresh each minute, so a clock that is set or shifts needs no care.

use chrono::{DateTime, FixedOffset, Local, NaiveDateTime, TimeDelta};

use crate::app::kiosk::status::Opening;
use crate::show::Hours;

#[derive(Default)]
pub struct Schedule {
    /// What OSC has asked for. It holds until the hours agree with it.
    pub wish: Option<bool>,
    /// The last answer, and what it followed from. Finding the next change can mean walking through a year.
    known: Option<(Question, Opening)>,
}

/// The minute, the hours and the wish.
type Question = (i64, Option<Hours>, Option<bool>);

impl Schedule {
    pub fn at(&mut self, now: DateTime<FixedOffset>, hours: Option<&Hours>) -> Opening {
        let question = (now.timestamp() / 60, hours.cloned(), self.wish);
        let known = self.known.take().filter(|(asked, _)| *asked == question);
        let opening = known.map_or_else(|| self.work_out(now, hours), |(_, opening)| opening);
        self.known = Some(((question.0, question.1, self.wish), opening));
        opening
    }

    fn work_out(&mut self, now: DateTime<FixedOffset>, hours: Option<&Hours>) -> Opening {
        let time = now.naive_local();
        let is_due = hours.is_none_or(|hours| hours.is_open(time));
        self.wish.take_if(|wish| *wish == is_due);
        let until = hours.and_then(|hours| {
            let change = hours.next_change(time)?;
            // That change only ends the wish.
            if self.wish.is_some() { hours.next_change(change) } else { Some(change) }
        });
        let until = until.and_then(|until| first_showing(until, now));
        Opening { open: self.wish.unwrap_or(is_due), by_osc: self.wish.is_some(), until }
    }
}

/// When the wall clock next reaches a time. Daylight saving skips some times, and shows others twice.
fn first_showing(time: NaiveDateTime, now: DateTime<FixedOffset>) -> Option<DateTime<FixedOffset>> {
    (0..=120).find_map(|minutes| {
        let instants = (time + TimeDelta::minutes(minutes)).and_local_timezone(Local);
        // By way of UTC, or the moment of a shift keeps the offset from before it.
        let both = [instants.earliest(), instants.latest()].into_iter().flatten().map(|it| it.to_utc());
        both.filter(|instant| *instant >= now).min().map(|instant| instant.with_timezone(&Local).fixed_offset())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Value;

    #[test]
    fn osc_overrules_the_hours_until_they_agree() {
        let (hours, mut schedule) = (Hours::parse("10:00-18:00", "".as_ref()).unwrap(), Schedule::default());
        for (time, wish, is_open, until) in [
            ("04T09", None, false, "04T10"),
            ("04T12", Some(false), false, "05T10"),
            ("04T19", None, false, "05T10"),
            ("05T11", None, true, "05T18"),
            ("05T20", Some(true), true, "06T18"),
            ("06T12", None, true, "06T18"),
            ("06T18", None, false, "07T10"),
        ] {
            let local =
                |time| format!("2027-01-{time}:00:00").parse::<NaiveDateTime>().unwrap().and_local_timezone(Local);
            schedule.wish = wish.or(schedule.wish);
            let opening = schedule.at(local(time).unwrap().fixed_offset(), Some(&hours));
            assert_eq!((opening.open, opening.by_osc), (is_open, wish.is_some()), "{time}");
            assert_eq!(opening.until, Some(local(until).unwrap().fixed_offset()), "{time}");
        }
    }
}
