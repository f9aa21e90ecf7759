//! What is counted, and its sums.

use std::collections::BTreeMap;
use std::ops::RangeBounds;
use std::sync::Arc;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::app::kiosk::happening::Happening;

/// The classes of a visit's length: the seconds that each stays under, its column in a table, and its label.
pub const LENGTHS: [(f64, &str, &str); 6] = [
    (30.0, "under_30s", "Under 30 s"),
    (60.0, "30s_to_1m", "30 s to 1 min"),
    (120.0, "1m_to_2m", "1 to 2 min"),
    (300.0, "2m_to_5m", "2 to 5 min"),
    (600.0, "5m_to_10m", "5 to 10 min"),
    (f64::INFINITY, "over_10m", "Over 10 min"),
];
/// What one day may name.
const MOST_PHOTOS: usize = 300;
const MOST_FILTERS: usize = 50;
const MOST_NAME_BYTES: usize = 160;

/// Of one day, or of several together. Numbers saturate, since a file may hold any.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    /// By the local hour in which they began.
    pub visits: [u32; 24],
    /// By the classes of [`LENGTHS`]. A visit that a crash cuts short has no length.
    pub lengths: [u32; LENGTHS.len()],
    /// Those lengths together.
    pub seconds: u32,
    pub photos: Tally,
    pub filters: Tally,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub named: BTreeMap<String, u32>,
    /// Of names that the day had no room for.
    pub others: u32,
}

/// Cheap to copy for the staff page: only a day that changes afterwards is ever duplicated.
#[derive(Clone, Default)]
pub struct Statistics {
    pub days: BTreeMap<NaiveDate, Arc<Counts>>,
    /// Since the kiosk started, without names.
    pub since_start: Counts,
}

fn add(count: &mut u32, more: u32) {
    *count = count.saturating_add(more);
}

fn sum(counts: &[u32]) -> u64 {
    counts.iter().copied().map(u64::from).sum()
}

impl Counts {
    pub(super) fn count(&mut self, hour: usize, happening: &Happening, keeps_names: bool) {
        let room = |most| if keeps_names { most } else { 0 };
        match happening {
            Happening::VisitBegan => add(&mut self.visits[hour], 1),
            Happening::VisitEnded { seconds } => {
                let class = LENGTHS.iter().rposition(|&(limit, ..)| *seconds >= limit).map_or(0, |class| class + 1);
                add(&mut self.lengths[class.min(LENGTHS.len() - 1)], 1);
                add(&mut self.seconds, seconds.round() as u32);
            }
            Happening::PhotoOpened { photo, by_visitor: true } => self.photos.count(photo, room(MOST_PHOTOS)),
            Happening::Chose(name) => self.filters.count(name, room(MOST_FILTERS)),
            _ => {}
        }
    }

    pub fn visit_count(&self) -> u64 {
        sum(&self.visits)
    }

    pub fn mean_seconds(&self) -> Option<u64> {
        u64::from(self.seconds).checked_div(sum(&self.lengths))
    }
}

impl Tally {
    fn count(&mut self, name: &str, room: usize) {
        // The end of a path says the most.
        let name = &name[name.ceil_char_boundary(name.len().saturating_sub(MOST_NAME_BYTES))..];
        let name = name.replace(char::is_control, " ");
        let has_room = self.named.len() < room || self.named.contains_key(&name);
        add(if has_room { self.named.entry(name).or_default() } else { &mut self.others }, 1);
    }

    fn include(&mut self, other: &Self) {
        add(&mut self.others, other.others);
        other.named.iter().for_each(|(name, &count)| add(self.named.entry(name.clone()).or_default(), count));
    }

    pub fn total(&self) -> u64 {
        self.named.values().chain([&self.others]).copied().map(u64::from).sum()
    }

    /// The most counted first.
    pub fn ranking(&self) -> Vec<(&str, u32)> {
        let mut ranking = Vec::from_iter(self.named.iter().map(|(name, &count)| (&**name, count)));
        ranking.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        ranking
    }
}

impl Statistics {
    pub fn total(&self, days: impl RangeBounds<NaiveDate>) -> Counts {
        let mut total = Counts::default();
        for (_, day) in self.days.range(days) {
            let sums = total.visits.iter_mut().chain(&mut total.lengths).chain([&mut total.seconds]);
            sums.zip(day.visits.iter().chain(&day.lengths).chain([&day.seconds])).for_each(|(sum, &n)| add(sum, n));
            total.photos.include(&day.photos);
            total.filters.include(&day.filters);
        }
        total
    }
}
