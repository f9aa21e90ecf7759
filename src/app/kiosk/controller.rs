//! Runs beside a show in its window: applies saves and OSC commands, and tells a supervisor how it is going.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::StateFolder;
use super::heartbeat::HeartbeatSender;
use super::osc::{Listener, OscCommand};
use super::renderer::failed_show;
use super::show_file::ShowFile;
use crate::app::export::save_still;
use crate::app::window::PlaybackHooks;
use crate::core::background::spawn_in_background;
use crate::engine::{Canvas, Playback, Target, View};
use crate::media::encode::{Destination, Job};
use crate::scene::title;
use crate::show::{Group, SceneId, Show, ShowSource};

/// At most one refused OSC message is logged in this time, and a port that cannot be bound is tried as often.
const QUIET_INTERVAL: Duration = Duration::from_secs(1);

pub struct KioskController {
    show: ShowFile,
    folder: StateFolder,
    /// Only a supervised renderer has one.
    heartbeat: Option<HeartbeatSender>,
    /// The scenes that cannot be loaded, found in the background so that the status names them before their turns.
    audit: Option<Receiver<Vec<(SceneId, anyhow::Error)>>>,
    /// The address that the show asks for, and its socket once that is bound.
    osc: (Option<SocketAddr>, Option<Listener>),
    next_binding: Instant,
    next_complaint: Instant,
}

impl KioskController {
    /// Also gives the show to start with.
    pub fn open(source: ShowSource, folder: StateFolder, is_supervised: bool) -> Result<(Self, Show)> {
        let (mut heartbeat, now) = (is_supervised.then(HeartbeatSender::new), Instant::now());
        let on_trial = |text| heartbeat.iter_mut().for_each(|heartbeat| heartbeat.name_suspect(Some(text)));
        let (file, show) = ShowFile::open(source, failed_show(), on_trial)?;
        let audit = is_supervised.then(|| audit(&show));
        if !is_supervised {
            show.check_briefly()?;
        }
        Ok((
            Self { show: file, folder, heartbeat, audit, osc: (None, None), next_binding: now, next_complaint: now },
            show,
        ))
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

    fn take_commands(&mut self, playback: &mut Playback) {
        let mut commands = self.osc.1.as_ref().map_or_default(Listener::commands);
        commands.dedup_by(|later, earlier| {
            matches!((later, earlier), (Ok(OscCommand::Screenshot), Ok(OscCommand::Screenshot)))
        });
        for command in commands {
            if let Err(error) = command.and_then(|command| self.execute(command, playback))
                && Instant::now() >= self.next_complaint
            {
                self.next_complaint = Instant::now() + QUIET_INTERVAL;
                log::warn!("OSC: {error:#}");
            }
        }
    }

    fn execute(&mut self, command: OscCommand, playback: &mut Playback) -> Result<()> {
        let (scenes, heading) = (&playback.show().scenes, playback.director.playhead.heading());
        let existing = |scene: usize| {
            ensure!(scene < scenes.len(), "there is no scene {}: the last is {}", scene + 1, scenes.len());
            Ok(scene)
        };
        let next_title = || {
            let mut in_turn = (heading..scenes.len()).chain(0..heading);
            in_turn.find(|&scene| scenes[scene].kind.name == title::KIND.name).context("the show has no title")
        };
        let (scene, change) = match command {
            OscCommand::Title(scene, text) => (scene.map_or_else(next_title, existing)?, Some(text)),
            OscCommand::Set(scene, change) => (existing(scene.unwrap_or(heading))?, Some(change)),
            OscCommand::GoTo(scene) => (existing(scene)?, None),
            OscCommand::Next => ((heading + 1) % scenes.len(), None),
            OscCommand::Screenshot => return self.take_screenshot(playback),
        };
        match change {
            Some(change) => playback.director.set(Group::Scene(scenes[scene].id), change)?,
            None => playback.director.playhead.requested = Some(scene),
        }
        Ok(())
    }

    /// Always to the same file, so that screenshots cannot fill the disk.
    fn take_screenshot(&mut self, playback: &mut Playback) -> Result<()> {
        self.expect_delay();
        let (size, canvas) = (playback.frame_size(), Canvas::new(playback.gpu(), playback.frame_size())?);
        playback.draw(View::whole(size), Target::Canvas(&canvas))?;
        let job = Job::still(
            Destination::new(self.folder.path().join("screenshot.png"))?,
            size,
            playback.show().is_transparent(),
        );
        let inputs = Arc::new(playback.show().named_files().collect());
        save_still(Job { inputs, is_private: true, ..job }, &playback.read(&canvas)?)
    }
}

impl PlaybackHooks for KioskController {
    fn poll(&mut self, playback: &mut Playback) -> Result<()> {
        if self.show.poll(playback) && self.heartbeat.is_some() {
            self.audit = Some(audit(playback.show()));
        }
        for (id, error) in self.audit.as_ref().and_then(|audit| audit.try_recv().ok()).unwrap_or_default() {
            playback.director.note_failure(id, &error);
        }
        self.listen_on(playback.show().play.osc);
        self.take_commands(playback);
        if let Some(heartbeat) = &mut self.heartbeat {
            heartbeat.name_suspect(self.show.suspect(playback));
            heartbeat.beat(playback, self.show.error.as_deref());
        }
        crate::media::album::check_decoders()
    }

    fn source(&self) -> &ShowSource {
        &self.show.reloader.source
    }

    fn expect_delay(&mut self) {
        self.heartbeat.iter().for_each(HeartbeatSender::announce_delay);
    }

    fn frame_shown(&mut self, playback: &Playback, took: Duration, is_recovery: bool) {
        self.show.frame_shown(playback);
        self.heartbeat.iter_mut().for_each(|heartbeat| heartbeat.count_frame(took, is_recovery));
    }
}

fn audit(show: &Show) -> Receiver<Vec<(SceneId, anyhow::Error)>> {
    let (scenes, context) = (show.scenes.clone(), show.context());
    spawn_in_background(move || {
        scenes.iter().filter_map(|scene| Some((scene.id, scene.spec.load(&context).err()?))).collect()
    })
}
