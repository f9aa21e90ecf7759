//! The title as a kind of scene.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use glam::Vec4;

use super::assets::TitleAssets;
use super::drawable::TitleDrawable;
use super::layers::{BakedHeader, Layers};
use super::scene::TitleScene;
use super::timeline::Timeline;
use super::{Point, TitleSettings, contrast};
use crate::core::files::Inputs;
use crate::scene::{Kind, Loaded, SceneContext, SceneSpec, Upload};
use crate::settings::{Assignment, Settings, Values};

pub static KIND: Kind = Kind {
    name: "title",
    settings: TitleSettings::infos,
    resolve: |given, earlier| Ok(Arc::new(TitleSpec::new(given, earlier.and_then(|it| it.downcast()))?)),
};

#[derive(Clone)]
pub struct TitleSpec {
    pub settings: TitleSettings,
    layers: Layers,
    /// Or why the baked file cannot be read, which fails this scene and not the whole show.
    baked: Result<BakedHeader, Arc<anyhow::Error>>,
    /// A caller's own particles, in place of the first text.
    points: Option<Arc<[Point]>>,
    /// Empty until it is first loaded. Shared with later specs that have the same ink.
    assets: Arc<OnceLock<TitleAssets>>,
}

impl TitleSpec {
    pub fn new(given: &[Assignment], earlier: Option<&Self>) -> Result<Self> {
        let baked_file = TitleSettings::with(given.iter().filter(|given| given.name == "baked"))?.baked;
        let baked = match earlier.filter(|earlier| earlier.settings.baked == baked_file && earlier.baked.is_ok()) {
            Some(earlier) => earlier.baked.clone(),
            None => baked_file
                .as_deref()
                .map(BakedHeader::read)
                .transpose()
                .map(Option::unwrap_or_default)
                .map_err(Arc::new),
        };
        let layers = Layers::of(given, baked.as_ref().unwrap_or(&BakedHeader::default()))?;
        let settings = TitleSettings::resolve(&layers.look, &layers.chosen)?;
        let assets = earlier
            .filter(|earlier| TitleAssets::are_the_same(&earlier.settings, &settings))
            .map(|it| it.assets.clone());
        Ok(Self {
            settings,
            layers,
            baked,
            points: earlier.and_then(|it| it.points.clone()),
            assets: assets.unwrap_or_default(),
        })
    }

    pub fn with_points(self, points: Arc<[Point]>) -> Self {
        Self { points: Some(points), assets: Arc::default(), ..self }
    }

    /// Saves its ink and its particles as this frame and profile have them.
    pub fn bake(&self, path: &Path, context: &SceneContext, inputs: &Inputs) -> Result<()> {
        self.assets()?.bake(path, inputs, &self.layers, &self.settings, context)
    }

    pub(super) fn assets(&self) -> Result<&TitleAssets> {
        if let Err(error) = &self.baked {
            bail!("{error:#}");
        }
        match self.assets.get() {
            Some(assets) => Ok(assets),
            None => {
                TitleAssets::load(&self.settings, self.points.clone()).map(|assets| self.assets.get_or_init(|| assets))
            }
        }
    }

    fn timeline(&self) -> Timeline {
        let baked_texts = self.baked.as_ref().map_or(0, |header| header.texts);
        Timeline::new(&self.settings, baked_texts.max(1 + self.settings.then.len()))
    }
}

impl SceneSpec for TitleSpec {
    fn settings(&self) -> &dyn Values {
        &self.settings
    }

    fn needs_rebuild(&self, earlier: &dyn SceneSpec) -> bool {
        earlier.downcast::<Self>().is_none_or(|earlier| {
            // Scaling every particle's travel would also scale the velocities that points were given.
            self.settings.needs_rebuild(&earlier.settings)
                || self.points.is_some() && self.settings.speed != earlier.settings.speed
        })
    }

    fn build(&self, context: &SceneContext) -> Result<Upload> {
        let ((animation, animator), frame) = (self.assets()?.build(&self.settings, context)?, context.frame);
        Ok(Box::new(move |commands| {
            Ok(Box::new(TitleScene { drawable: TitleDrawable::new(commands, animation, frame)?, animator }))
        }))
    }

    fn load(&self, _: &SceneContext) -> Result<Loaded> {
        let contrast = contrast::report(&self.settings, self.assets()?.logo_colours(&self.settings));
        Ok(Loaded { contrast, moving: Some(self.timeline().moving_seconds()), ..Loaded::default() })
    }

    fn length(&self) -> Option<f64> {
        Some(self.timeline().seconds())
    }

    fn ends_empty(&self) -> bool {
        true
    }

    fn background(&self) -> Option<Vec4> {
        Some(self.settings.background_colour().map_or(Vec4::ZERO, |colour| colour.extend(1.0)))
    }

    fn missing_content(&self) -> Option<&'static str> {
        (self.settings.is_empty() && self.points.is_none()).then_some("text, image or baked")
    }
}
