//! A title's settings with its artwork loaded: checked, and ready to be built for any frame.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec2, Vec4};

use super::backdrop::AnimatedBackground;
use super::clip::ClipBuilder;
use super::contrast::{ContrastReport, LogoColours};
use super::emitter::{Emitter, EmitterSource};
use super::points::{self, PlacedPoints, Point};
use super::shape::{PlacedShape, fit};
use super::spawn_points::{NoParticles, SpawnPoints};
use super::timeline::Timeline;
use super::{Mask, Title, baking};
use crate::core::math::FrameRate;
use crate::core::math::{DESIGN_HEIGHT, NoiseTile, design_size};
use crate::media::text::Artwork;
use crate::render::params::Afterimage;
use crate::show::{Layers, MAX_PARTICLES, Profile, Sampling, Settings, Show, TitleSettings, UsageError};

pub(super) const MAX_TEXTS: usize = 64;

pub struct TitleAssets {
    pub settings: TitleSettings,
    /// They come before any artwork.
    points: Option<Arc<[Point]>>,
    artworks: Vec<Artwork>,
    baked: Option<SpawnPoints>,
    timeline: Timeline,
    background: AnimatedBackground,
    /// None on a transparent background.
    pub contrast: Option<ContrastReport>,
}

impl TitleAssets {
    pub fn new(settings: &TitleSettings) -> Result<Self> {
        let (artworks, baked) = match &settings.baked {
            Some(path) => baking::read(path).map(|(artworks, spawn_points)| (artworks, Some(spawn_points)))?,
            None => (load_artworks(settings)?, None),
        };
        Self::of(settings.clone(), None, artworks, baked)
    }

    /// Points in place of the first text. Those that follow have as many particles, and none has solid letters.
    pub fn of_points(settings: &TitleSettings, points: Arc<[Point]>) -> Result<Self> {
        points::check(&points)?;
        ensure!(settings.is_empty(), "points take the place of a text or logo: give any text to follow as `then`");
        let settings =
            TitleSettings { crisp: false, particles: settings.particles.or(Some(points.len())), ..settings.clone() };
        let artworks = later_texts(&settings)?;
        Self::of(settings, Some(points), artworks, None)
    }

    fn of(
        settings: TitleSettings,
        points: Option<Arc<[Point]>>,
        artworks: Vec<Artwork>,
        baked: Option<SpawnPoints>,
    ) -> Result<Self> {
        let texts = artworks.len() + usize::from(points.is_some());
        ensure!(
            settings.particles.is_none_or(|each| each * texts <= MAX_PARTICLES),
            "a title has at most {MAX_PARTICLES} particles in all its {texts} texts: lower --particles"
        );
        let logo = artworks.first().filter(|first| first.traits.is_logo && !settings.recolor);
        let logo = logo.map(LogoColours::of).transpose()?;
        let inks = logo.as_ref().map_or_else(|| settings.colours(), |logo| vec![logo.mean()]);
        let background =
            AnimatedBackground { colour: settings.background_colour(), motion: settings.background_motion, inks };
        let contrast = background
            .contrast()
            .zip(background.colour)
            .map(|(ratio, background)| ContrastReport::new(ratio, background, logo.as_ref(), &settings));
        Ok(Self { timeline: Timeline::new(&settings, texts), settings, points, artworks, baked, background, contrast })
    }

    /// In seconds.
    pub fn length(&self) -> f64 {
        // Rounded, because sums of f32 land a hair off, which would add a frame.
        self.settings.duration.unwrap_or_else(|| (f64::from(self.timeline.length()) * 1e5).round() / 1e5)
    }

    /// From the first movement to the last, in seconds.
    pub fn moving(&self) -> Range<f64> {
        let Range { start, end } = self.timeline.moving();
        f64::from(start) / self.pace()..f64::from(end) / self.pace()
    }

