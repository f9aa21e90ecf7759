//! A benchmark workload: a square of the gallery's terrain, with no nodes, under a camera that drifts forward.

use std::sync::Arc;

use anyhow::Result;
use glam::DVec3;

use super::gallery::{AFTERIMAGE, GalleryDrawable, GalleryView, Terrain, TerrainLod};
use super::{Kind, MAX_PARTICLES, Scene, SceneContext, SceneSpec, Upload};
use crate::gpu::Commands;
use crate::render::{Afterimage, Drawable};
use crate::settings::{Settings, Values, settings};

const ZOOM: f32 = 0.35;
const VELOCITY: DVec3 = DVec3::new(0.0, 0.0, -60.0);

pub static KIND: Kind = Kind {
    name: "terrain",
    settings: TerrainSettings::infos,
    resolve: |given, _| Ok(Arc::new(TerrainSettings::with(given)?)),
};

settings! {
    pub struct TerrainSettings {
        /// About how many cells the square has, each with one particle.
        rebuild particles: usize = "360000", "N", 1.0..=MAX_PARTICLES as f64;
        /// Has no effect, since there is only one terrain.
        live seed: u64 = "0";
    }
}

impl SceneSpec for TerrainSettings {
    fn settings(&self) -> &dyn Values {
        self
    }

    fn needs_rebuild(&self, earlier: &dyn SceneSpec) -> bool {
        earlier.downcast().is_none_or(|earlier| Settings::needs_rebuild(self, earlier))
    }

    fn build(&self, context: &SceneContext) -> Result<Upload> {
        let (view, lod) =
            (GalleryView::of_terrain(0.0, DVec3::ZERO, ZOOM, context.frame), TerrainLod::square(self.particles));
        Ok(Box::new(move |commands| {
            let terrain = Terrain::new(commands, lod)?;
            Ok(Box::new(TerrainScene(GalleryDrawable::of_terrain(view, terrain))))
        }))
    }
}

struct TerrainScene(GalleryDrawable);

impl Scene for TerrainScene {
    fn advance(&mut self, seconds: f64) {
        self.0.view = GalleryView::of_terrain(seconds, VELOCITY * seconds, ZOOM, self.0.view.frame);
    }

    fn prepare(&mut self, commands: &mut Commands) -> Result<&dyn Drawable> {
        self.0.prepare(commands).map(|()| &self.0 as _)
    }

    fn afterimage(&self) -> Afterimage {
        Afterimage(AFTERIMAGE)
    }
}
