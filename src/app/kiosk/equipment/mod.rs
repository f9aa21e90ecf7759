//! The room's other equipment: touch frames and presence sensors that talk to a show, and sound and light that follow it.

mod announcer;
mod tuio;
mod visit;

use std::time::{Duration, Instant};

use anyhow::Result;

pub use self::announcer::Announcer;
use self::tuio::Tuio;
use self::visit::Visit;
use super::happening::Happening;
use super::osc_socket::OscSocket;
use super::port::Port;
use crate::core::input::Event;
use crate::engine::Playback;
use crate::show::SceneId;

/// A sensor that has not spoken for this long has lost its "nobody", and must not hold the show for good.
const LONGEST_PRESENCE: Duration = Duration::from_secs(300);
/// How often the scene is reminded of someone who stays. Its shortest quiet time is a second.
const REMINDER_INTERVAL: Duration = Duration::from_millis(500);

pub struct Equipment {
    tuio_port: Port<OscSocket>,
    tuio: Tuio,
    announcer: Announcer,
    visit: Visit,
    /// While a sensor sees someone: when it last said so, and when the scene was last told.
    presence: Option<(Instant, Instant)>,
    /// Whether it has seen someone since the last poll.
    has_sensed: bool,
    /// The scene at the last poll, and how far it had got.
    scene: Option<(SceneId, f64)>,
    is_photo_open: bool,
}

impl Equipment {
    pub fn new() -> Self {
        Self {
            tuio_port: Port::new("TUIO"),
            tuio: Tuio::default(),
            announcer: Announcer::default(),
            visit: Visit::default(),
            presence: None,
            has_sensed: false,
            scene: None,
            is_photo_open: false,
        }
    }

    /// Takes a sensor's word: someone is there, nobody is, or with neither, someone has just been seen.
    pub fn sense(&mut self, is_there: Option<bool>, playback: &mut Playback) -> Result<()> {
        if let Some(is_there) = is_there {
            self.presence = is_there.then(|| (Instant::now(), Instant::now()));
        }
        self.has_sensed |= is_there != Some(false);
        if is_there == Some(false) { Ok(()) } else { playback.handle(Event::Sensed) }
    }

    /// Hands input to the scene, and announces what has happened since the last poll. Returns that too.
    pub fn poll(&mut self, playback: &mut Playback) -> Result<Vec<Happening>> {
        self.take_input(playback)?;
        let mut happenings = self.scene_change(playback);
        let is_anyone_there = std::mem::take(&mut self.has_sensed) || self.presence.is_some() || playback.is_in_use();
        happenings.extend(self.visit.follow(playback.played_seconds, is_anyone_there));
        happenings.extend(playback.take_notices().into_iter().map(Happening::from));
        if let Some(trouble) = self.announcer.aim_at(playback.show().play.osc_out) {
            log::warn!("{trouble}");
        }
        for happening in &happenings {
            if let Happening::PhotoOpened { .. } | Happening::PhotoClosed = happening {
                self.is_photo_open = *happening != Happening::PhotoClosed;
            }
            self.announcer.announce(happening);
        }
        Ok(happenings)
    }

    pub fn end_visit(&mut self) -> Option<Happening> {
        self.visit.end().inspect(|happening| self.announcer.announce(happening))
    }

    fn take_input(&mut self, playback: &mut Playback) -> Result<()> {
        let (now, mut events) = (Instant::now(), Vec::new());
        let packets = self.tuio_port.follow(playback.show().play.tuio).into_iter().flat_map(OscSocket::packets);
        for (sender, messages) in packets {
            self.tuio.read(sender, &messages.unwrap_or_default(), now, &mut events);
        }
        self.tuio.forget_silent(now, &mut events);
        self.presence.take_if(|(heard, _)| now - *heard > LONGEST_PRESENCE);
        if let Some((_, reminded)) = self.presence.as_mut().filter(|(_, reminded)| now - *reminded > REMINDER_INTERVAL)
        {
            *reminded = now;
            events.push(Event::Sensed);
        }
        events.into_iter().try_for_each(|event| playback.handle(event))
    }

    /// A scene that starts again counts, and takes its open photo with it.
    fn scene_change(&mut self, playback: &Playback) -> Vec<Happening> {
        let (current, now) = (playback.director.current(), playback.now());
        let before = self.scene.replace((current.id, now.seconds));
        // A visitor takes a transition back by less than this.
        let set_back = playback.show().play.transition_duration.min(now.seconds);
        if before.is_some_and(|(id, seconds)| id == current.id && now.seconds + set_back >= seconds) {
            return Vec::new();
        }
        let scene = Happening::Scene { number: now.scene + 1, kind: current.kind.name.into() };
        self.is_photo_open.then_some(Happening::PhotoClosed).into_iter().chain([scene]).collect()
    }
}
