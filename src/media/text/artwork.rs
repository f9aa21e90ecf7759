//! Text or a logo, ready to be drawn at any scale.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use glam::Vec2;

use super::drawing::Drawing;
use super::glyphs::Glyphs;
use super::key_colour::{self, Key};
use super::layout::{LineLimit, Paragraphs};
use super::shaping::{Glyph, ShapedText};
use super::{Ink, Raster, Typography, logo, name_characters};
use crate::core::math::Rect;

/// Shaped text or a logo, independent of resolution. Cheap to clone.
#[derive(Clone)]
pub struct Artwork {
    content: Content,
    /// Tight around the ink, in the artwork's units.
    bounds: Rect,
    pub traits: Traits,
}

/// What is known of artwork besides its shape.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    pub is_logo: bool,
    /// Whether the text's first words read from right to left.
    pub right_to_left: bool,
    /// How many letters have ink; a logo is one letter.
    pub letters: u16,
}

#[derive(Clone)]
enum Content {
    Text {
        text: Arc<Text>,
        /// Each glyph that has ink, with the index of its letter.
        glyphs: Arc<[(Glyph, u16)]>,
    },
    Logo(Arc<Drawing>),
    /// One raster that is kept exactly, and a sharper one for every other scale.
    Baked(Arc<[Raster; 2]>),
}

/// What stays the same however a text is wrapped.
struct Text {
    paragraphs: Paragraphs,
    faces: BTreeMap<usize, Glyphs>,
    right_to_left: bool,
}

impl Artwork {
    /// Shapes text, whose lines end at `\n` or `\r\n`. Fails on a character that no font has.
    pub fn from_text(text: &str, typography: &Typography) -> Result<Self> {
        ensure!(!text.is_empty(), "the text is empty: give some words to draw");
        let shaped = ShapedText::new(text, typography)?;
        typography.warn_of_missing_weight(text)?;
        if !shaped.missing.is_empty() {
            bail!(
                "no font has {}: install or choose a font that does, or change the text",
                name_characters(&shaped.missing)
            );
        }
        let artwork = Self::set(Text::new(shaped, typography)?, LineLimit::NONE);
        ensure!(
            artwork.traits.letters > 0,
            "the text has only spaces or invisible characters: give some words to draw"
        );
        Ok(artwork)
    }

    /// Reads an SVG file or a picture, and trims it to what is not transparent.
    pub fn from_logo(path: &Path, key: Key) -> Result<Self> {
        let drawing = key_colour::apply(logo::load(path)?, key, path)?;
        let size = drawing.bounds.size();
        let bounds = Rect { min: Vec2::ZERO, max: size / size.y };
        let traits = Traits { is_logo: true, right_to_left: false, letters: 1 };
        Ok(Self { content: Content::Logo(drawing.into()), bounds, traits })
    }

    /// Stands in for artwork of this [`Self::ink_size`], given two of its rasters with the sharper one last.
    pub fn from_rasters(rasters: [Raster; 2], ink_size: Vec2, traits: Traits) -> Self {
        Self { content: Content::Baked(rasters.into()), bounds: Rect { min: Vec2::ZERO, max: ink_size }, traits }
    }

    fn set(text: Arc<Text>, limit: LineLimit) -> Self {
        let bounds_of =
            |(glyph, _): &(Glyph, usize)| Some(text.faces[&glyph.face].bounds(glyph.id)?.placed(1.0, glyph.origin));
        let inked = Vec::from_iter(text.paragraphs.place(limit).into_iter().filter(|glyph| bounds_of(glyph).is_some()));
        let bounds = inked.iter().filter_map(bounds_of).reduce(Rect::union).unwrap_or_default();
        let clusters = Vec::from_iter(inked.iter().map(|&(_, cluster)| cluster).collect::<BTreeSet<_>>());
        let with_letter = |(glyph, own)| (glyph, clusters.partition_point(|&cluster| cluster < own) as u16);
        let traits = Traits { is_logo: false, right_to_left: text.right_to_left, letters: clusters.len() as u16 };
        Self { content: Content::Text { glyphs: inked.into_iter().map(with_letter).collect(), text }, bounds, traits }
    }

    /// The text in the even lines that let it be largest in an area, up to `largest` pixels to an em. Logos and baked
    /// text stay as they are.
    pub fn wrapped_to_fill(&self, area: Vec2, largest: f32) -> Self {
        const WIDTH_STEP: f32 = 0.98;
        let Content::Text { text, .. } = &self.content else { return self.clone() };
        let paragraphs = &text.paragraphs;
        let limit = |width| LineLimit { width, breaks_words: false };
        let widths =
            std::iter::successors(Some(paragraphs.measure(LineLimit::NONE).0 + 1.0), |width| Some(width * WIDTH_STEP));
        let rank = |width: f32| {
            let (widest, lines) = paragraphs.measure(limit(width));
            let height = 1.0 + (lines - 1) as f32 * paragraphs.line_height;
            // At the same size, fewer lines win, and then the more even ones.
            ((area / Vec2::new(widest, height)).min_element().min(largest), -(lines as f32), -widest)
        };
        let ranked = widths.take_while(|&width| width >= 1.0).map(|width| (rank(width), width));
        let best = ranked.reduce(|best, next| if next.0 > best.0 { next } else { best });
        best.map_or_else(|| self.clone(), |(_, width)| Self::set(text.clone(), limit(width)))
    }

