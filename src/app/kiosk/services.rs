//! What the supervisor keeps up with or without a renderer: the hours, the status, the statistics and the staff page.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::equipment::Announcer;
use super::followed_settings::FollowedSettings;
use super::happening::Happening;
use super::hours::{Clock, Schedule};
use super::port::Port;
use super::rotating_log::RotatingLog;
use super::state::StateFolder;
use super::statistics::Store;
use super::status::{State, Status};
use super::web::{Picture, Server, Snapshot};

const STATUS_INTERVAL: Duration = Duration::from_secs(1);
/// A picture costs the show a frame, so however many ask, it gives at most one in this time.
const PICTURE_INTERVAL: Duration = Duration::from_secs(10);

pub struct Services {
    pub status: Status,
    folder: StateFolder,
    log: RotatingLog,
    settings: FollowedSettings,
    clock: Clock,
    schedule: Schedule,
    announcer: Announcer,
    statistics: Store,
    web: Port<Server>,
    picture: Option<Arc<Picture>>,
    next_picture: Instant,
    published: Instant,
    /// When the renderer last had a new frame to tell of, or else when the state was entered.
    progressed: Instant,
}

impl Services {
    pub fn new(folder: StateFolder, settings: FollowedSettings, clock: Clock, log: RotatingLog) -> Self {
        let now = Instant::now();
        let mut services = Self {
            status: Status::new(),
            statistics: Store::open(&folder.path().join("visits"), log.clone()),
            folder,
            log,
            settings,
            clock,
            schedule: Schedule::default(),
            announcer: Announcer::default(),
            web: Port::quiet("the staff page"),
            picture: None,
            next_picture: now,
            published: now,
            progressed: now,
        };
        services.follow_hours(true);
        services
    }

    pub fn is_open(&self) -> bool {
        self.status.hours.open
    }

    pub fn osc_address(&self) -> Option<SocketAddr> {
        self.settings.outline.play.osc
    }

    /// Call several times a second.
    pub fn tick(&mut self) {
        self.settings.poll();
        self.follow_hours(false);
        self.statistics.save_if_due();
        if self.published.elapsed() >= STATUS_INTERVAL {
            self.publish();
        }
    }

    pub fn enter(&mut self, state: State, renderer_pid: Option<u32>) {
        (self.status.state, self.status.renderer_pid, self.status.renderer) = (state, renderer_pid, None);
        (self.picture, self.progressed, self.next_picture) = (None, Instant::now(), Instant::now());
        if matches!(state, State::Closed | State::Stopped) {
            self.statistics.save();
        }
        self.publish();
    }

    pub fn overrule_hours(&mut self, is_awake: bool) {
        self.schedule.wish = Some(is_awake);
    }

    pub fn take_beat(&mut self, renderer: Value) {
        if renderer["fps"].as_f64() > Some(0.0) {
            self.progressed = Instant::now();
        }
        self.status.take_beat(renderer);
    }

    pub fn count(&mut self, happening: &Happening) {
        if self.settings.outline.play.statistics {
            self.statistics.count(self.status.local_time.naive_local(), happening);
        }
    }

    /// Whether someone is looking at the staff page, and a new picture is due.
    pub fn take_wish_for_picture(&mut self) -> bool {
        let is_due = self.status.renderer.is_some() && Instant::now() >= self.next_picture;
        let is_wanted = is_due && self.server().is_some_and(Server::take_wish_for_picture);
        if is_wanted {
            self.next_picture = Instant::now() + PICTURE_INTERVAL;
        }
        is_wanted
    }

    pub fn take_picture(&mut self, address: String) {
        let stale = Instant::now() + PICTURE_INTERVAL;
        self.picture = Some(Arc::new(Picture { address, taken: self.status.local_time, stale }));
        self.publish();
    }

    fn server(&mut self) -> Option<&Server> {
        self.web.follow(self.settings.outline.play.web)
    }

    fn follow_hours(&mut self, is_first: bool) {
        let (play, now) = (&self.settings.outline.play, self.clock.now());
        let opening = self.schedule.at(now, play.hours.as_ref());
        let was_open = std::mem::replace(&mut self.status.hours, opening).open;
        self.status.local_time = now;
        if let Some(trouble) = self.announcer.aim_at(play.osc_out) {
            self.log.note(&format!("warning: {trouble}"));
        }
        if is_first || was_open != opening.open {
            self.announcer.announce(&Happening::Awake(opening.open));
            if !is_first || play.hours.is_some() {
                let state = if opening.open { "open" } else { "closed" };
                let cause = if opening.by_osc { " by OSC" } else { "" };
                let until = opening.until.map_or_default(|until| format!(", until {}", until.format("%a %F %R %:z")));
                self.log.note(&format!("{state}{cause} at {}{until}", now.format("%a %F %R %:z")));
            }
        }
    }

    fn publish(&mut self) {
        self.published = Instant::now();
        let disk_error = self.status.publish(&self.folder).err().map(|error| format!("{error:#}"));
        if let Some(server) = self.web.follow(self.settings.outline.play.web) {
            server.show(Snapshot {
                taken: self.published,
                progressed: self.progressed,
                status: self.status.clone(),
                outline: self.settings.outline.clone(),
                show_error: self.settings.error.clone(),
                disk_error: disk_error.or_else(|| self.statistics.error.clone()),
                statistics: self.statistics.counts.clone(),
                picture: self.picture.clone(),
            });
        }
        self.web.news.take().inspect(|news| self.log.note(news));
    }
}
