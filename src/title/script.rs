//! A title's settings with its artwork loaded: checked, and ready to be built for any frame.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec2, Vec3, Vec4};

use super::act::Direction;
use super::backdrop::Scenery;
use super::cast::{Cast, Members};
use super::figure::{Figure, fitting_scale};
use super::points::{self, Point, Scatter};
use super::sowing::Sowing;
use super::timeline::Timeline;
use super::{Mask, Title, baking};
use crate::look::Afterimage;
use crate::math::FrameRate;
use crate::math::{DESIGN_HEIGHT, NoiseTile, colour, design_size};
use crate::show::{Layers, MAX_PARTICLES, Profile, Sampling, TitleSettings, WrongCall};
use crate::text::Artwork;

/// WCAG's level AAA. Fading grains need the headroom.
const GOOD_CONTRAST: f32 = 7.0;
pub(super) const MAX_TEXTS: usize = 64;

pub struct Script {
    pub settings: TitleSettings,
    /// They come before any artwork.
    points: Option<Arc<[Point]>>,
    artworks: Vec<Artwork>,
    baked: Option<Sowing>,
    timeline: Timeline,
    scenery: Scenery,
}

impl Script {
    pub fn new(settings: &TitleSettings) -> Result<Self> {
        let (artworks, baked) = match &settings.baked {
            Some(path) => baking::read(path).map(|(artworks, sowing)| (artworks, Some(sowing)))?,
            None => (load_artworks(settings)?, None),
        };
        Self::of(settings.clone(), None, artworks, baked)
    }

