//! Looks after a show from inside its window: applies saves and orders, and tells a supervisor how it is going.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::heartbeat::HeartbeatSender;
use super::osc::{Listener, OscCommand};
use super::{ShowFile, StateFolder};
use crate::app::export::save_still;
use crate::app::window::{PlaybackHooks, Presenter};
use crate::engine::{Canvas, Target};
use crate::media::encode::{Destination, Job};
use crate::show::SceneSettings;

/// At most one refused OSC message is logged in this time, and a port that cannot be bound is tried as often.
const QUIET_INTERVAL: Duration = Duration::from_secs(1);

pub struct KioskController {
    show: ShowFile,
    folder: StateFolder,
    /// Only a supervised renderer has one.
    heart: Option<HeartbeatSender>,
    /// The address that the show asks for, and its socket once that is bound.
    osc: (Option<SocketAddr>, Option<Listener>),
    next_binding: Instant,
    next_complaint: Instant,
}

impl KioskController {
    pub fn new(show: ShowFile, folder: StateFolder, is_supervised: bool) -> Self {
        let (heart, now) = (is_supervised.then(HeartbeatSender::new), Instant::now());
        Self { show, folder, heart, osc: (None, None), next_binding: now, next_complaint: now }
    }

    /// The show goes on without its port: at boot, the network may not have its address yet.
    fn listen_on(&mut self, address: Option<SocketAddr>) {
        let is_new = self.osc.0 != address;
        if is_new || (self.osc.1.is_none() && Instant::now() >= self.next_binding) {
            (self.osc, self.next_binding) = ((address, None), Instant::now() + QUIET_INTERVAL);
            match address.map(Listener::bind).transpose() {
                Ok(listener) => self.osc.1 = listener,
                Err(error) if is_new => log::warn!("{error:#}; trying again every second"),
                Err(_) => {}
            }
        }
    }

    fn take_orders(&mut self, presenter: &mut Presenter) {
        let mut orders = self.osc.1.as_ref().map(Listener::orders).unwrap_or_default().into_iter().peekable();
        while let Some(order) = orders.next() {
            if matches!((&order, orders.peek()), (Ok(order), Some(Ok(later))) if order.is_undone_by(later)) {
                continue;
            }
            if let Err(error) = order.and_then(|order| self.execute(order, presenter))
                && Instant::now() >= self.next_complaint
            {
                self.next_complaint = Instant::now() + QUIET_INTERVAL;
                log::warn!("OSC: {error:#}");
            }
        }
    }

    fn execute(&mut self, order: OscCommand, presenter: &mut Presenter) -> Result<()> {
        let (scenes, heading) = (&presenter.engine.programme().show.scenes, presenter.heading());
        let existing = |scene: usize| {
            ensure!(scene < scenes.len(), "there is no scene {}: the last is {}", scene + 1, scenes.len());
            Ok(scene)
        };
        let next_title = || {
            let mut in_turn = (heading..scenes.len()).chain(0..heading);
            in_turn.find(|&scene| matches!(scenes[scene], SceneSettings::Title(_))).context("the show has no title")
        };
        let (scene, change) = match order {
            OscCommand::Title(scene, text) => (scene.map_or_else(next_title, existing)?, text),
            OscCommand::Set(scene, change) => (existing(scene.unwrap_or(heading))?, change),
            OscCommand::GoTo(scene) => return existing(scene).map(|scene| presenter.go_to(scene)),
            OscCommand::Next => return existing((heading + 1) % scenes.len()).map(|scene| presenter.go_to(scene)),
            OscCommand::Screenshot => return self.take_screenshot(presenter),
        };
        self.expect_delay();
        self.show.change(scene, change, presenter)
    }

    /// Always to the same file, so that screenshots cannot fill the disk.
    fn take_screenshot(&mut self, presenter: &mut Presenter) -> Result<()> {
        self.expect_delay();
        let (now, engine) = (presenter.now(), &mut presenter.engine);
        let canvas = Canvas::new(engine.gpu(), engine.frame_size())?;
        engine.draw_at(now, Target::Canvas(&canvas))?;
        let destination = Destination::new(self.folder.path().join("screenshot.png"))?;
        let job = Job::still(destination, engine.frame_size(), engine.programme().show.is_transparent());
        let inputs = Arc::new(engine.programme().inputs().into_iter().collect());
        save_still(Job { inputs, is_private: true, ..job }, &engine.read(&canvas)?)
    }
}

impl PlaybackHooks for KioskController {
    fn file(&self) -> Option<&Path> {
        self.show.path.as_deref()
    }

    fn attend(&mut self, presenter: &mut Presenter) -> Result<()> {
        // A save waits for the visitor to leave.
        if !presenter.engine.is_in_use() && self.show.was_saved() {
            self.expect_delay();
            self.show.reload(presenter);
        }
        self.listen_on(presenter.engine.programme().show.play.osc);
        self.take_orders(presenter);
        if let Some(heart) = &mut self.heart {
            heart.beat(presenter, self.show.error.as_deref());
        }
        crate::media::album::check_decoders()
    }

    fn expect_delay(&mut self) {
        self.heart.iter().for_each(HeartbeatSender::announce_delay);
    }

    fn frame_shown(&mut self, took: Duration, is_recovery: bool) {
        self.heart.iter_mut().for_each(|heart| heart.count_frame(took, is_recovery));
    }
}
