//! Text or a logo, ready to be drawn at any scale.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use cosmic_text::fontdb::ID;
use glam::Vec2;

use super::drawing::Drawing;
use super::glyphs::Glyphs;
use super::layout::{Glyph, Layout};
use super::{Ink, Raster, Typography, logo, name_characters};
use crate::math::Rect;

/// Shaped text or a logo, independent of resolution.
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

enum Content {
    /// Each glyph that has ink, with the index of its letter.
    Text {
        glyphs: Vec<(Glyph, u16)>,
        faces: BTreeMap<ID, Glyphs>,
    },
    Logo(Drawing),
    /// One raster that is kept exactly, and a sharper one for every other scale.
    Baked([Raster; 2]),
}

impl Artwork {
    /// Shapes text, whose lines end at `\n` or `\r\n`. Fails on a character that no font has.
    pub fn from_text(text: &str, typography: &Typography) -> Result<Self> {
        ensure!(!text.is_empty(), "the text is empty: give some words to draw");
        let layout = Layout::new(text, typography, None)?;
        if !layout.missing.is_empty() {
            bail!(
                "no font has {}: install or choose a font that does, or change the text",
                name_characters(&layout.missing)
            );
        }
        let artwork = Self::from_layout(layout)?;
        ensure!(
            artwork.traits.letters > 0,
            "the text has only spaces or invisible characters: give some words to draw"
        );
        Ok(artwork)
    }

    /// Reads an SVG file or a picture, and trims it to what is not transparent.
    pub fn from_logo(path: &Path) -> Result<Self> {
        let drawing = logo::load(path)?;
        let size = drawing.bounds.size();
        let bounds = Rect { min: Vec2::ZERO, max: size / size.y };
        let traits = Traits { is_logo: true, right_to_left: false, letters: 1 };
        Ok(Self { content: Content::Logo(drawing), bounds, traits })
    }

    /// Stands in for artwork of this [`Self::ink_size`], given two of its rasters with the sharper one last.
    pub fn from_rasters(rasters: [Raster; 2], ink_size: Vec2, traits: Traits) -> Self {
        Self { content: Content::Baked(rasters), bounds: Rect { min: Vec2::ZERO, max: ink_size }, traits }
    }

    fn from_layout(layout: Layout) -> Result<Self> {
        let faces = layout.faces.iter().map(|(&id, face)| Ok((id, Glyphs::new(face)?)));
        let faces: BTreeMap<_, _> = faces.collect::<Result<_>>()?;
        let bounds_of = |glyph: &Glyph| Some(faces[&glyph.face].bounds(glyph.id)?.placed(1.0, glyph.origin));
        let inked: Vec<_> = layout.glyphs.into_iter().filter(|glyph| bounds_of(glyph).is_some()).collect();
        let bounds = inked.iter().filter_map(bounds_of).reduce(Rect::union).unwrap_or_default();
        let clusters = Vec::from_iter(inked.iter().map(|glyph| glyph.cluster).collect::<BTreeSet<_>>());
        let with_letter = |glyph: Glyph| {
            let letter = clusters.partition_point(|&cluster| cluster < glyph.cluster);
            (glyph, letter as u16)
        };
        let content = Content::Text { glyphs: inked.into_iter().map(with_letter).collect(), faces };
        let traits = Traits { is_logo: false, right_to_left: layout.right_to_left, letters: clusters.len() as u16 };
        Ok(Self { content, bounds, traits })
    }

    /// The size of the ink's tight bounds: in ems for text, and with a height of 1 for a logo.
    pub fn ink_size(&self) -> Vec2 {
        self.bounds.size()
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
            Content::Text { glyphs, faces } => {
                for (id, face) in faces {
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

impl fmt::Debug for Artwork {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Artwork").field("bounds", &self.bounds).field("traits", &self.traits).finish_non_exhaustive()
    }
}

/// Sets a caption in the built-in font, wrapped and centred.
///
/// Characters that no font has are left out, with one warning. A caption with no ink gives a raster of margins only.
pub fn paragraph(text: &str, size_px: f32, weight: u16, max_width_px: f32) -> Result<Ink> {
    let wrap_at_em = max_width_px / size_px;
    ensure!(wrap_at_em > 0.0, "cannot set text of {size_px} pixels in a width of {max_width_px}: use sizes above zero");
    let typography = Typography { weight, line_height_em: 1.35, ..Typography::default() };
    let mut layout = Layout::new(text, &typography, Some(wrap_at_em))?;
    if !layout.missing.is_empty() {
        log::warn!("no font has {}: left out of a caption", name_characters(&layout.missing));
        layout = Layout::new(&text.replace(&layout.missing[..], ""), &typography, Some(wrap_at_em))?;
    }
    Artwork::from_layout(layout)?.rasterize(size_px)
}

/// Names the characters that [`paragraph`] would leave out, and the cure; none if it would set them all.
pub fn missing_glyphs(text: &str) -> Option<String> {
    // The built-in font has these, which spares most captions being shaped.
    let missing = (!text.is_ascii()).then(|| Layout::new(text, &Typography::default(), None).ok())??.missing;
    (!missing.is_empty()).then(|| format!("no font has {}; install one that does", name_characters(&missing)))
}
