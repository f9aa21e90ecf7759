//! A gallery that is loaded, and waits for its turn on stage.

use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;
use parking_lot::Mutex;

use super::RenderMode;
use super::gallery::{GalleryScene, Live};
use crate::core::input::Recording;
use crate::gpu::Commands;
use crate::media::album::{Loader, PhotoLibrary, Recovery};
use crate::render::{GallerySubject, Photos, Terrain};
use crate::scene::gallery::tour::Tour;
use crate::scene::gallery::{GalleryState, History, Neglect, Setup, TerrainLod};
use crate::show::{GallerySettings, Show};

const GLOW: f32 = 1.2;
/// Without their glow, particles burn this much brighter to light the ground as well. Larger ones would cost time.
const EXPOSURE_WITHOUT_GLOW: f32 = 2.9;
/// The detail view's longest side, over a thumbnail's.
const DETAIL_SIDE: u32 = 4;

/// A gallery's settings, with its folder listed and its recording read.
pub struct Exhibition {
    pub settings: GallerySettings,
    pub library: Arc<PhotoLibrary>,
    open: Option<usize>,
    pub recording: Recording,
    /// Left by its last appearance in a live window, so that a show that loops goes on to other photos.
    history: Arc<Mutex<Option<History>>>,
}

impl Exhibition {
    pub fn load(settings: &GallerySettings, show: &Show, recovery: &Recovery) -> Result<Self> {
        let cache = dirs::cache_dir().map(|cache| cache.join("emberfield"));
        let captions = show.caption_source(settings);
        let open = |folder| PhotoLibrary::open(folder, captions, recovery, cache.as_deref());
        let library = settings.photos.as_deref().map_or_else(|| Ok(PhotoLibrary::demo(captions)), open)?;
        let open = match settings.open.as_deref().map(|name| library.album().find(name)).transpose() {
            Err(error) if recovery.awaits_folder => {
                log::warn!("{error:#}");
                None
            }
            found => found?,
        };
        let recording = settings.replay.as_deref().map(Recording::read).transpose()?.unwrap_or_default();
        Ok(Self { settings: settings.clone(), library, open, recording, history: Arc::default() })
    }

    pub fn open(&self, commands: &Commands, show: &Show, frame: UVec2, purpose: RenderMode) -> Result<GalleryScene> {
        let (Self { settings, library, .. }, profile) = (self, &show.profile);
        let (album, is_live) = (library.album(), purpose == RenderMode::Live);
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
        let gallery = GalleryState::new(setup, self.history.lock().take());
        let side = profile.texture_size;
        // An export larger than the profile's frame still shows photos at full sharpness.
        let detail_side = (DETAIL_SIDE * side).max(if purpose == RenderMode::Export { frame.max_element() } else { 0 });
        let loader = Loader::new(library.clone(), side, detail_side.min(commands.gpu().adapter.max_image_side));
        let extent = TerrainLod::endless(profile, settings.particles);
        let extent = TerrainLod { exposure: if profile.glow { 1.0 } else { EXPOSURE_WITHOUT_GLOW }, ..extent };
        let subject = GallerySubject {
            view: gallery.view(),
            terrain: Terrain::new(commands, extent)?,
            photos: Some(Photos::new(commands, loader, album.len(), side, purpose == RenderMode::Export)?),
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
