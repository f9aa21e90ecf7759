//! A gallery as it plays: its logic, its drawing, and the scripts that drive it.

use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;
use parking_lot::Mutex;

use super::arrangement::Request;
use super::arranger::Arranger;
use super::draw::{Atmosphere, Exhibits, GalleryDrawable, Photos, Terrain};
use super::idle_decay::Neglect;
use super::interface::Style;
use super::setup::{Behaviour, Setup};
use super::state::{GalleryState, History, INSTANT_SECONDS, LONGEST_MOTION_SECONDS};
use super::tour::Tour;

use super::{AFTERIMAGE, GallerySettings, GalleryView, TerrainLod};
use crate::core::input::{Event, Recording};
use crate::core::quality::Quality;
use crate::gpu::Commands;
use crate::media::album::{Loader, PhotoLibrary};
use crate::render::{Afterimage, Drawable};
use crate::scene::title::BuiltFall;
use crate::scene::{Notice, RenderMode, Scene, SceneContext};
use crate::settings::{Settings, Values};

/// Without their glow, particles are this much brighter. Making up all of its light would turn embers into glitter.
const EXPOSURE_WITHOUT_GLOW: f32 = 1.4;
/// Seconds. Longer streaks cost the most on the devices that draw the fewest frames.
const LONGEST_SHUTTER: f32 = 1.0 / 60.0;
/// Ink has this share of the glow that light has.
const GLOW_OF_INK: f32 = 0.4;
/// The detail view's longest side, over the profile's thumbnail.
const DETAIL_SIDE: u32 = 4;
/// More nodes than this are small, and get thumbnails of half the side.
const MOST_LARGE_NODES: u32 = 24;
/// A photo is made of this share of the profile's particles, within these numbers.
const PHOTO_PARTICLES: (f32, [usize; 2]) = (0.7, [2000, 70_000]);
/// How often the scripted visitor looks at the screen.
const TOUR_STEP_SECONDS: f64 = 1.0 / 60.0;
/// Retracing a day of the attract tour takes about half a minute. A later frame skips the time between.
const LONGEST_RETRACED_SECONDS: f64 = 86_400.0;

/// What lasts from one of a gallery's turns in a show to the next.
#[derive(Clone)]
pub struct GalleryAssets {
    pub library: Arc<PhotoLibrary>,
    pub recording: Arc<Recording>,
    /// Left by its last turn in a live window, so that a show that loops goes on to other photos.
    pub history: Arc<Mutex<History>>,
}

/// A gallery whose slow work is done.
pub struct BuiltGallery {
    settings: GallerySettings,
    assets: GalleryAssets,
    open: Option<usize>,
    context: SceneContext,
    arranger: Arranger,
    fall: Option<BuiltFall>,
}

pub struct GalleryScene {
    settings: GallerySettings,
    assets: GalleryAssets,
    gallery: GalleryState,
    drawable: GalleryDrawable,
    /// The events that are still to come.
    recording: Recording,
    tour: Option<Tour>,
    seconds: f64,
    /// Whether it follows its folder. Otherwise a leap in time lands where the attract tour would have got to.
    is_live: bool,
}

fn behaviour(settings: &GallerySettings, context: &SceneContext) -> Behaviour {
    let (is_live, is_unscripted) = (context.mode == RenderMode::Live, !settings.tour && settings.replay.is_none());
    let attracts = settings.attract.unwrap_or(is_live && is_unscripted);
    Behaviour {
        integrity: settings.integrity,
        neglect: settings.neglect.map(|seconds| Neglect { seconds, floor: settings.neglect_floor }),
        quiet_seconds: settings.quiet,
        attracts,
        invites: settings.controls.unwrap_or(is_live && attracts),
        sways: settings.sway,
        reveal: settings.reveal,
        fog: settings.fog,
        style: Style { is_on: settings.controls != Some(false), text_size: settings.text_size, reach: settings.reach },
    }
}

