//! The statistics on disk: a file for each month, replaced whole and only once the disk has the new one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use chrono::{Datelike, Months, NaiveDate, NaiveDateTime, Timelike};
use serde::{Deserialize, Serialize};

use super::counts::{Counts, Statistics};
use crate::app::kiosk::happening::Happening;
use crate::app::kiosk::rotating_log::RotatingLog;
use crate::core::files::{self, Inputs};

/// Goes up only when a field is removed or changes its meaning.
const FORMAT: u32 = 1;
/// Months are dropped by their number and not by their age, so that a wrong clock cannot wipe them.
pub(super) const MOST_MONTHS: usize = 25;
const MAX_FILE_MIB: u64 = 8;
/// What a power cut can lose. More often would wear out a memory card.
const SAVE_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
struct MonthFile<Days> {
    format: u32,
    days: Days,
}

/// Months go by their first days.
pub struct Store {
    pub counts: Statistics,
    /// Why the latest counts are not on disk.
    pub error: Option<String>,
    folder: PathBuf,
    log: RotatingLog,
    unsaved: BTreeSet<NaiveDate>,
    /// Months whose files may be sound but could not be read, and why. They are never written over.
    unread: BTreeMap<NaiveDate, String>,
    next_save: Instant,
}

impl Store {
    pub fn open(folder: &Path, log: RotatingLog) -> Self {
        let (counts, error, unsaved, unread) = Default::default();
        let mut store = Self { counts, error, folder: folder.into(), log, unsaved, unread, next_save: Instant::now() };
        let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let month = |name: &str| format!("{}-01", name.strip_suffix(".json")?).parse::<NaiveDate>().ok();
        for month in BTreeSet::from_iter(names.filter_map(|name| month(name.to_str()?))) {
            if let Err(error) = store.read(month) {
                let error = format!("cannot read {}: {error:#}", store.file(month).display());
                store.log.note(&format!("warning: {error}"));
                if store.file(month).exists() {
                    store.unread.insert(month, error);
                }
            }
        }
        store
    }

    pub fn count(&mut self, time: NaiveDateTime, happening: &Happening) {
        let hour = time.hour() as usize;
        Arc::make_mut(self.counts.days.entry(time.date()).or_default()).count(hour, happening, true);
        self.counts.since_start.count(hour, happening, false);
        self.unsaved.insert(month_of(time.date()));
    }

    pub fn save_if_due(&mut self) {
        if Instant::now() >= self.next_save {
            self.save();
        }
    }

    pub fn save(&mut self) {
        let Some(&latest) = self.unsaved.last() else { return };
        self.next_save = Instant::now() + SAVE_INTERVAL;
        self.drop_oldest_but(latest);
        let mut error = None;
        for month in std::mem::take(&mut self.unsaved) {
            if let Err(fault) = self.write(month) {
                error = Some(format!("{fault:#}"));
                self.unsaved.insert(month);
            }
        }
        if let Some(error) = error.as_ref().filter(|_| self.error.is_none()) {
            self.log.note(&format!("warning: visits are not saved: {error}"));
        }
        self.error = error;
    }

    fn file(&self, month: NaiveDate) -> PathBuf {
        self.folder.join(month.format("%Y-%m.json").to_string())
    }

    fn read(&mut self, month: NaiveDate) -> Result<()> {
        let (file, bytes) = (self.file(month), files::read(&self.file(month), MAX_FILE_MIB)?);
        let format = serde_json::from_slice::<serde_json::Value>(&bytes).map_or(None, |it| it["format"].as_u64());
        ensure!(format <= Some(FORMAT.into()), "a later emberfield wrote it; update this one");
        match serde_json::from_slice::<MonthFile<BTreeMap<NaiveDate, Counts>>>(&bytes) {
            Ok(MonthFile { days, .. }) => {
                let own = days.into_iter().filter(|&(day, _)| month_of(day) == month);
                self.counts.days.extend(own.map(|(day, counts)| (day, Arc::new(counts))));
                Ok(())
            }
            Err(error) => {
                fs::rename(&file, file.with_extension("damaged")).context("it is damaged, and cannot be set aside")?;
                bail!("it is damaged, and has been renamed to end in .damaged: {error}")
            }
        }
    }

    fn write(&self, month: NaiveDate) -> Result<()> {
        if let Some(error) = self.unread.get(&month) {
            bail!("{error}");
        }
        let days = self.counts.days.range(month..month + Months::new(1)).map(|(day, counts)| (day, &**counts));
        let json = serde_json::to_vec(&MonthFile { format: FORMAT, days: BTreeMap::from_iter(days) })?;
        files::write(&self.file(month), json, &Inputs::default())
    }

    fn drop_oldest_but(&mut self, kept: NaiveDate) {
        let others = BTreeSet::from_iter(self.counts.days.keys().map(|&day| month_of(day)).filter(|&it| it != kept));
        for &month in others.iter().rev().skip(MOST_MONTHS - 1) {
            self.counts.days.retain(|&day, _| month_of(day) != month);
            self.unsaved.remove(&month);
            if !self.unread.contains_key(&month) {
                fs::remove_file(self.file(month)).ok();
                fs::remove_file(self.file(month).with_extension("damaged")).ok();
            }
        }
    }
}

fn month_of(day: NaiveDate) -> NaiveDate {
    day.with_day(1).unwrap_or(day)
}
