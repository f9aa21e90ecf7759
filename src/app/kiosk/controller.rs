//! Runs beside a show in its window: applies saves and OSC commands, and tells a supervisor how it is going.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use glam::UVec2;

use super::StateFolder;
use super::equipment::Equipment;
use super::happening::Happening;
use super::heartbeat::{Heartbeat, HeartbeatSender};
use super::osc::{self, OscCommand};
use super::osc_socket::OscSocket;
use super::port::Port;
use super::renderer::{failed_show, take_wish_for_picture};
use super::show_file::ShowFile;
use crate::app::export::save_still;
use crate::app::measure::{flatten, jpeg_uri};
use crate::app::window::PlaybackHooks;
use crate::core::background::spawn_in_background;
use crate::engine::{Canvas, Playback, Target, View};
use crate::media::encode::{Destination, Job};
use crate::scene::title;
use crate::show::{Group, SceneId, Show, ShowSource};

/// At most one refused OSC message is logged in this time.
const QUIET_INTERVAL: Duration = Duration::from_secs(1);
/// The picture on the staff page fits in this.
const PICTURE_SIZE: UVec2 = UVec2::new(1600, 720);

pub struct KioskController {
    show: ShowFile,
    folder: StateFolder,
    /// Only a supervised renderer has one.
    heartbeat: Option<HeartbeatSender>,
    /// The scenes that cannot be loaded, found in the background so that the status names them before their turns.
    audit: Option<Receiver<Vec<(SceneId, anyhow::Error)>>>,
    osc: Port<OscSocket>,
    equipment: Equipment,
    /// A picture for the staff page, while it is being compressed.
    picture: Option<Receiver<Result<String>>>,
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
        if !is_supervised && (show.play.hours.is_some() || show.play.web.is_some()) {
            log::warn!("hours and web take effect only with --kiosk");
        }
        let (osc, equipment) = (Port::new("OSC"), Equipment::new());
        Ok((Self { show: file, folder, heartbeat, audit, osc, equipment, picture: None, next_complaint: now }, show))
    }

    fn take_commands(&mut self, playback: &mut Playback) {
        let mut commands = self.osc.follow(playback.show().play.osc).map_or_default(osc::commands);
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
            OscCommand::Presence(is_there) => return self.equipment.sense(is_there, playback),
            OscCommand::Awake(is_awake) => {
                let heartbeat = self.heartbeat.as_ref().context("only a kiosk sleeps and wakes: play with --kiosk");
                return heartbeat.map(|heartbeat| heartbeat.tell(Heartbeat::Awake(is_awake)));
            }
        };
        match change {
            Some(change) => playback.director.set(Group::Scene(scenes[scene].id), change)?,
            None => playback.director.playhead.requested = Some(scene),
        }
        Ok(())
    }

    /// Always to the same file, so that screenshots cannot fill the disk.
    fn take_screenshot(&mut self, playback: &mut Playback) -> Result<()> {
        let (size, pixels) = self.capture(playback)?;
        let job = Job::still(
            Destination::new(self.folder.path().join("screenshot.png"))?,
            size,
            playback.show().is_transparent(),
        );
        let inputs = Arc::new(playback.show().named_files().collect());
        save_still(Job { inputs, is_private: true, ..job }, &pixels)
    }

    /// The upright frame's size and pixels.
    fn capture(&mut self, playback: &mut Playback) -> Result<(UVec2, Vec<u8>)> {
        self.expect_delay();
        let (size, canvas) = (playback.frame_size(), Canvas::new(playback.gpu(), playback.frame_size())?);
        playback.draw(View::whole(size), Target::Canvas(&canvas))?;
        Ok((size, playback.read(&canvas)?))
    }

    /// What a visitor types is theirs, so no picture is taken meanwhile.
    fn supply_picture(&mut self, playback: &mut Playback) -> Result<()> {
        if self.picture.is_none() && playback.is_ready() && !playback.takes_text() && take_wish_for_picture() {
            let (size, pixels) = self.capture(playback)?;
            let width = (PICTURE_SIZE.y * size.x / size.y).clamp(1, PICTURE_SIZE.x);
            self.picture = Some(spawn_in_background(move || jpeg_uri(&flatten(&pixels, size), width)));
        }
        if let Some(picture) = self.picture.as_ref().and_then(|picture| picture.try_recv().ok()) {
            self.picture = None;
            self.tell(Heartbeat::Picture(picture?));
        }
        Ok(())
    }

    fn report(&self, happenings: impl IntoIterator<Item = Happening>) {
        happenings.into_iter().filter(Happening::is_counted).for_each(|it| self.tell(Heartbeat::Happened(it)));
    }

    fn tell(&self, news: Heartbeat<()>) {
        if let Some(heartbeat) = &self.heartbeat {
            heartbeat.tell(news);
        }
    }
}

/// A visit that closing time cuts short still has a length.
impl Drop for KioskController {
    fn drop(&mut self) {
        let last = self.equipment.end_visit();
        self.report(last);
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
        self.take_commands(playback);
        let happenings = self.equipment.poll(playback)?;
        self.report(happenings);
        if let Err(error) = self.supply_picture(playback) {
            log::warn!("the staff page gets no picture: {error:#}");
        }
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
        self.tell(Heartbeat::Delay);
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
