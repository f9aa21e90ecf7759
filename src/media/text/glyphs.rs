//! The shapes of one face's glyphs, and how each kind is drawn.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{UVec2, Vec2};
use resvg::tiny_skia::{FillRule, Mask, Path, PathBuilder, Transform};
use resvg::usvg::{self, FontData, FontKey, FontResolver};
use skrifa::bitmap::{BitmapData, Origin};
use skrifa::instance::Size;
use skrifa::outline::DrawSettings;
use skrifa::outline::pen::PathElement;
use skrifa::{FontRef, MetadataProvider};

use super::Ink;
use super::cmap::{Tables, code_point};
use super::drawing::Drawing;
use super::face::LoadedFace;
use super::tile::Tile;
use crate::core::math::Rect;
use crate::media::picture::{Encoded, Fit};

/// fontdue indexes its pixels with `f32`, and writes unchecked: stay well below 2^24.
const MAX_FONTDUE_PIXELS: usize = 1 << 22;

const MAX_BITMAP_SIDE: u32 = 4096;
const COLOUR_TRIM_PRECISION: u32 = 256;

pub struct Glyphs {
    /// Only glyphs that have ink.
    shapes: BTreeMap<u16, Shape>,
    /// For fontdue; none for a variable font, of which it knows only the default instance.
    tables: Option<Arc<Tables>>,
}

struct Shape {
    /// In ems from the glyph's origin.
    bounds: Rect,
    kind: Kind,
}

enum Kind {
    /// In ems, with y downwards.
    Outline(Path),
    Colour(Drawing),
}

impl Glyphs {
    pub fn new(face: &LoadedFace, used: &BTreeSet<u16>) -> Result<Self> {
        let tables = FontRef::from_index(face.data.as_bytes(), face.data.index).ok().context("a font is damaged")?;
        let shared = Tables::of(&tables);
        let font =
            LazyCell::new(|| ReducedFont(FontData::new(shared.reduced_font(&Vec::from_iter(used.iter().copied())), 0)));
        let shapes = used.iter().filter_map(|&id| {
            let layered = tables.color_glyphs().get(id.into()).and_then(|_| layered(&font, id));
            Some((id, layered.or_else(|| bitmap(&tables, id)).or_else(|| outline(&tables, &face.font, id))?))
        });
        Ok(Self { shapes: shapes.collect(), tables: tables.axes().is_empty().then(|| shared.clone()) })
    }

    /// In ems from the glyph's origin; `None` if it has no ink.
    pub fn bounds(&self, id: u16) -> Option<Rect> {
        self.shapes.get(&id).map(|shape| shape.bounds)
    }

    pub fn pen(&self, pixels_per_em: f32) -> Pen<'_> {
        // fontdue cannot place a glyph between pixels, so it draws larger and the result is averaged down.
        let oversampling = (768.0 / pixels_per_em).floor().clamp(2.0, 4.0);
        let scale = pixels_per_em * oversampling;
        let settings = fontdue::FontSettings { collection_index: 0, scale, load_substitutions: false };
        let inked = Vec::from_iter(self.shapes.keys().copied());
        let load = |tables: &Arc<Tables>| fontdue::Font::from_bytes(tables.reduced_font(&inked), settings).ok();
        Pen { glyphs: self, fontdue: self.tables.as_ref().and_then(load), pixels_per_em, oversampling }
    }
}

/// Draws a face's glyphs at one size.
pub struct Pen<'a> {
    glyphs: &'a Glyphs,
    fontdue: Option<fontdue::Font>,
    pixels_per_em: f32,
    oversampling: f32,
}

