//! What a benchmark found, as JSON and as a table.

use std::fmt;

use serde::Serialize;

use crate::gpu::Adapter;

#[derive(Serialize)]
pub struct Report {
    pub device: Adapter,
    pub runs: Vec<Run>,
}

#[derive(Serialize)]
pub struct Run {
    pub scene: String,
    pub profile: String,
    pub path: String,
    pub particles: usize,
    pub size: [u32; 2],
    pub source: &'static str,
    pub frame_ms: Percentiles,
    pub passes: Vec<Pass>,
    /// Buffers and images on the device.
    pub memory_bytes: u64,
    /// One frame at the profile's rate.
    pub budget_ms: f64,
    /// Whether the 95th percentile is within it.
    pub within_budget: bool,
}

#[derive(Serialize)]
pub struct Pass {
    pub name: &'static str,
    pub gpu_ms: Percentiles,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Percentiles {
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
}

impl Percentiles {
    /// By nearest rank, so each is a time that was really measured.
    pub fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let rank = |percent: usize| (samples.len() * percent).div_ceil(100).saturating_sub(1);
        let at = |percent| samples.get(rank(percent)).copied().unwrap_or(0.0);
        Self { p50: at(50), p95: at(95), p99: at(99) }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Adapter { name, driver, software, .. } = &self.device;
        writeln!(out, "{name}, {driver}{}", if *software { " (software: these are not a GPU's times)" } else { "" })?;
        let width = self.runs.iter().map(|run| run.scene.chars().count()).fold(5, usize::max);
        let columns = "path     particles       size   p50 ms   p95 ms   p99 ms  budget  passes (p50 ms)";
        writeln!(out, "{:width$}  {columns}", "scene")?;
        for run in &self.runs {
            let (Percentiles { p50, p95, p99 }, size) = (run.frame_ms, format!("{}x{}", run.size[0], run.size[1]));
            let verdict = if run.within_budget { "within" } else { "over" };
            let passes: Vec<_> =
                run.passes.iter().map(|pass| format!("{} {:.2}", pass.name, pass.gpu_ms.p50)).collect();
            write!(out, "{:width$}  {:8}{:>10}{size:>11}", run.scene, run.path, run.particles)?;
            writeln!(out, "{p50:9.2}{p95:9.2}{p99:9.2}  {verdict:6}  {}", passes.join(", "))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let hundred = (1..=100).rev().map(f64::from).collect();
        assert_eq!(Percentiles::of(hundred), Percentiles { p50: 50.0, p95: 95.0, p99: 99.0 });
        let nine = (1..=9).map(f64::from).collect();
        assert_eq!(Percentiles::of(nine), Percentiles { p50: 5.0, p95: 9.0, p99: 9.0 });
    }
}
