use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::*;
use crate::core::files::Stamp;
use crate::media::album::quarantine::Quarantine;

const FIRST: Stamp = Some((1, None));
const REPLACED: Stamp = Some((2, None));

/// A new process decodes one file.
fn run(state: &TempDir, photo: &str, stamp: Stamp, mut decode: impl FnMut()) -> Result<()> {
    Quarantine::open(state.path(), Duration::MAX).admit(photo.as_ref(), stamp, |watched| {
        watched(&mut decode);
        Ok(())
    })
}

/// Unwinding skips the same clean-up as a crash or a power cut.
fn die_decoding(state: &TempDir, photo: &str) {
    catch_unwind(AssertUnwindSafe(|| run(state, photo, FIRST, || resume_unwind(Box::new(()))))).unwrap_err();
}

fn markers(state: &TempDir) -> Vec<PathBuf> {
    fs::read_dir(state.path()).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn two_deaths_in_a_row_set_aside_that_version_of_that_file() {
    let state = folder_with(&[]);
    (0..2).for_each(|_| die_decoding(&state, "bad.heic"));
    let error = run(&state, "bad.heic", FIRST, || unreachable!()).unwrap_err();
    assert!(error.to_string().contains("set aside for a day"), "{error}");
    run(&state, "good.jpg", FIRST, || {}).unwrap();
    run(&state, "bad.heic", REPLACED, || {}).unwrap();
    assert_eq!(markers(&state).len(), 2);
}

#[test]
fn power_cuts_do_not_add_up_against_a_photo_that_decodes() {
    let state = folder_with(&[]);
    for _ in 0..3 {
        die_decoding(&state, "good.jpg");
        run(&state, "good.jpg", FIRST, || {}).unwrap();
        assert!(markers(&state).is_empty());
    }
}

#[test]
fn strikes_lapse_after_a_day_or_if_the_clock_was_wrong() {
    let day = Duration::from_secs(24 * 3600);
    for time in [SystemTime::now() - day, SystemTime::now() + day] {
        let state = folder_with(&[]);
        (0..2).for_each(|_| die_decoding(&state, "unlucky.jpg"));
        for marker in markers(&state) {
            fs::File::options().write(true).open(marker).unwrap().set_modified(time).unwrap();
        }
        run(&state, "unlucky.jpg", FIRST, || {}).unwrap();
        assert!(markers(&state).is_empty());
    }
}

#[test]
fn a_decode_that_hangs_is_named_but_a_slow_read_is_not() {
    let state = folder_with(&[]);
    let quarantine = Quarantine::open(state.path(), Duration::ZERO);
    let during = quarantine.admit("slow.avif".as_ref(), FIRST, |watched| {
        quarantine.verdict()?;
        Ok(watched(&mut || quarantine.verdict()))
    });
    assert_eq!(during.unwrap().unwrap_err().to_string(), "decoding slow.avif does not end; export it again");
    quarantine.verdict().unwrap();
}