impl BuiltGallery {
    /// `open` is the photo to start with.
    pub fn new(
        settings: GallerySettings,
        assets: GalleryAssets,
        open: Option<usize>,
        context: SceneContext,
    ) -> Result<Self> {
        // A window reads them while it plays, but a replay must find the finder as full every time.
        if settings.replay.is_some() {
            assets.library.read_own_dates();
        }
        let request = Request {
            arrange: settings.arrange,
            seed: settings.seed,
            filter: settings.filter.clone(),
            ..Request::default()
        };
        let arranger = Arranger::new(assets.library.clone(), request, context.mode == RenderMode::Live);
        let (title, [_, low, high, brightest]) =
            (context.falls_from.as_deref().and_then(|it| it.downcast()), settings.look().ramp);
        // A title that cannot be built has failed in its own turn, and must not take the gallery with it.
        let fall = title.and_then(|title| BuiltFall::new(title, vec![brightest, high, low], &context).ok());
        Ok(Self { settings, assets, open, context, arranger, fall })
    }

    pub fn upload(self, commands: &Commands) -> Result<GalleryScene> {
        let Self { settings, assets, open, context, arranger, fall } = self;
        let (is_live, is_export) = (context.mode == RenderMode::Live, context.mode == RenderMode::Export);
        let setup = Setup {
            zoom: settings.zoom.or(settings.tour.then_some(Tour::START_ZOOM)),
            at: settings.at,
            open,
            nodes: settings.nodes,
            tour_seed: if is_live && settings.replay.is_none() { fastrand::u64(1..) } else { 0 },
            reduces_motion: context.reduced_motion,
            frame: context.frame,
            behaviour: behaviour(&settings, &context),
        };
        let album = arranger.arrangement.catalogue.album.clone();
        let gallery = GalleryState::new(setup, arranger, assets.history.lock().clone());

        let profile = &context.profile;
        // An export larger than the profile's frame still shows photos at full sharpness.
        let detail_side =
            (DETAIL_SIDE * profile.texture_size).max(if is_export { context.frame.max_element() } else { 0 });
        let side = (profile.texture_size >> u32::from(settings.nodes > MOST_LARGE_NODES)).max(1);
        let loader = Loader::new(assets.library.clone(), side, detail_side.min(commands.gpu().adapter.max_image_side));
        let (share, [fewest, most]) = PHOTO_PARTICLES;
        let particles = ((share * profile.particles as f32) as usize).clamp(fewest, most);
        let mut terrain = Terrain::new(commands, TerrainLod::endless(profile, settings.particles, context.frame))?;
        terrain.atmosphere = Some(Atmosphere::default());
        let drawable = GalleryDrawable {
            exhibits: Some(Exhibits::new(
                commands,
                album,
                Photos::new(commands, loader, is_export)?,
                settings.lettering(),
                particles,
            )?),
            fall: fall.map(|fall| fall.upload(commands, &context)).transpose()?,
            ..GalleryDrawable::of_terrain(gallery.view(), terrain)
        };
        if is_live {
            assets.library.follow();
        }
        let (recording, tour) = (Recording::clone(&assets.recording), settings.tour.then(Tour::default));
        Ok(GalleryScene { settings, assets, gallery, drawable, recording, tour, seconds: 0.0, is_live })
    }
}

impl GalleryScene {
    fn play_until(&mut self, seconds: f64) {
        let retraces_tour = !self.is_live && self.gallery.behaviour.attracts;
        while retraces_tour && self.seconds + LONGEST_MOTION_SECONDS < seconds.min(LONGEST_RETRACED_SECONDS) {
            self.gallery.replay(&mut self.recording, LONGEST_MOTION_SECONDS);
            self.seconds += LONGEST_MOTION_SECONDS;
        }
        self.gallery.replay(&mut self.recording, (seconds - self.seconds).max(0.0));
        self.seconds = seconds;
    }

    /// Gives the drawing the present view, and the album that it speaks of.
    fn update_view(&mut self) {
        let (GalleryDrawable { view, exhibits, .. }, album) =
            (&mut self.drawable, &self.gallery.arranger.arrangement.catalogue.album);
        self.gallery.write_view(view);
        if let Some(exhibits) = exhibits.as_mut().filter(|exhibits| !exhibits.album.is_the_same_as(album)) {
            exhibits.album = album.clone();
            exhibits.photos.outdate_captions();
        }
    }
}

impl Drop for GalleryScene {
    fn drop(&mut self) {
        if self.is_live {
            *self.assets.history.lock() = self.gallery.history();
        }
    }
}

