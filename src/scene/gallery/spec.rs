//! The gallery as a kind of scene: its settings, and the folder and recording that they name.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;

use super::GallerySettings;
use super::scene::{BuiltGallery, GalleryAssets};
use super::tour::Tour;
use crate::core::input::Recording;
use crate::media::album::{CaptionSource, PhotoLibrary};
use crate::media::text::{Paragraph, Typography};
use crate::scene::{Health, Kind, Loaded, SceneContext, SceneSpec, Upload};
use crate::settings::{Assignment, Settings, Values};

/// By then, the attract tour has opened and closed its first photo.
const ATTRACT_SAMPLE_SECONDS: f64 = 20.0;
/// How long the last recorded event is given to take effect.
const SETTLING_SECONDS: f64 = 1.0;

pub static KIND: Kind = Kind { name: "gallery", settings: GallerySettings::infos, resolve };

pub struct GallerySpec {
    pub settings: GallerySettings,
    /// Empty until it is first loaded. Shared with later specs that name the same files.
    assets: Arc<Mutex<Option<GalleryAssets>>>,
}

fn resolve(given: &[Assignment], earlier: Option<&dyn SceneSpec>) -> Result<Arc<dyn SceneSpec>> {
    let settings = GallerySettings::with(given)?;
    let has_same_files = |earlier: &&GallerySpec| {
        let files = |it: &GallerySettings| (it.photos.clone(), it.replay.clone(), it.captions);
        files(&earlier.settings) == files(&settings)
    };
    let assets = earlier.and_then(|it| it.downcast()).filter(has_same_files).map(|earlier| earlier.assets.clone());
    Ok(Arc::new(GallerySpec { assets: assets.unwrap_or_default(), settings }))
}

impl GallerySpec {
    /// A show is public, so it displays a photo's own text only where its scene asks for that by name.
    pub fn caption_source(&self, context: &SceneContext) -> CaptionSource {
        Some(self.settings.captions)
            .filter(|&source| source != CaptionSource::Auto || !context.is_in_show)
            .unwrap_or(CaptionSource::Table)
    }

    fn assets(&self, context: &SceneContext) -> Result<GalleryAssets> {
        if let Some(assets) = &*self.assets.lock() {
            return Ok(assets.clone());
        }
        // Unlocked meanwhile, since the thread that draws asks for the health.
        let (captions, cache) = (self.caption_source(context), dirs::cache_dir().map(|cache| cache.join("emberfield")));
        let library = match &self.settings.photos {
            Some(folder) => PhotoLibrary::open(folder, captions, &context.recovery, cache.as_deref())?,
            None => PhotoLibrary::demo(captions),
        };
        let recording = self.settings.replay.as_deref().map(Recording::read).transpose()?.unwrap_or_default();
        let loaded = GalleryAssets { library, recording: recording.into(), history: Arc::default() };
        Ok(self.assets.lock().get_or_insert(loaded).clone())
    }

    /// The photo to start with. While the folder is still awaited, that may be missing.
    fn first_photo(&self, assets: &GalleryAssets, context: &SceneContext) -> Result<Option<usize>> {
        match self.settings.open.as_deref().map(|name| assets.library.album().find(name)).transpose() {
            Err(error) if context.recovery.awaits_folder => {
                log::warn!("{error:#}");
                Ok(None)
            }
            found => found,
        }
    }
}

impl SceneSpec for GallerySpec {
    fn settings(&self) -> &dyn Values {
        &self.settings
    }

    fn needs_rebuild(&self, earlier: &dyn SceneSpec) -> bool {
        earlier.downcast::<Self>().is_none_or(|earlier| self.settings.needs_rebuild(&earlier.settings))
    }

    fn build(&self, context: &SceneContext) -> Result<Upload> {
        let (settings, assets, context) = (self.settings.clone(), self.assets(context)?, context.clone());
        let open = self.first_photo(&assets, &context)?;
        let built = BuiltGallery::new(settings, assets, open, context)?;
        Ok(Box::new(move |commands| Ok(Box::new(built.upload(commands)?))))
    }

    fn load(&self, context: &SceneContext) -> Result<Loaded> {
        let assets = self.assets(context)?;
        self.first_photo(&assets, context)?;
        Paragraph::new(
            "A",
            &Typography {
                font: self.settings.lettering().font,
                language: self.settings.language.clone(),
                ..Typography::default()
            },
        )?;
        let scripted_seconds = self
            .settings
            .tour
            .then_some(Tour::SECONDS)
            .or(assets.recording.end_time().map(|end| end + SETTLING_SECONDS))
            .or((self.settings.attract == Some(true)).then_some(ATTRACT_SAMPLE_SECONDS));
        let loaded = Loaded { scripted_seconds, ..Loaded::default() };
        Ok(Loaded { moving: Some(0.0..self.length().unwrap_or(loaded.sample_seconds())), ..loaded })
    }

    fn length(&self) -> Option<f64> {
        self.settings.duration
    }

    fn further_inputs(&self, context: &SceneContext) -> Result<Vec<PathBuf>> {
        Ok(self.assets(context)?.library.files())
    }

    fn health(&self) -> Health {
        let health = |assets: &GalleryAssets| Health {
            skipped: assets.library.skipped(),
            captions_error: assets.library.table_error(),
        };
        self.assets.lock().as_ref().map_or_default(health)
    }
}
