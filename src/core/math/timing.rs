//! Times, frame rates and frame ranges.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};

const MIN_PER_SECOND: u32 = 1;
const MAX_PER_SECOND: u32 = 240;
/// ffmpeg rounds fractions with larger terms.
const MAX_TERM: u32 = 1_000_000;
/// The rates that television slows by 1000/1001.
const NTSC_BASES: [u32; 6] = [24, 30, 48, 60, 120, 240];

/// Three years: far past any export, and well inside what the clocks can count.
const LATEST_SECONDS: f64 = 1e8;

pub fn checked_seconds(seconds: f64) -> Result<f64> {
    ensure!((0.0..=LATEST_SECONDS).contains(&seconds), "use a number of seconds from 0 to {LATEST_SECONDS}");
    Ok(seconds)
}

/// Frames a second, as an exact fraction from 1 to 240.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRate {
    frames: u32,
    seconds: u32,
}

impl FrameRate {
    fn in_lowest_terms(frames: u32, seconds: u32) -> Self {
        let (mut divisor, mut rest) = (frames, seconds);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Self { frames: frames / divisor.max(1), seconds: seconds / divisor.max(1) }
    }

    /// 29.97 and its kin are nicknames of fractions; other decimals count to three places.
    fn from_decimal(per_second: f64) -> Self {
        NTSC_BASES
            .into_iter()
            .map(|base| Self::in_lowest_terms(base * 1000, 1001))
            .find(|ntsc| (ntsc.per_second() - per_second).abs() < 0.005)
            .unwrap_or_else(|| Self::in_lowest_terms((per_second * 1000.0).round() as u32, 1000))
    }

    /// The rate as a number.
    pub fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    /// The time in seconds at which `frame` starts; frame 0 starts at 0.
    pub fn time_of(self, frame: u64) -> f64 {
        frame as f64 * f64::from(self.seconds) / f64::from(self.frames)
    }

    /// How many frames start before `seconds` have passed.
    pub fn frames_in(self, seconds: f64) -> u64 {
        // Rounding error in a duration, even one that was once an f32, must not add a frame.
        (seconds * self.per_second() - 1e-3).ceil() as u64
    }

    /// This rate if a GIF can hold it, or else the nearer of 25 and 50. A GIF's delays are whole hundredths of a
    /// second, and browsers slow a delay of one down to ten.
    pub fn for_gif(self) -> Self {
        if (100 * self.seconds).is_multiple_of(self.frames) && self.per_second() <= 50.0 {
            self
        } else {
            Self::from(if self.per_second() < 37.5 { 25 } else { 50 })
        }
    }
}

impl From<u32> for FrameRate {
    /// A whole rate, clamped to the limits. Parse what users type, so that they get a refusal instead.
    fn from(per_second: u32) -> Self {
        Self { frames: per_second.clamp(MIN_PER_SECOND, MAX_PER_SECOND), seconds: 1 }
    }
}

impl FromStr for FrameRate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || match text.split_once('/') {
            Some((frames, seconds)) => {
                Some(Self::in_lowest_terms(frames.trim().parse().ok()?, seconds.trim().parse().ok()?))
            }
            None => text.trim().parse().ok().map(Self::from_decimal),
        };
        let rate = parse().with_context(|| format!("`{text}` is not a frame rate; write 60, 29.97 or 30000/1001"))?;
        ensure!(
            (f64::from(MIN_PER_SECOND)..=f64::from(MAX_PER_SECOND)).contains(&rate.per_second()),
            "the frame rate `{text}` is not between {MIN_PER_SECOND} and {MAX_PER_SECOND} frames a second"
        );
        ensure!(rate.frames <= MAX_TERM, "the frame rate `{text}` is too fine; use numbers up to {MAX_TERM}");
        Ok(rate)
    }
}

impl fmt::Display for FrameRate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.seconds {
            1 => write!(formatter, "{}", self.frames),
            seconds => write!(formatter, "{}/{seconds}", self.frames),
        }
    }
}