    /// Points in place of the first text. Those that follow have as many grains, and none has solid letters.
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
        baked: Option<Sowing>,
    ) -> Result<Self> {
        let texts = artworks.len() + usize::from(points.is_some());
        ensure!(
            settings.particles.is_none_or(|each| each * texts <= MAX_PARTICLES),
            "a title has at most {MAX_PARTICLES} grains in all its {texts} texts: lower --particles"
        );
        let logo = artworks.first().filter(|first| first.traits.is_logo && !settings.recolor);
        let inks = logo.map(mean_colour).transpose()?.map_or_else(|| settings.colours(), |mean| vec![mean]);
        let scenery = Scenery { colour: settings.background_colour(), motion: settings.background_motion, inks };
        Ok(Self { timeline: Timeline::new(&settings, texts), settings, points, artworks, baked, scenery })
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

    /// The WCAG contrast, for people, and whether it is weak. None on a transparent background.
    pub fn contrast_report(&self) -> Option<(String, bool)> {
        let ratio = self.scenery.contrast()?;
        let cure = if self.has_logo() { "--background, or --recolor" } else { "--color or --background" };
        let advice = format!(", under {GOOD_CONTRAST}:1, so fading grains will be hard to see: try another {cure}");
        let is_weak = ratio < GOOD_CONTRAST;
        Some((format!("contrast {ratio:.2}:1{}", if is_weak { &advice } else { "" }), is_weak))
    }

    pub fn build(&self, frame: UVec2, fps: FrameRate, profile: &Profile) -> Result<Title> {
        let (settings, timeline) = (&self.settings, self.timeline);
        let figures = self.figures(design_size(frame))?;
        let Sowing { step, samples, .. } = Sowing::new(&figures, settings, profile, self.baked.as_ref())?;
        let scatter = self.points.as_deref().map(|points| Scatter::new(points, settings, design_size(frame)));
        let sizes = scatter.as_ref().map_or_else(|| self.grain_sizes(step, profile), |scatter| scatter.sizes);
        let noise = &NoiseTile::new(settings.seed);
        let sampled = figures.iter().zip(samples).map(|(figure, samples)| Members::Sampled(figure, samples));
        let members = scatter.iter().map(Members::Given).chain(sampled);
        let casts = Vec::from_iter(members.map(|members| Cast::new(members, settings, noise)));

        let shutter = settings.shutter / 360.0 * (self.pace() / fps.per_second()) as f32;
        let direction = Direction { settings, noise, timeline, sizes, shutter };
        let last = casts.len() - 1;
        let mut acts = Vec::from_iter(settings.assemble.then(|| direction.assembly(&casts[0])));
        acts.extend(casts.windows(2).enumerate().map(|(text, pair)| direction.morph(&pair[0], &pair[1], text)));
        acts.push(direction.dissolve(&casts[last], last));

        let solid = figures.iter().zip(&casts).enumerate().filter(|_| settings.crisp);
        let masks = solid.map(|(text, (figure, cast))| {
            Mask::new(figure, &cast.front, timeline, text, frame.y as f32 / DESIGN_HEIGHT)
        });
        let colours = scatter.iter().map(Scatter::only_colour).chain(figures.iter().map(Figure::only_colour));
        let tint = colours.reduce(|a, b| a.filter(|_| a == b)).flatten();
        let settled = if settings.dissolve { timeline.last_seen() } else { timeline.length() };
        Ok(Title {
            acts,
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
            scenery: self.scenery.clone(),
        })
    }

    /// Saves its ink and its grains as this frame and profile have them, with the layers that its settings came from.
    pub fn bake(&self, path: &Path, layers: &Layers, frame: UVec2, profile: &Profile) -> Result<()> {
        let figures = self.figures(design_size(frame))?;
        baking::write(path, layers, &figures, Sowing::new(&figures, &self.settings, profile, self.baked.as_ref())?)
    }

    fn has_logo(&self) -> bool {
        self.artworks.first().is_some_and(|first| first.traits.is_logo)
    }

    fn pace(&self) -> f64 {
        f64::from(self.timeline.length()) / self.length()
    }

    fn figures(&self, frame: Vec2) -> Result<Vec<Figure<'_>>> {
        let settings = &self.settings;
        let (logo, texts) = self.artworks.split_at(self.has_logo().into());
        let scale_of = |artwork| fitting_scale(artwork, settings.font_size, frame);
        // Texts that follow each other are set in one size.
        let type_size = texts.iter().map(scale_of).fold(f32::INFINITY, f32::min);
        let scales = logo.iter().map(scale_of).chain(std::iter::repeat(type_size));
        self.artworks.iter().zip(scales).map(|(artwork, scale)| Figure::new(artwork, scale, settings, frame)).collect()
    }

    /// The least and greatest diameter of grains that are `step` apart. Fewer are larger, so that brightness holds.
    fn grain_sizes(&self, step: f32, profile: &Profile) -> Vec2 {
        let settings = &self.settings;
        let widening = step / settings.sample_step;
        let growth = if settings.sampling == Sampling::Outline { widening.sqrt() } else { widening };
        let sizes = Vec2::new(settings.grain_min, settings.grain_max) * growth * profile.growth_for(settings.glow);
        let largest = (profile.largest_grain * DESIGN_HEIGHT / profile.size.y as f32).max(settings.grain_max);
        if settings.particles.is_some() || sizes.y <= largest {
            return sizes;
        }
        // The small grains make up for what the large ones may not grow, keeping the mean diameter.
        Vec2::new((sizes.x + (sizes.y - largest) / settings.grain_bias).min(largest), largest)
    }
}

/// The logo or the first text, and then the texts that follow.
fn load_artworks(settings: &TitleSettings) -> Result<Vec<Artwork>> {
    ensure!(!settings.is_empty(), WrongCall("the text is empty: give some words, or a logo with --image".into()));
    let first = match &settings.image {
        Some(path) => Artwork::from_logo(path),
        None => Artwork::from_text(&settings.text, &settings.typography()),
    };
    Ok(std::iter::once(first?).chain(later_texts(settings)?).collect())
}

fn later_texts(settings: &TitleSettings) -> Result<Vec<Artwork>> {
    ensure!(settings.then.len() < MAX_TEXTS, "a title has at most {MAX_TEXTS} texts: split it into scenes of a show");
    settings.then.iter().map(|text| Artwork::from_text(text, &settings.typography())).collect()
}

fn mean_colour(logo: &Artwork) -> Result<Vec3> {
    let ink = logo.rasterize(128.0 / logo.ink_size().max_element())?;
    let weighted = ink
        .pixels
        .iter()
        .filter_map(|pixel| Some(colour::from_bytes(pixel.colour?).extend(1.0) * f32::from(pixel.coverage)));
    let sum: Vec4 = weighted.sum();
    Ok(sum.truncate() / sum.w.max(1.0))
}
