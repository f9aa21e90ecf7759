//! Times a window's frames, for the adaptive mode and the panel. With neither, it does nothing.

use std::time::Instant;

use anyhow::Result;
use winit::window::Window;

use super::governor::{FrameTime, Governor};
use crate::app::panel::Panel;
use crate::engine::{Playback, ViewOverrides};

#[derive(Default)]
pub struct FrameProfiler {
    /// Made when it is first opened.
    pub panel: Option<Panel>,
    /// One for each scene, so that a show that loops does not learn each one's level again.
    governors: Vec<Governor>,
    last_frame: Option<Instant>,
    /// The seconds between the monitor's refreshes. Asking is a round trip to the display, so it is done once a scene.
    refresh: Option<(usize, f64)>,
}

impl FrameProfiler {
    pub fn open_panel(&mut self) -> Option<&mut Panel> {
        self.panel.as_mut().filter(|panel| panel.is_open)
    }

    /// Takes in how the last finished frame went, and sets the engine up for the next.
    pub fn prepare(&mut self, playback: &mut Playback, window: &Window, is_live: bool) -> Result<()> {
        let scene = playback.now().scene;
        let is_adaptive = is_live && playback.show().stage.adaptive;
        playback.overlay = None;
        let is_timed = is_adaptive || self.open_panel().is_some();
        playback.time_passes(is_timed);
        if !is_timed {
            self.last_frame = None;
            playback.overrides = ViewOverrides::default();
            return Ok(());
        }
        let (passes, now) = (playback.pass_times(), Instant::now());
        let interval = self.last_frame.replace(now).map(|last| (now - last).as_secs_f64());
        let busy = passes.iter().map(|pass| pass.gpu_ms / 1e3).reduce(|sum, pass| sum + pass);
        let mut overrides = ViewOverrides::default();
        if is_adaptive {
            let budget = playback.show().fps().time_of(1).max(self.refresh_seconds(window, scene));
            self.governors.resize_with(self.governors.len().max(scene + 1), Governor::default);
            let governor = &mut self.governors[scene];
            interval.into_iter().for_each(|interval| governor.observe(FrameTime { interval, busy }, budget));
            overrides.quality = governor.quality();
        }
        if let Some(panel) = self.open_panel() {
            interval.into_iter().for_each(|interval| panel.meter.record(interval, &passes));
            overrides.shows_overdraw = panel.shows_overdraw;
            playback.overlay = panel.paint(playback, window, is_adaptive.then_some(overrides.quality))?;
        }
        playback.overrides = overrides;
        Ok(())
    }

    fn refresh_seconds(&mut self, window: &Window, scene: usize) -> f64 {
        let ask = || {
            let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
            (scene, millihertz.filter(|&rate| rate > 0).map_or(0.0, |rate| 1e3 / f64::from(rate)))
        };
        self.refresh.insert(self.refresh.filter(|&(asked, _)| asked == scene).unwrap_or_else(ask)).1
    }
}