/// Frames A to B − 1 of a render, written `A..B`. Never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRange {
    start: u64,
    end: u64,
}

impl FrameRange {
    /// The part that lies in a render of `total` frames, so that the last share of a split job may overshoot.
    pub fn within(self, total: u64) -> Result<Range<u64>> {
        ensure!(self.start < total, "the range {self} starts after the last frame; the whole render is 0..{total}");
        Ok(self.start..self.end.min(total))
    }
}

impl FromStr for FrameRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (start, end) = text
            .split_once("..")
            .and_then(|(start, end)| Some((start.trim().parse().ok()?, end.trim().parse().ok()?)))
            .with_context(|| format!("`{text}` is not a range of frames; write 0..100 for frames 0 to 99"))?;
        ensure!(start < end, "the range `{text}` holds no frames; A..B means frames A to B - 1, so B must exceed A");
        Ok(Self { start, end })
    }
}

impl fmt::Display for FrameRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}..{}", self.start, self.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate(text: &str) -> FrameRate {
        text.parse().unwrap()
    }

    #[test]
    fn rates_are_exact_fractions() {
        let typed = ["60", "60.0", "120/2", " 24 ", "12.5", "29.97", "23.976", "23.98", "59.94", "30000/1001", "29.9"];
        let meant = "60 60 60 24 25/2 30000/1001 24000/1001 24000/1001 60000/1001 30000/1001 299/10";
        assert_eq!(typed.map(|text| rate(text).to_string()).join(" "), meant);
    }

    #[test]
    fn bad_rates_are_refused_with_the_cause() {
        for (texts, cause) in [
            (&["", "fast", "29,97", "1/2/3", "-30/1"][..], "not a frame rate"),
            (&["0", "-30", "241", "30/0", "0/0", "nan", "inf", "1e99"], "between 1 and 240"),
            (&["4000000001/100000000"], "too fine"),
        ] {
            for text in texts {
                assert!(text.parse::<FrameRate>().unwrap_err().to_string().contains(cause), "{text}");
            }
        }
    }

    #[test]
    fn times_and_counts_do_not_drift() {
        let ntsc = rate("29.97");
        assert_eq!(ntsc.time_of(30_000_000), 1_001_000.0);
        assert_eq!([0.0, -1.0, 0.001, 2.0, 1001.0].map(|seconds| ntsc.frames_in(seconds)), [0, 0, 1, 60, 30_000]);
        assert_eq!([1.1, f64::from(1.1f32)].map(|seconds| rate("50").frames_in(seconds)), [55, 55]);
    }

    #[test]
    fn gif_rates_have_whole_delays() {
        let asked = ["60", "100", "50", "30", "29.97", "24", "20", "12.5"];
        assert_eq!(asked.map(|text| rate(text).for_gif().per_second()), [50., 50., 50., 25., 25., 25., 20., 12.5]);
    }

    #[test]
    fn ranges_are_cut_to_the_render() {
        let within = |text: &str| text.parse::<FrameRange>()?.within(100);
        assert_eq!(within("10..20").unwrap(), 10..20);
        assert_eq!(within("90..120").unwrap(), 90..100);
        for (text, cause) in [
            ("100..120", "0..100"),
            ("5..5", "holds no frames"),
            ("9..5", "holds no frames"),
            ("5-9", "not a range"),
            ("5..=9", "not a range"),
            ("-1..9", "not a range"),
        ] {
            assert!(within(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::core::testing::seeded(500))]

        #[test]
        fn a_rate_survives_being_written_and_counts_its_own_frames(
            text in "[0-9]{1,3}(\\.[0-9]{0,4})?|[0-9]{1,6}/[0-9]{1,4}",
            frame in 0..10_000_000u64,
        ) {
            if let Ok(parsed) = text.parse::<FrameRate>() {
                assert!((1.0..=240.0).contains(&parsed.per_second()));
                assert_eq!(rate(&parsed.to_string()), parsed);
                assert_eq!(parsed.frames_in(parsed.time_of(frame)), frame);
            }
        }
    }
}
