//! Runs a program, and measures it from outside.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

pub struct Cost {
    pub seconds: f64,
    /// Resident at the peak, without its children.
    pub megabytes: f64,
}

pub fn run(command: &mut Command, folder: &Path) -> Result<Cost> {
    let start = Instant::now();
    let mut child =
        command.current_dir(folder).stdout(Stdio::null()).spawn().with_context(|| format!("{command:?}"))?;
    let mut megabytes = 0.0;
    loop {
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "{command:?} failed");
            return Ok(Cost { seconds: start.elapsed().as_secs_f64(), megabytes });
        }
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok());
        megabytes = peak.map_or(megabytes, |kibibytes: f64| kibibytes * 1024.0 / 1e6);
        std::thread::sleep(Duration::from_millis(10));
    }
}
