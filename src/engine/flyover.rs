//! The benchmark's bare terrain.

use anyhow::Result;
use glam::{DVec3, UVec2};

use super::scene::Scene;
use crate::gpu::Commands;
use crate::render::params::Afterimage;
use crate::render::{Drawable, GallerySubject, Terrain};
use crate::scene::gallery::{AFTERIMAGE, TerrainLod, View};

const ZOOM: f32 = 0.35;
const VELOCITY: DVec3 = DVec3::new(0.0, 0.0, -60.0);

/// A square of terrain under a camera that drifts forward.
pub struct Flyover(GallerySubject);

impl Flyover {
    pub fn new(commands: &Commands, cells: usize, frame: UVec2) -> Result<Self> {
        let (view, terrain) =
            (View::of_terrain(0.0, DVec3::ZERO, ZOOM, frame), Terrain::new(commands, TerrainLod::square(cells))?);
        Ok(Self(GallerySubject { view, terrain, photos: None, has_afterimage: true, glow: 0.0 }))
    }
}

impl Scene for Flyover {
    fn advance(&mut self, seconds: f64) {
        self.0.view = View::of_terrain(seconds, VELOCITY * seconds, ZOOM, self.0.view.frame);
    }

    fn prepare(&mut self, commands: &mut Commands) -> Result<&dyn Drawable> {
        self.0.prepare(commands).map(|()| &self.0 as _)
    }

    fn afterimage(&self) -> Afterimage {
        Afterimage(AFTERIMAGE)
    }
}