    /// The size of the ink's tight bounds: in ems for text, and with a height of 1 for a logo.
    pub fn ink_size(&self) -> Vec2 {
        self.bounds.size()
    }

    /// From the top of a text's ink down to its first baseline, in ems.
    pub fn baseline(&self) -> f32 {
        -self.bounds.min.y
    }

    /// Draws without hinting or snapping, so that rasters at different scales register.
    pub fn rasterize(&self, pixels_per_unit: f32) -> Result<Ink> {
        ensure!(
            pixels_per_unit.is_normal() && pixels_per_unit > 0.0,
            "cannot draw text or a logo at a size of {pixels_per_unit} pixels: use a size above zero"
        );
        let mut ink = Ink::blank(self.ink_size() * pixels_per_unit, self.traits.letters)?;
        let margin = Vec2::splat(Ink::MARGIN as f32);
        match &self.content {
            Content::Text { glyphs, text } => {
                for (id, face) in &text.faces {
                    let pen = face.pen(pixels_per_unit);
                    for (glyph, letter) in glyphs.iter().filter(|(glyph, _)| glyph.face == *id) {
                        let origin_px = (glyph.origin - self.bounds.min) * pixels_per_unit + margin;
                        pen.draw(&mut ink, glyph.id, origin_px, *letter);
                    }
                }
            }
            Content::Logo(drawing) => {
                let target = self.bounds.placed(pixels_per_unit, margin);
                drawing.stretched(target).print(&mut ink, target, 0);
            }
            Content::Baked(rasters) => match rasters.iter().find(|raster| raster.pixels_per_unit == pixels_per_unit) {
                Some(exact) => ink.clone_from(&exact.ink),
                None => rasters[1].redraw(&mut ink, pixels_per_unit),
            },
        }
        Ok(ink)
    }
}

impl Text {
    fn new(shaped: ShapedText, typography: &Typography) -> Result<Arc<Self>> {
        let mut used = BTreeMap::<_, BTreeSet<_>>::new();
        for glyph in shaped.paragraphs.iter().flatten().flat_map(|cluster| &cluster.glyphs) {
            used.entry(glyph.face).or_default().insert(glyph.id);
        }
        let faces = used
            .iter()
            .map(|(&face, ids)| Ok((face, Glyphs::new(&shaped.faces[face], ids)?)))
            .collect::<Result<_>>()?;
        let &Typography { align, tracking_em: tracking, line_height_em: line_height, .. } = typography;
        let paragraphs = Paragraphs { clusters: shaped.paragraphs, align, tracking, line_height };
        Ok(Arc::new(Self { paragraphs, faces, right_to_left: shaped.right_to_left }))
    }
}

impl fmt::Debug for Artwork {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Artwork").field("bounds", &self.bounds).field("traits", &self.traits).finish_non_exhaustive()
    }
}

/// A caption, which can be tried at several sizes and widths.
pub struct Paragraph(Arc<Text>);

impl Paragraph {
    /// Characters that no font has are left out, with one warning.
    pub fn new(text: &str, typography: &Typography) -> Result<Self> {
        let typography = Typography { line_height_em: 1.35, ..typography.clone() };
        let mut shaped = ShapedText::new(text, &typography)?;
        if !shaped.missing.is_empty() {
            log::warn!("no font has {}: left out of a caption", name_characters(&shaped.missing));
            shaped = ShapedText::new(&text.replace(&shaped.missing[..], ""), &typography)?;
        }
        Text::new(shaped, &typography).map(Self)
    }

    /// With no ink, it gives a raster of margins only.
    pub fn wrapped(&self, width_em: f32) -> Artwork {
        Artwork::set(self.0.clone(), LineLimit { width: width_em, breaks_words: true })
    }
}

/// Names the characters that a [`Paragraph`] would leave out, and what to install; none if it would set them all.
pub fn missing_glyphs(text: &str) -> Option<String> {
    // The built-in font has these, which spares most captions being shaped.
    let missing = (!text.is_ascii()).then(|| ShapedText::new(text, &Typography::default()).ok())??.missing;
    (!missing.is_empty()).then(|| format!("no font has {}; install one that does", name_characters(&missing)))
}
