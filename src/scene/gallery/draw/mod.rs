//! The gallery as the renderer sees it: terrain and particles of photos, and then nodes, photos and controls as solids.

mod details;
mod exhibits;
mod full_size;
mod lights;
mod nodes;
mod photo_particles;
mod photos;
mod sprites;
mod terrain;
mod texts;
mod thumbnails;
mod widgets;

use anyhow::Result;
use glam::FloatExt;

pub use self::exhibits::Exhibits;
pub use self::photos::Photos;
pub use self::terrain::{Atmosphere, Terrain};
use super::look::Look;
use super::view::GalleryView;
use crate::core::math::Rect;
use crate::gpu::{Commands, DrawPass};
use crate::render::{Afterimage, Backdrop, Blending, Drawable, FrameParams, SpriteSink};
use crate::scene::Scene;
use crate::scene::title::Fall;

pub struct GalleryDrawable {
    pub view: GalleryView,
    pub look: Look,
    pub terrain: Terrain,
    /// None where there is only terrain.
    pub exhibits: Option<Exhibits>,
    /// A title that falls into the terrain as the gallery begins.
    pub fall: Option<Fall>,
    pub has_afterimage: bool,
    pub glow: f32,
    pub glow_scale: f32,
}

impl GalleryDrawable {
    /// The terrain alone, as its benchmark draws it.
    pub fn of_terrain(view: GalleryView, terrain: Terrain) -> Self {
        let look = Look::benchmark();
        Self { view, look, terrain, exhibits: None, fall: None, has_afterimage: true, glow: 0.0, glow_scale: 1.0 }
    }

    /// Brings the device up to date with the view.
    pub fn prepare(&mut self, commands: &mut Commands) -> Result<()> {
        self.fall.take_if(|fall| self.view.time >= fall.seconds);
        if let Some(fall) = &mut self.fall {
            fall.advance(self.view.time);
            fall.title.prepare(commands)?;
            self.view.darkness = self.view.darkness.max(1.0 - fall.landed());
        }
        let has_particles = self.fall.is_some() || self.view.details.iter().any(photo_particles::are_flying);
        self.terrain.prepare(commands, &self.view, has_particles)?;
        let Some(exhibits) = &mut self.exhibits else { return Ok(()) };
        commands.pass(c"photos", |commands| exhibits.prepare(commands, &mut self.view, self.terrain.shutter_seconds()))
    }
}

impl Drawable for GalleryDrawable {
    fn params(&self) -> FrameParams {
        let is_flying = self.exhibits.as_ref().is_some_and(|it| it.particles.are_shown());
        let mut params = FrameParams {
            blending: if self.look.is_light() { Blending::Over } else { Blending::Add },
            tint: None,
            streaked: self.terrain.shutter_seconds() > 0.0 && (self.view.earlier.is_some() || is_flying),
            particle_diameter: 6.0,
            bounds: self.terrain.bounds(&self.view),
            fills_bounds: true,
            solid_bounds: Rect::EMPTY,
            trailed: self.has_afterimage,
            afterimage: Afterimage(self.view.afterimage),
            glow: self.glow,
            glow_scale: self.glow_scale,
            backdrop: Backdrop::plain(self.look.background.extend(1.0)),
            is_overdraw: false,
        };
        if let Some(fall) = &self.fall {
            let title = fall.title.params();
            let behind = title.backdrop.colour + params.backdrop.colour * (1.0 - title.backdrop.colour.w);
            params.backdrop.colour = behind.lerp(params.backdrop.colour, fall.landed());
            params.glow = title.glow.lerp(params.glow, fall.landed());
        }
        params
    }

    fn may_streak(&self) -> bool {
        self.terrain.shutter_seconds() > 0.0
    }

    fn capacity(&self) -> usize {
        let falling = self.fall.as_ref().map_or(0, |fall| fall.title.capacity());
        self.terrain.capacity() + self.exhibits.as_ref().map_or(0, |it| it.particles.capacity) + falling
    }

    fn simulate(&self, sink: &mut SpriteSink) -> Result<()> {
        self.terrain.simulate(sink, &self.view, &self.look)?;
        self.fall.iter().try_for_each(|fall| fall.title.simulate(sink))?;
        self.exhibits.iter().try_for_each(|exhibits| exhibits.particles.simulate(sink))
    }

    fn draw_solids(&self, pass: &DrawPass) -> Result<()> {
        self.exhibits.iter().try_for_each(|exhibits| exhibits.draw(pass, &self.view))?;
        self.fall.iter().try_for_each(|fall| fall.title.draw_solids(pass))
    }

    fn draw_radiance(&self, pass: &DrawPass) -> Result<()> {
        nodes::draw_radiance(pass, &self.view, &self.look)?;
        self.fall.iter().try_for_each(|fall| fall.title.draw_radiance(pass))
    }
}
