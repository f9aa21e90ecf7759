//! Runs a kiosk, sends it OSC on the loopback address, and reads its status file.

use std::fs;
use std::net::UdpSocket;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rosc::{OscMessage, OscPacket, OscType};
use serde_json::Value;

const MEASURED_SECONDS: u32 = 20;

pub struct Kiosk {
    supervisor: Child,
    state: PathBuf,
}

impl Kiosk {
    /// Returns once it has shown a frame. It draws as fast as it can, so that any other work shows in its rate.
    pub fn start(folder: &Path, scenes: &str) -> Result<Self> {
        let folder = tempfile::tempdir_in(folder)?.keep();
        fs::write(folder.join("show.toml"), format!("osc = 0\nfps = 240\n{scenes}"))?;
        let mut command = Command::new(env!("CARGO_BIN_EXE_emberfield"));
        command.args(["play", "show.toml", "--kiosk"]).current_dir(&folder).env("XDG_STATE_HOME", &folder);
        let (kiosk, start) = (
            Self { supervisor: command.stderr(Stdio::null()).spawn()?, state: folder.join("emberfield") },
            Instant::now(),
        );
        while !kiosk.frames().is_ok_and(|frames| frames > 0) {
            ensure!(start.elapsed().as_secs() < 60, "the kiosk shows nothing: is there a display?");
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(kiosk)
    }

    /// While each setting swings by a tenth about its value.
    pub fn frame_rate(&self, faders: &[(&str, f32)]) -> Result<f64> {
        let log = fs::read_to_string(self.state.join("log.txt"))?;
        let address = log.lines().find_map(|line| line.split_once("listening for OSC on ")).context("no OSC port")?.1;
        let (socket, start, mut counts) = (UdpSocket::bind("127.0.0.1:0")?, Instant::now(), Vec::new());
        for tick in 0..60 * MEASURED_SECONDS {
            std::thread::sleep((Duration::from_secs(tick.into()) / 60).saturating_sub(start.elapsed()));
            for &(name, value) in faders {
                let args = vec![name.into(), OscType::Float(value * (1.0 + 0.1 * (tick as f32 / 20.0).sin()))];
                socket.send_to(
                    &rosc::encoder::encode(&OscPacket::Message(OscMessage { addr: "/emberfield/set".into(), args }))?,
                    address,
                )?;
            }
            counts.push((self.frames()?, start.elapsed().as_secs_f64()));
        }
        let log = fs::read_to_string(self.state.join("log.txt"))?;
        ensure!(!log.contains("OSC: ") && !log.contains("error: "), "{log}");
        // The count is published once a second, so only the moments when it changed are used.
        counts.dedup_by_key(|(frames, _)| *frames);
        let [_, _, first, .., last] = counts[..] else { bail!("the picture froze") };
        Ok((last.0 - first.0) as f64 / (last.1 - first.1))
    }

    fn frames(&self) -> Result<u64> {
        let status: Value = serde_json::from_slice(&fs::read(self.state.join("status.json"))?)?;
        status["renderer"]["frames"].as_u64().context("the kiosk is not playing")
    }
}

impl Drop for Kiosk {
    /// The renderer ends with its supervisor.
    fn drop(&mut self) {
        self.supervisor.kill().and_then(|()| self.supervisor.wait()).ok();
    }
}