    pub fn build(&self, frame: UVec2, fps: FrameRate, profile: &Profile) -> Result<Title> {
        let (settings, timeline) = (&self.settings, self.timeline);
        let figures = self.figures(design_size(frame))?;
        let SpawnPoints { step, samples, .. } = SpawnPoints::new(&figures, settings, profile, self.baked.as_ref())
            .map_err(|error| in_narrow_frame(error, frame))?;
        let scatter = self.points.as_deref().map(|points| PlacedPoints::new(points, settings, design_size(frame)));
        let sizes = scatter.as_ref().map_or_else(|| self.particle_sizes(step, profile), |scatter| scatter.sizes);
        let noise = &NoiseTile::new(settings.seed);
        let sampled = figures.iter().zip(samples).map(|(shape, samples)| EmitterSource::Sampled(shape, samples));
        let source = scatter.iter().map(EmitterSource::Given).chain(sampled);
        let emitters = Vec::from_iter(source.map(|source| Emitter::new(source, settings, noise)));

        let shutter = settings.shutter / 360.0 * (self.pace() / fps.per_second()) as f32;
        let direction = ClipBuilder { settings, noise, timeline, sizes, shutter };
        let last = emitters.len() - 1;
        let mut clips = Vec::from_iter(settings.assemble.then(|| direction.assembly(&emitters[0])));
        clips.extend(emitters.windows(2).enumerate().map(|(text, pair)| direction.morph(&pair[0], &pair[1], text)));
        clips.push(direction.dissolve(&emitters[last], last));

        let solid = figures.iter().zip(&emitters).enumerate().filter(|_| settings.crisp);
        let masks = solid.map(|(text, (shape, emitter))| {
            Mask::new(shape, &emitter.front, timeline, text, frame.y as f32 / DESIGN_HEIGHT)
        });
        let colours = scatter.iter().map(PlacedPoints::only_colour).chain(figures.iter().map(PlacedShape::only_colour));
        let tint = colours.reduce(|a, b| a.filter(|_| a == b)).flatten();
        let settled = if settings.dissolve { timeline.last_seen() } else { timeline.length() };
        Ok(Title {
            clips,
            masks: masks.collect::<Result<_>>()?,
            flow: noise.curl(),
            scorch: settings.life_color.as_ref().map_or(Vec4::ZERO, |life| life.0[0].extend(settings.scorch)),
            pace: self.pace(),
            length: timeline.length(),
            settling: settled..settled.midpoint(timeline.length()),
            blending: settings.blend,
            tint: tint.filter(|_| settings.life_color.is_none()),
            streaked: shutter > 0.0,
            afterimage: Afterimage(if profile.afterimage { settings.afterimage } else { 0.0 }),
            glow: if profile.glow { settings.glow } else { 0.0 },
            background: self.background.clone(),
        })
    }

    /// Saves its ink and its particles as this frame and profile have them, with the layers that its settings came from.
    pub fn bake(&self, path: &Path, layers: &Layers, show: &Show) -> Result<()> {
        let figures = self.figures(design_size(show.size()))?;
        let inputs = show.files().chain(self.settings.files()).collect();
        baking::write(
            path,
            &inputs,
            layers,
            &figures,
            SpawnPoints::new(&figures, &self.settings, &show.profile, self.baked.as_ref())?,
        )
    }

    fn pace(&self) -> f64 {
        f64::from(self.timeline.length()) / self.length()
    }

    fn figures(&self, frame: Vec2) -> Result<Vec<PlacedShape>> {
        let fitted = Vec::from_iter(self.artworks.iter().map(|artwork| fit(artwork, &self.settings, frame)));
        // Texts that follow each other are set in one size.
        let type_size = fitted
            .iter()
            .filter(|(artwork, _)| !artwork.traits.is_logo)
            .fold(f32::INFINITY, |least, (_, scale)| least.min(*scale));
        let shape = |(artwork, own): (Artwork, f32)| {
            let scale = if artwork.traits.is_logo { own } else { type_size };
            PlacedShape::new(artwork, scale, &self.settings, frame)
        };
        fitted.into_iter().map(shape).collect()
    }

    /// The least and greatest diameter of particles that are `step` apart. Fewer are larger, so that brightness holds.
    fn particle_sizes(&self, step: f32, profile: &Profile) -> Vec2 {
        let settings = &self.settings;
        let widening = if settings.grain_scaling == Some(false) { 1.0 } else { step / settings.sample_step };
        let growth = if settings.sampling == Sampling::Outline { widening.sqrt() } else { widening };
        let sizes = Vec2::new(settings.grain_min, settings.grain_max) * growth * profile.growth_for(settings.glow);
        let largest = (profile.largest_grain * DESIGN_HEIGHT / profile.size.y as f32).max(settings.grain_max);
        if settings.particles.is_some() || sizes.y <= largest {
            return sizes;
        }
        // The small particles make up for what the large ones may not grow, keeping the mean diameter.
        Vec2::new((sizes.x + (sizes.y - largest) / settings.grain_bias).min(largest), largest)
    }
}

/// The logo or the first text, and then the texts that follow.
fn load_artworks(settings: &TitleSettings) -> Result<Vec<Artwork>> {
    ensure!(!settings.is_empty(), UsageError("the text is empty: give some words, or a logo with --image".into()));
    let first = match &settings.image {
        Some(path) => Artwork::from_logo(path, settings.key()),
        None => Artwork::from_text(&settings.text, &settings.typography()),
    };
    Ok(std::iter::once(first?).chain(later_texts(settings)?).collect())
}

fn later_texts(settings: &TitleSettings) -> Result<Vec<Artwork>> {
    ensure!(settings.then.len() < MAX_TEXTS, "a title has at most {MAX_TEXTS} texts: split it into scenes of a show");
    settings.then.iter().map(|text| Artwork::from_text(text, &settings.typography())).collect()
}

/// In a frame this narrow, the shape is why no particle falls on the ink.
fn in_narrow_frame(error: anyhow::Error, frame: UVec2) -> anyhow::Error {
    if !error.is::<NoParticles>() || frame.x * 4 > frame.y {
        return error;
    }
    anyhow::Error::msg(NoParticles::NarrowFrame(frame))
}
