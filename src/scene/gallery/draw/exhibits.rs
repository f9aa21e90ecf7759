//! All that a gallery shows besides its terrain.

use anyhow::Result;
use glam::FloatExt;

use super::photo_particles::PhotoParticles;
use super::photos::{Photos, framed};
use super::texts::Texts;
use super::{details, nodes, widgets};
use crate::gpu::{Blend, Commands, DrawPass, Program, shaders};
use crate::media::album::Album;
use crate::scene::gallery::typeset::Lettering;
use crate::scene::gallery::view::GalleryView;

pub struct Exhibits {
    pub album: Album,
    pub photos: Photos,
    pub lettering: Lettering,
    pub(super) particles: PhotoParticles,
    texts: Texts,
}

impl Exhibits {
    /// A photo is made of at most so many `particles`.
    pub fn new(
        commands: &Commands,
        album: Album,
        photos: Photos,
        lettering: Lettering,
        particles: usize,
    ) -> Result<Self> {
        Ok(Self {
            album,
            photos,
            lettering,
            particles: PhotoParticles::new(commands, particles)?,
            texts: Texts::default(),
        })
    }

    /// A node whose thumbnail is still on its way stays a light, in place of growing into a blank disc.
    pub fn prepare(&mut self, commands: &mut Commands, view: &mut GalleryView, shutter_seconds: f32) -> Result<()> {
        self.stream(commands, view, self.photos.waits)?;
        for node in &mut view.nodes {
            let (.., presence) = self.photos.thumbnails.find(node.photo, view.time);
            if presence < 1.0 {
                (node.reveal, node.radius_px) =
                    (node.reveal * presence, node.unrevealed_radius_px.lerp(node.radius_px, presence));
            }
        }
        self.particles.prepare(commands, view, &self.photos, &self.lettering.look, shutter_seconds)
    }

    /// Waits for all that a view shows or may soon show.
    pub fn finish_loading(&mut self, commands: &Commands, view: &GalleryView) -> Result<()> {
        self.stream(commands, view, true)
    }

    /// Whether every thumbnail and text that a view shows has arrived.
    pub fn is_complete(&self, view: &GalleryView) -> bool {
        let is_whole = |photo| self.photos.thumbnails.find(photo, view.time).2 == 1.0;
        framed(view).all(|node| node.photo_share() == 0.0 || is_whole(node.photo)) && self.texts.are_all_set()
    }

    pub fn draw(&self, pass: &DrawPass, view: &GalleryView) -> Result<()> {
        let look = &self.lettering.look;
        if pass.is_dry_run() {
            return self.compile(pass);
        }
        widgets::draw_labels(pass, view, &self.texts, look)?;
        nodes::draw(pass, view, &self.photos.thumbnails, look)?;
        view.details.iter().try_for_each(|detail| details::draw(pass, view, detail, &self.photos, look))?;
        widgets::draw(pass, view, &self.texts, look)
    }

    fn compile(&self, pass: &DrawPass) -> Result<()> {
        let image = [self.photos.thumbnails.any_image()];
        [&shaders::NODE_FRAG, &shaders::PHOTO_FRAG, &shaders::TEXT_FRAG].into_iter().try_for_each(|shader| {
            pass.draw(&Program::fullscreen(shader, 0, Blend::Over), &image, &(), pass.frame, 1)
        })?;
        [&shaders::HALO_FRAG, &shaders::PLATE_FRAG]
            .into_iter()
            .try_for_each(|shader| pass.draw(&Program::fullscreen(shader, 0, Blend::Over), &[], &(), pass.frame, 1))
    }

    fn stream(&mut self, commands: &Commands, view: &GalleryView, waits: bool) -> Result<()> {
        self.lettering.language = view.language.clone();
        self.photos.stream(commands, view, &self.album, &self.lettering, waits)?;
        self.texts.prepare(commands, widgets::texts_of(view, &self.lettering.look), &self.lettering, waits)
    }
}
