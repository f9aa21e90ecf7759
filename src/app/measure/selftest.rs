//! Checks every reference scene on every path of a device, and says how each came out.

use std::fmt;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::bandwidth;
use super::stored::Stamp;
use super::table::Table;
use crate::core::files::{self, Inputs};
use crate::engine::path_verdict;
use crate::engine::reference::{Outcome, REFERENCE_SCENES, ReferenceScene};
use crate::gpu::{Adapter, DeviceOptions, Gpu, Queue, ShaderStats};
use crate::render::RenderPath;

pub struct Selftest {
    pub device: DeviceOptions,
    /// How many times each scene is drawn and compared; by default, as suits the device.
    pub attempts: Option<u32>,
    /// The folder for pictures of differences.
    pub pictures: PathBuf,
    pub measures_bandwidth: bool,
}

#[derive(Serialize)]
pub struct SelftestReport {
    #[serde(flatten)]
    stamp: Stamp,
    pub passed: bool,
    system: String,
    device: Adapter,
    attempts: u32,
    checks: Vec<Check>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bandwidth_gb_per_second: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shaders: Vec<ShaderStats>,
}

/// One scene on one path. The figures are those of its worst attempt.
#[derive(Default, Serialize)]
struct Check {
    scene: &'static str,
    path: String,
    passed: bool,
    wrong_attempts: u32,
    mean_difference: f64,
    wrong_pixels: usize,
    picture: Option<String>,
    error: Option<String>,
}

impl Selftest {
    /// `progress` hears how many checks are done, of how many.
    pub fn run(&self, progress: impl Fn(usize, usize)) -> Result<SelftestReport> {
        let open = |baseline| Gpu::open(&DeviceOptions { baseline, shader_stats: true, ..self.device.clone() }, None);
        let device = open(false)?.adapter.clone();
        let attempts = self.attempts.unwrap_or(if device.software { 2 } else { 30 });
        let mut paths = vec![("raster", RenderPath::Raster, false), ("compute", RenderPath::Compute, false)];
        // The mobile profiles leave 64-bit atomics unused.
        paths.extend(device.atomics_64.then_some(("compute-32", RenderPath::Compute, true)));
        let (mut checks, mut shaders) = (Vec::new(), Vec::new());
        for &(label, path, baseline) in &paths {
            // Opened anew, so that a path that loses the device does not fail the next.
            let (mut queue, mut is_right) = (Queue::new(&open(baseline)?)?, true);
            for scene in &REFERENCE_SCENES {
                let check = self.judge(scene, label, scene.check(&mut queue, path, attempts));
                is_right &= check.passed;
                checks.push(check);
                progress(checks.len(), paths.len() * REFERENCE_SCENES.len());
            }
            path_verdict::remember(&queue.gpu().adapter, path, is_right);
            shaders.extend(queue.gpu().shader_stats());
        }
        let measure_bandwidth = || bandwidth::measure(&mut Queue::new(&open(false)?)?);
        Ok(SelftestReport {
            stamp: Stamp::current(),
            passed: checks.iter().all(|check| check.passed),
            system: format!("{} on {}", std::env::consts::OS, std::env::consts::ARCH),
            device,
            attempts,
            checks,
            bandwidth_gb_per_second: self.measures_bandwidth.then(measure_bandwidth).transpose()?,
            shaders,
        })
    }

    fn judge(&self, scene: &ReferenceScene, path: &str, outcome: Result<Outcome>) -> Check {
        let check = Check { scene: scene.name, path: path.into(), ..Check::default() };
        let Outcome { wrong_attempts, worst } = match outcome {
            Ok(outcome) => outcome,
            Err(error) => return Check { error: Some(format!("{error:#}")), ..check },
        };
        let (passed, file) = (wrong_attempts == 0, self.pictures.join(format!("{}-{path}.png", scene.name)));
        let is_saved =
            !passed && save(&worst.side_by_side(), &file).inspect_err(|error| log::warn!("{error:#}")).is_ok();
        Check {
            passed,
            wrong_attempts,
            mean_difference: worst.mean_difference,
            wrong_pixels: worst.wrong_pixels,
            picture: is_saved.then(|| file.display().to_string()),
            ..check
        }
    }
}

fn save(picture: &image::RgbImage, file: &Path) -> Result<()> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png)?;
    files::write(file, png.into_inner(), &Inputs::default())
}

impl fmt::Display for SelftestReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "emberfield {}, {}\n{}\n", self.stamp.emberfield, self.system, self.device)?;
        let columns = ["scene", "path", "verdict", "wrong", "mean difference", "wrong pixels"];
        let mut table = Table::new(format!("The worst of {} attempts at each scene", self.attempts), &columns, 3);
        for check in &self.checks {
            let verdict = if check.error.is_some() {
                "FAILED"
            } else if check.passed {
                "right"
            } else {
                "WRONG"
            };
            table.push(
                [check.scene, &check.path, verdict].map(String::from),
                [
                    check.wrong_attempts.to_string(),
                    format!("{:.2}", check.mean_difference),
                    check.wrong_pixels.to_string(),
                ],
            );
        }
        writeln!(out, "{table}")?;
        for (check, error) in self.checks.iter().filter_map(|check| Some((check, check.error.as_ref()?))) {
            writeln!(out, "{} on {}: {error}", check.scene, check.path)?;
        }
        if let Some(folder) = self.checks.iter().find_map(|check| Path::new(check.picture.as_ref()?).parent()) {
            writeln!(
                out,
                "Each wrong frame is in {}, between the expected one and their difference.",
                folder.display()
            )?;
        }
        if let Some(bandwidth) = self.bandwidth_gb_per_second {
            writeln!(out, "Memory bandwidth: {bandwidth:.1} GB/s, measured by copying.")?;
        }
        let right = self.checks.iter().filter(|check| check.passed).count();
        writeln!(out, "{right} of {} are right.", self.checks.len())
    }
}
