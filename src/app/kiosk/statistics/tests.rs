use std::fs;
use std::path::Path;

use chrono::{Months, NaiveDateTime};

use super::store::MOST_MONTHS;
use super::*;
use crate::app::kiosk::happening::Happening;
use crate::app::kiosk::rotating_log::RotatingLog;

/// As the first release with statistics wrote it. Every later one must read it.
const FORMAT_1: &str = r#"{"format":1,"days":{"2027-03-02":{"visits":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0],"lengths":[0,0,1,0,0,0],"seconds":60,"photos":{"named":{"=a;@b.jpg":1},"others":0},"filters":{"named":{"1950s":1},"others":0}}}}"#;

fn open(folder: &Path) -> Store {
    Store::open(&folder.join("visits"), RotatingLog::in_folder(folder))
}

fn afternoon() -> NaiveDateTime {
    "2027-03-02T14:30:00".parse().unwrap()
}

fn opened(photo: &str, by_visitor: bool) -> Happening {
    Happening::PhotoOpened { photo: photo.into(), by_visitor }
}

fn visit(folder: &Path) -> Store {
    let (mut store, ended) = (open(folder), Happening::VisitEnded { seconds: 60.0 });
    let chose = Happening::Chose("1950s".into());
    for happening in [opened("tour.jpg", false), Happening::VisitBegan, opened("=a;@b.jpg", true), chose, ended] {
        store.count(afternoon(), &happening);
    }
    store.save();
    store
}

#[test]
fn counts_add_up_across_restarts_and_export_as_text() {
    let folder = tempfile::tempdir().unwrap();
    visit(folder.path());
    assert_eq!(fs::read_to_string(folder.path().join("visits/2027-03.json")).unwrap(), FORMAT_1);
    let counts = visit(folder.path()).counts;
    assert_eq!((counts.total(..).visit_count(), counts.since_start.visit_count()), (2, 1));
    let photos = names_csv(&counts, ["photo", "opened"], |day| &day.photos).unwrap();
    assert_eq!(photos, "\u{FEFF}date,photo,opened\n2027-03-02,'=a;'@b.jpg,2\n".as_bytes());
    let visits = String::from_utf8(visits_csv(&counts).unwrap()).unwrap();
    assert!(visits.contains("\n2027-03-02,2,120,2,2,0,0,2,0,0,0,0,"), "{visits}");
}

#[test]
fn a_damaged_month_is_set_aside_and_a_later_format_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("visits/2027-03.json");
    visit(folder.path());
    fs::write(&file, &FORMAT_1[..70]).unwrap();
    assert_eq!(visit(folder.path()).error, None);
    assert_eq!(fs::read_to_string(file.with_extension("damaged")).unwrap(), FORMAT_1[..70]);
    assert_eq!(fs::read_to_string(&file).unwrap(), FORMAT_1);

    fs::write(&file, r#"{"format":2}"#).unwrap();
    assert!(visit(folder.path()).error.unwrap().contains("a later emberfield"));
    assert_eq!(fs::read_to_string(&file).unwrap(), r#"{"format":2}"#);
}

#[test]
fn names_and_months_are_bounded_and_a_wrong_clock_costs_one_month() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = open(folder.path());
    (0..1000).for_each(|number| store.count(afternoon(), &opened(&format!("{}{number}", "é".repeat(999)), true)));
    store.save();
    assert_eq!(store.counts.total(..).photos.total(), 1000);
    assert!(fs::metadata(folder.path().join("visits/2027-03.json")).unwrap().len() < 60_000);
    for time in (0..40).map(|months| afternoon() + Months::new(months)).chain([NaiveDateTime::default()]) {
        store.count(time, &Happening::VisitBegan);
        store.save();
    }
    let days = Vec::from_iter(open(folder.path()).counts.days.keys().map(ToString::to_string));
    assert_eq!(fs::read_dir(folder.path().join("visits")).unwrap().count(), MOST_MONTHS);
    assert_eq!([&*days[0], &*days[1], &*days[MOST_MONTHS - 1]], ["1970-01-01", "2028-07-02", "2030-06-02"]);
}