impl Scene for GalleryScene {
    fn advance(&mut self, seconds: f64) {
        // The visitor acts at a fixed rate, so that a tour is the same at any frame rate.
        while self.tour.is_some()
            && let beat = ((self.seconds / TOUR_STEP_SECONDS + 1e-6).floor() + 1.0) * TOUR_STEP_SECONDS
            && beat <= seconds.min(Tour::SECONDS) + INSTANT_SECONDS
        {
            self.play_until(beat);
            let events = self.tour.as_mut().map_or_default(|tour| tour.events(&self.gallery.view()));
            events.into_iter().for_each(|event| self.gallery.handle(event));
        }
        self.play_until(seconds);
    }

    fn prepare(&mut self, commands: &mut Commands) -> Result<&dyn Drawable> {
        self.update_view();
        self.drawable.prepare(commands)?;
        // Only a window, since in a replay it would depend on which frames were drawn.
        if let Some((detail, exhibits)) =
            self.drawable.view.details.last().zip(self.drawable.exhibits.as_ref()).filter(|_| self.is_live)
        {
            let frame = self.drawable.view.frame;
            self.gallery
                .note_photo_rect(exhibits.photos.whole(detail.photo).map(|it| it.layout(frame, detail).resting));
        }
        Ok(&self.drawable)
    }

    fn update(&mut self, settings: &dyn Values, context: &SceneContext) {
        settings.downcast().into_iter().for_each(|newer| self.settings.copy_live_from(newer));
        let (settings, profile, drawable) = (&self.settings, &context.profile, &mut self.drawable);
        self.gallery.behave(behaviour(settings, context));
        self.gallery.arrange(settings.arrange, &settings.filter);
        self.gallery.set_words(settings.language.as_deref().unwrap_or_default(), settings.invitation.as_deref());
        drawable.look = settings.look();
        let glow = settings.glow * if drawable.look.is_light() { GLOW_OF_INK } else { 1.0 };
        (drawable.glow, drawable.glow_scale) = (if profile.glow { glow } else { 0.0 }, profile.glow_scale);
        drawable.has_afterimage = profile.afterimage;
        drawable.terrain.set_exposure(if profile.glow { 1.0 } else { EXPOSURE_WITHOUT_GLOW });
        if let Some((atmosphere, exhibits)) = drawable.terrain.atmosphere.as_mut().zip(drawable.exhibits.as_mut()) {
            let has_blur = profile.motion_blur && !context.reduced_motion;
            atmosphere.shutter_seconds =
                if has_blur { LONGEST_SHUTTER.min(context.fps.time_of(1) as f32) } else { 0.0 };
            atmosphere.defocus = settings.defocus;
            exhibits.lettering = settings.lettering();
        }
    }

    fn finish_loading(&mut self, commands: &Commands) -> Result<()> {
        self.update_view();
        self.drawable
            .exhibits
            .iter_mut()
            .try_for_each(|exhibits| exhibits.finish_loading(commands, &self.drawable.view))
    }

    /// Only with reduced motion does the terrain stop twinkling. A photo or a text that shows may still be on its way.
    fn is_unchanged_since(&self, _seconds: f64) -> bool {
        let drawn = &self.drawable.view;
        drawn.reduces_motion
            && self.drawable.fall.is_none()
            && drawn.details.is_empty()
            && self.drawable.exhibits.as_ref().is_none_or(|exhibits| exhibits.is_complete(drawn))
            && *drawn == GalleryView { time: drawn.time, ..self.gallery.view() }
    }

    fn afterimage(&self) -> Afterimage {
        Afterimage(AFTERIMAGE)
    }

    fn set_quality(&mut self, quality: Quality) {
        self.drawable.terrain.set_quality(quality);
    }

    fn has_state(&self) -> bool {
        true
    }

    fn resize(&mut self, frame: UVec2) -> bool {
        // Its title was built for the old size.
        self.drawable.fall = None;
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
        self.gallery.takes_escape()
    }

    fn takes_text(&self) -> bool {
        self.gallery.takes_text()
    }

    fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.gallery.notices)
    }

    fn trace_line(&self) -> Option<String> {
        let album = &self.gallery.arranger.arrangement.catalogue.album;
        Some(self.gallery.view().trace_line(|photo| album.name(photo).unwrap_or_default()))
    }
}
