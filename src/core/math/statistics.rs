//! Order statistics, which a few stalled frames cannot drag about.

use serde::Serialize;

/// How often a true median may lie beyond each end of its interval.
const RISK: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Percentiles {
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    /// From the 25th percentile to the 75th.
    pub spread: f64,
}

impl Percentiles {
    /// By nearest rank, so each is one of the samples.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Self {
        let samples = sorted(samples);
        let rank = |percent: usize| (samples.len() * percent).div_ceil(100).saturating_sub(1);
        let at = |percent| samples.get(rank(percent)).copied().unwrap_or(0.0);
        Self { p50: at(50), p95: at(95), p99: at(99), spread: at(75) - at(25) }
    }
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    Percentiles::of(samples).p50
}

/// Where the true median lies, whatever the distribution; none from under seven samples.
pub fn median_interval(samples: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let samples = sorted(samples);
    // Each sample falls under the median as a coin falls heads, so this adds up the binomial's tail.
    let (count, mut tail, mut outside) = (samples.len(), 0.0, 0);
    let mut chance = 0.5f64.powi(count as i32);
    while tail + chance <= RISK {
        tail += chance;
        chance *= (count - outside) as f64 / (outside + 1) as f64;
        outside += 1;
    }
    (outside > 0).then(|| [samples[outside - 1], samples[count - outside]])
}

/// The greatest of some values that are not negative.
pub fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}

fn sorted(samples: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut samples = Vec::from_iter(samples);
    samples.sort_by(f64::total_cmp);
    samples
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let hundred = Percentiles::of((1..=100).rev().map(f64::from));
        assert_eq!(hundred, Percentiles { p50: 50.0, p95: 95.0, p99: 99.0, spread: 50.0 });
        assert_eq!(Percentiles::of((1..=9).map(f64::from)), Percentiles { p50: 5.0, p95: 9.0, p99: 9.0, spread: 4.0 });
    }

    #[test]
    fn the_median_interval_follows_the_sign_test() {
        let interval = |count| median_interval((1..=count).map(f64::from));
        assert_eq!([0, 6, 7].map(interval), [None, None, Some([1.0, 7.0])]);
        assert_eq!([11, 20].map(interval), [Some([2.0, 10.0]), Some([5.0, 16.0])]);
    }
}
