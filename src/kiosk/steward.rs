//! Looks after a show from inside its window: applies saves and orders, and tells a supervisor how it is going.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::osc::{Listener, Order};
use super::pulse::Heart;
use super::{ShowFile, StateFolder};
use crate::encode::{Destination, Job};
use crate::engine::{Canvas, Target};
use crate::export::save_still;
use crate::show::SceneSettings;
use crate::window::{Attendant, Performance};

/// At most one refused OSC message is logged in this time, and a port that cannot be bound is tried as often.
const QUIET_INTERVAL: Duration = Duration::from_secs(1);

pub struct Steward {
    show: ShowFile,
    folder: StateFolder,
    /// Only a supervised renderer has one.
    heart: Option<Heart>,
    /// The address that the show asks for, and its socket once that is bound.
    osc: (Option<SocketAddr>, Option<Listener>),
    next_binding: Instant,
    next_complaint: Instant,
}

impl Steward {
    pub fn new(show: ShowFile, folder: StateFolder, is_supervised: bool) -> Self {
        let (heart, now) = (is_supervised.then(Heart::new), Instant::now());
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

    fn take_orders(&mut self, performance: &mut Performance) {
        let mut orders = self.osc.1.as_ref().map(Listener::orders).unwrap_or_default().into_iter().peekable();
        while let Some(order) = orders.next() {
            if matches!((&order, orders.peek()), (Ok(order), Some(Ok(later))) if order.is_undone_by(later)) {
                continue;
            }
            if let Err(error) = order.and_then(|order| self.obey(order, performance))
                && Instant::now() >= self.next_complaint
            {
                self.next_complaint = Instant::now() + QUIET_INTERVAL;
                log::warn!("OSC: {error:#}");
            }
        }
    }

    fn obey(&mut self, order: Order, performance: &mut Performance) -> Result<()> {
        let (scenes, heading) = (&performance.engine.programme().show.scenes, performance.heading());
        let existing = |scene: usize| {
            ensure!(scene < scenes.len(), "there is no scene {}: the last is {}", scene + 1, scenes.len());
            Ok(scene)
        };
        let next_title = || {
            let mut in_turn = (heading..scenes.len()).chain(0..heading);
            in_turn.find(|&scene| matches!(scenes[scene], SceneSettings::Title(_))).context("the show has no title")
        };
        let (scene, change) = match order {
            Order::Title(scene, text) => (scene.map_or_else(next_title, existing)?, text),
            Order::Set(scene, change) => (existing(scene.unwrap_or(heading))?, change),
            Order::GoTo(scene) => return existing(scene).map(|scene| performance.go_to(scene)),
            Order::Next => return existing((heading + 1) % scenes.len()).map(|scene| performance.go_to(scene)),
            Order::Screenshot => return self.take_screenshot(performance),
        };
        self.expect_delay();
        self.show.change(scene, change, performance)
    }

    /// Always to the same file, so that screenshots cannot fill the disk.
    fn take_screenshot(&mut self, performance: &mut Performance) -> Result<()> {
        self.expect_delay();
        let (now, engine) = (performance.now(), &mut performance.engine);
        let canvas = Canvas::new(engine.gpu(), engine.frame_size())?;
        engine.draw_at(now, Target::Canvas(&canvas))?;
        let destination = Destination::new(self.folder.path().join("screenshot.png"))?;
        let job = Job::still(destination, engine.frame_size(), engine.programme().show.is_transparent());
        let inputs = Arc::new(engine.programme().inputs().into_iter().collect());
        save_still(Job { inputs, is_private: true, ..job }, &engine.read(&canvas)?)
    }
}

impl Attendant for Steward {
    fn file(&self) -> Option<&Path> {
        self.show.path.as_deref()
    }

    fn attend(&mut self, performance: &mut Performance) -> Result<()> {
        // A save waits for the visitor to leave.
        if !performance.engine.is_in_use() && self.show.was_saved() {
            self.expect_delay();
            self.show.reload(performance);
        }
        self.listen_on(performance.engine.programme().show.play.osc);
        self.take_orders(performance);
        if let Some(heart) = &mut self.heart {
            heart.beat(performance, self.show.error.as_deref());
        }
        crate::album::decoder_verdict()
    }

    fn expect_delay(&mut self) {
        self.heart.iter().for_each(Heart::announce_delay);
    }

    fn frame_shown(&mut self, took: Duration, is_recovery: bool) {
        self.heart.iter_mut().for_each(|heart| heart.count_frame(took, is_recovery));
    }
}
