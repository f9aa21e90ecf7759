//! The gallery on stage.

use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;
use parking_lot::Mutex;

use super::scene::Scene;
use crate::core::input::{Event, Recording};
use crate::core::quality::Quality;
use crate::gpu::Commands;
use crate::media::album::{Album, PhotoLibrary};
use crate::render::params::Afterimage;
use crate::render::{Drawable, GallerySubject};
use crate::scene::gallery::tour::Tour;
use crate::scene::gallery::{AFTERIMAGE, GalleryState, History, INSTANT_SECONDS, LONGEST_MOTION_SECONDS};

/// How often the scripted visitor looks at the screen.
const TOUR_STEP_SECONDS: f64 = 1.0 / 60.0;
/// Retracing a day of the attract tour takes some seconds. A later frame skips the time between.
const LONGEST_RETRACED_SECONDS: f64 = 86_400.0;
pub struct GalleryScene {
    pub gallery: GalleryState,
    pub subject: GallerySubject,
    pub album: Album,
    pub recording: Recording,
    pub tour: Option<Tour>,
    pub seconds: f64,
    /// Whether a leap in time must land where the attract tour would have got to.
    pub retraces_tour: bool,
    pub live: Option<Live>,
}

/// A live window's ties to the folder, and to the gallery's next appearance.
pub struct Live {
    pub library: Arc<PhotoLibrary>,
    /// Of the album that the gallery shows.
    pub edition: Option<u64>,
    pub history: Arc<Mutex<Option<History>>>,
}

impl GalleryScene {
    fn play_until(&mut self, seconds: f64) {
        while self.retraces_tour && self.seconds + LONGEST_MOTION_SECONDS < seconds.min(LONGEST_RETRACED_SECONDS) {
            self.gallery.replay(&mut self.recording, LONGEST_MOTION_SECONDS);
            self.seconds += LONGEST_MOTION_SECONDS;
        }
        self.gallery.replay(&mut self.recording, (seconds - self.seconds).max(0.0));
        self.seconds = seconds;
    }

    fn follow_folder(&mut self) {
        let Some(Live { library, edition, .. }) = &mut self.live else { return };
        if edition.replace(library.edition()) != *edition {
            self.album = library.album();
            self.gallery.replace_photos(self.album.numbers(), library.broken());
        }
    }
}

impl Drop for GalleryScene {
    fn drop(&mut self) {
        if let Some(live) = &self.live {
            *live.history.lock() = Some(self.gallery.history());
        }
    }
}

impl Scene for GalleryScene {
    fn advance(&mut self, seconds: f64) {
        self.follow_folder();
        // The visitor acts on a beat of its own, so that a tour is the same at any frame rate.
        while self.tour.is_some()
            && let beat = ((self.seconds / TOUR_STEP_SECONDS + 1e-6).floor() + 1.0) * TOUR_STEP_SECONDS
            && beat <= seconds.min(Tour::SECONDS) + INSTANT_SECONDS
        {
            self.play_until(beat);
            let events = self.tour.as_mut().map(|tour| tour.events(&self.gallery.view())).unwrap_or_default();
            events.into_iter().for_each(|event| self.gallery.handle(event));
        }
        self.play_until(seconds);
    }

    fn prepare(&mut self, commands: &mut Commands) -> Result<&dyn Drawable> {
        self.subject.view = self.gallery.view();
        if let Some(photos) = &mut self.subject.photos {
            photos.follow(commands, &self.album, &self.subject.view)?;
        }
        self.subject.prepare(commands).map(|()| &self.subject as _)
    }

    fn finish_loading(&mut self, commands: &Commands) -> Result<()> {
        self.subject.photos.iter_mut().try_for_each(|photos| photos.finish_loading(commands, &self.gallery.view()))
    }

    fn afterimage(&self) -> Afterimage {
        Afterimage(AFTERIMAGE)
    }

    fn set_quality(&mut self, quality: Quality) {
        self.subject.terrain.set_quality(quality);
    }

    fn has_state(&self) -> bool {
        true
    }

    fn resize(&mut self, frame: UVec2) -> bool {
        self.gallery.resize(frame);
        true
    }

    fn handle(&mut self, event: Event) {
        self.gallery.handle(event);
    }

    fn is_in_use(&self) -> bool {
        self.gallery.is_in_use()
    }

    fn takes_escape(&self) -> bool {
        self.gallery.is_detail_open()
    }

    fn trace_line(&self) -> Option<String> {
        Some(self.gallery.view().trace_line(|photo| self.album.name(photo).unwrap_or_default()))
    }
}
