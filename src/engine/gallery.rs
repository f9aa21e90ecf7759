//! The gallery on stage, and the benchmark's bare terrain.

use std::sync::Arc;

use anyhow::Result;
use glam::{DVec3, UVec2};
use parking_lot::Mutex;

use super::Purpose;
use super::scene::Scene;
use crate::album::{Album, Library, Loader, MissingFolder};
use crate::gallery::tour::Tour;
use crate::gallery::{AFTERIMAGE, Extent, Gallery, History, LONGEST_MOTION_SECONDS, Neglect, Setup, View};
use crate::gpu::Commands;
use crate::input::{Event, Recording};
use crate::look::Afterimage;
use crate::quality::Quality;
use crate::render::{GallerySubject, Photos, Subject, Terrain};
use crate::show::{GallerySettings, Show};

const GLOW: f32 = 1.2;
/// Without their glow, grains burn this much brighter to light the ground as well. Larger ones would cost time.
const EXPOSURE_WITHOUT_GLOW: f32 = 2.9;
/// The detail view's longest side, over a thumbnail's.
const DETAIL_SIDE: u32 = 4;
/// How often the scripted visitor looks at the screen.
const TOUR_STEP_SECONDS: f64 = 1.0 / 60.0;
/// Retracing a day of the attract tour takes some seconds. A later frame skips the time between.
const LONGEST_RETRACED_SECONDS: f64 = 86_400.0;
/// The benchmark's camera.
const FLYOVER_ZOOM: f32 = 0.35;
const FLYOVER_VELOCITY: DVec3 = DVec3::new(0.0, 0.0, -60.0);

/// A gallery's settings, with its folder listed and its recording read.
pub struct Exhibition {
    pub settings: GallerySettings,
    pub library: Arc<Library>,
    open: Option<usize>,
    pub recording: Recording,
    /// Left by its last appearance in a live window, so that a show that loops goes on to other photos.
    history: Arc<Mutex<Option<History>>>,
}

impl Exhibition {
    pub fn load(settings: &GallerySettings, missing: MissingFolder) -> Result<Self> {
        let cache = dirs::cache_dir().map(|cache| cache.join("emberfield"));
        let open = |folder| Library::open(folder, missing, cache.as_deref());
        let library = settings.photos.as_deref().map_or_else(|| Ok(Library::demo()), open)?;
        let open = match settings.open.as_deref().map(|name| library.album().find(name)).transpose() {
            Err(error) if missing == MissingFolder::Await => {
                log::warn!("{error:#}");
                None
            }
            found => found?,
        };
        let recording = settings.replay.as_deref().map(Recording::read).transpose()?.unwrap_or_default();
        Ok(Self { settings: settings.clone(), library, open, recording, history: Arc::default() })
    }

    pub fn open(&self, commands: &Commands, show: &Show, frame: UVec2, purpose: Purpose) -> Result<GalleryScene> {
        let (Self { settings, library, .. }, profile) = (self, &show.profile);
        let (album, is_live) = (library.album(), purpose == Purpose::Live);
        let setup = Setup {
            photos: album.len(),
            zoom: settings.zoom.or(settings.tour.then_some(Tour::START_ZOOM)),
            at: settings.at,
            open: self.open,
            integrity: settings.integrity,
            neglect: settings.neglect.map(|seconds| Neglect { seconds, floor: settings.neglect_floor }),
            quiet_seconds: settings.quiet,
            attracts: settings.attract.unwrap_or(is_live && !settings.tour && settings.replay.is_none()),
            reduces_motion: show.stage.reduced_motion,
            seed: settings.seed,
            frame,
        };
        let gallery = Gallery::new(setup, self.history.lock().take());
        let side = profile.texture_size;
        // An export larger than the profile's frame still shows photos at full sharpness.
        let detail_side = (DETAIL_SIDE * side).max(if purpose == Purpose::Export { frame.max_element() } else { 0 });
        let loader = Loader::new(library.clone(), side, detail_side.min(commands.gpu().adapter.max_image_side));
        let extent = Extent::endless(profile, settings.particles);
        let extent = Extent { exposure: if profile.glow { 1.0 } else { EXPOSURE_WITHOUT_GLOW }, ..extent };
        let subject = GallerySubject {
            view: gallery.view(),
            terrain: Terrain::new(commands, extent)?,
            photos: Some(Photos::new(commands, loader, album.len(), side, purpose == Purpose::Export)?),
            has_afterimage: profile.afterimage,
            glow: if profile.glow { GLOW } else { 0.0 },
        };
        let live = is_live.then(|| {
            library.follow();
            Live { library: library.clone(), edition: None, history: self.history.clone() }
        });
        let (recording, tour) = (self.recording.clone(), settings.tour.then(Tour::default));
        let retraces_tour = setup.attracts && !is_live;
        Ok(GalleryScene { gallery, subject, album, recording, tour, seconds: 0.0, retraces_tour, live })
    }
}

pub struct GalleryScene {
    gallery: Gallery,
    subject: GallerySubject,
    album: Album,
    recording: Recording,
    tour: Option<Tour>,
    seconds: f64,
    /// Whether a leap in time must land where the attract tour would have got to.
    retraces_tour: bool,
    live: Option<Live>,
}

/// A live window's ties to the folder, and to the gallery's next appearance.
struct Live {
    library: Arc<Library>,
    /// Of the album that the gallery shows.
    edition: Option<u64>,
    history: Arc<Mutex<Option<History>>>,
}

impl GalleryScene {
    fn play_until(&mut self, seconds: f64) {
        while self.retraces_tour && self.seconds + LONGEST_MOTION_SECONDS < seconds.min(LONGEST_RETRACED_SECONDS) {
            self.gallery.replay(&mut self.recording, LONGEST_MOTION_SECONDS);
            self.seconds += LONGEST_MOTION_SECONDS;
        }
        self.gallery.replay(&mut self.recording, seconds - self.seconds);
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
            && beat <= seconds.min(Tour::SECONDS)
        {
            self.play_until(beat);
            let events = self.tour.as_mut().map(|tour| tour.events(&self.gallery.view())).unwrap_or_default();
            events.into_iter().for_each(|event| self.gallery.handle(event));
        }
        self.play_until(seconds);
    }

    fn prepare(&mut self, commands: &mut Commands) -> Result<&dyn Subject> {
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

/// A square of terrain under a camera that drifts forward.
pub struct Flyover(GallerySubject);

impl Flyover {
    pub fn new(commands: &Commands, cells: usize, frame: UVec2) -> Result<Self> {
        let (view, terrain) =
            (View::of_terrain(0.0, DVec3::ZERO, FLYOVER_ZOOM, frame), Terrain::new(commands, Extent::square(cells))?);
        Ok(Self(GallerySubject { view, terrain, photos: None, has_afterimage: true, glow: 0.0 }))
    }
}

impl Scene for Flyover {
    fn advance(&mut self, seconds: f64) {
        self.0.view = View::of_terrain(seconds, FLYOVER_VELOCITY * seconds, FLYOVER_ZOOM, self.0.view.frame);
    }

    fn prepare(&mut self, commands: &mut Commands) -> Result<&dyn Subject> {
        self.0.prepare(commands).map(|()| &self.0 as _)
    }

    fn afterimage(&self) -> Afterimage {
        Afterimage(AFTERIMAGE)
    }
}