impl Pen<'_> {
    pub fn draw(&self, ink: &mut Ink, id: u16, origin_px: Vec2, letter: u16) {
        let shape = &self.glyphs.shapes[&id];
        let target = shape.bounds.placed(self.pixels_per_em, origin_px);
        match &shape.kind {
            Kind::Colour(drawing) => drawing.stretched(target).print(ink, target, letter),
            Kind::Outline(path) => {
                let by_fontdue = self.fill_with_fontdue(id, origin_px, target);
                let (tile, target) =
                    by_fontdue.unwrap_or_else(|| (self.fill_with_tiny_skia(path, origin_px, target), target));
                tile.print(ink, target, letter);
            }
        }
    }

    /// `None` for a glyph that is too large for fontdue, or that it reads differently from the shaper.
    fn fill_with_fontdue(&self, id: u16, origin_px: Vec2, expected: Rect) -> Option<(Tile<1>, Rect)> {
        let font = self.fontdue.as_ref()?;
        let size_px = self.pixels_per_em * self.oversampling;
        let character = char::from_u32(code_point(id))?;
        let metrics = font.metrics(character, size_px);
        let size = UVec2::new(metrics.width as u32, metrics.height as u32);
        let min = Vec2::new(metrics.xmin as f32, -(metrics.ymin as f32) - size.y as f32);
        let target = Rect { min, max: min + size.as_vec2() }.placed(self.oversampling.recip(), origin_px);
        let slack = 1.25 / self.oversampling;
        let agrees = target.min.abs_diff_eq(expected.min, slack) && target.max.abs_diff_eq(expected.max, slack);
        (agrees && (1..=MAX_FONTDUE_PIXELS).contains(&(metrics.width * metrics.height)))
            .then(|| (Tile { size, bytes: font.rasterize(character, size_px).1 }.stretched(target), target))
    }

    fn fill_with_tiny_skia(&self, path: &Path, origin_px: Vec2, target: Rect) -> Tile<1> {
        let (corner, size) = target.touched();
        let offset = origin_px - corner.as_vec2();
        let transform =
            Transform::from_scale(self.pixels_per_em, self.pixels_per_em).post_translate(offset.x, offset.y);
        let filled = Mask::new(size.x, size.y).map(|mut mask| {
            mask.fill_path(path, FillRule::Winding, true, transform);
            mask.take()
        });
        Tile { size, bytes: filled.unwrap_or_default() }
    }
}

fn outline(tables: &FontRef, font: &skrifa::Font, id: u16) -> Option<Shape> {
    let mut elements = Vec::new();
    tables
        .outline_glyphs()
        .get(id.into())?
        .draw(DrawSettings::unhinted(Size::unscaled(), font.normalized_coords()), &mut elements)
        .ok()?;
    let mut builder = PathBuilder::new();
    // A contour of one point is an anchor for marks, and would only widen the bounds.
    for contour in elements.split(|element| *element == PathElement::Close).filter(|contour| contour.len() > 1) {
        for element in contour {
            match *element {
                PathElement::MoveTo { x, y } => builder.move_to(x, y),
                PathElement::LineTo { x, y } => builder.line_to(x, y),
                PathElement::QuadTo { cx0, cy0, x, y } => builder.quad_to(cx0, cy0, x, y),
                PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => builder.cubic_to(cx0, cy0, cx1, cy1, x, y),
                PathElement::Close => {}
            }
        }
        builder.close();
    }
    let em = f32::from(font.units_per_em()).recip();
    let path = builder.finish()?.transform(Transform::from_scale(em, -em))?;
    Some(Shape { bounds: path.compute_tight_bounds()?.to_non_zero_rect()?.into(), kind: Kind::Outline(path) })
}

/// A CBDT or sbix glyph, from its largest strike.
fn bitmap(font: &FontRef, id: u16) -> Option<Shape> {
    let glyph = font.bitmap_strikes().glyph_for_size(Size::unscaled(), id.into()).filter(|it| it.ppem_y > 0.0)?;
    let BitmapData::Png(png) = glyph.data else { return None };
    let picture = Encoded::borrow(png).decode(Fit::Within(MAX_BITMAP_SIDE)).ok()?.picture;
    let top =
        glyph.inner_bearing_y + if glyph.placement_origin == Origin::BottomLeft { picture.size.y as f32 } else { 0.0 };
    let drawing = Drawing::from_raster(&Tile::from_straight_rgba(picture.size, picture.rgba))?;
    let bounds = drawing.bounds.placed(glyph.ppem_y.recip(), Vec2::new(glyph.inner_bearing_x, -top) / glyph.ppem_y);
    Some(Shape { bounds, kind: Kind::Colour(drawing) })
}

/// A COLR glyph of either version, which usvg paints when it is the only text on a page.
fn layered(font: &ReducedFont, id: u16) -> Option<Shape> {
    const EM: f32 = 1000.0;
    const ORIGIN_EM: f32 = 8.0;
    let (origin, page, character) = (ORIGIN_EM * EM, 2.0 * ORIGIN_EM * EM, code_point(id));
    let svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{page}' height='{page}'>\
         <text x='{origin}' y='{origin}' font-size='{EM}'>&#{character};</text></svg>"
    );
    let tree = usvg::Tree::from_str(&svg, &usvg::Options::default(), &usvg::Resolvers { font, ..Default::default() });
    let drawing = Drawing::from_svg(tree.ok()?, COLOUR_TRIM_PRECISION)?;
    Some(Shape { bounds: drawing.bounds.placed(EM.recip(), Vec2::splat(-ORIGIN_EM)), kind: Kind::Colour(drawing) })
}

struct ReducedFont(FontData);

impl FontResolver for ReducedFont {
    fn select_font(&self, _: &usvg::Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(self.0.clone())
    }
}
