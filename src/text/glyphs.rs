//! The shapes of one face's glyphs, and how each kind is drawn.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use cosmic_text::skrifa::instance::Size;
use cosmic_text::skrifa::{self, MetadataProvider};
use glam::{UVec2, Vec2};
use resvg::tiny_skia::PathBuilder;
use resvg::usvg::{self, FontData, FontKey, FontResolver};
use swash::scale::{ScaleContext, Scaler, StrikeWith};
use swash::zeno::{Command, Mask, PathData, Transform};

use super::Ink;
use super::cmap::{Tables, code_point};
use super::drawing::Drawing;
use super::layout::Face;
use super::tile::Tile;
use crate::math::Rect;

/// fontdue indexes its pixels with `f32`, and writes unchecked: stay well below 2^24.
const MAX_FONTDUE_PIXELS: usize = 1 << 22;
/// swash allocates whatever a bitmap's header asks for, even a damaged one.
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
    Outline(Vec<Command>),
    Colour(Drawing),
}

impl Glyphs {
    pub fn new(face: &Face) -> Result<Self> {
        let tables = skrifa::FontRef::from_index(face.font.data(), face.index).ok().context("a font is damaged")?;
        let (shared, used) = (Tables::of(&tables), Vec::from_iter(face.glyphs_used.iter().copied()));
        let font = LazyCell::new(|| ReducedFont(FontData::new(shared.reduced_font(&used), 0)));
        let units_per_em = f32::from(face.font.metrics().units_per_em);
        let mut context = ScaleContext::new();
        let mut scaler = context.builder(face.font.as_swash()).variations([("wght", f32::from(face.weight))]).build();
        let shapes = face.glyphs_used.iter().filter_map(|&id| {
            let layered = tables.color_glyphs().get(id.into()).and_then(|_| layered(&font, id));
            let shape =
                layered.or_else(|| bitmap(&tables, &mut scaler, id)).or_else(|| outline(&mut scaler, id, units_per_em));
            Some((id, shape?))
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
                    by_fontdue.unwrap_or_else(|| (self.fill_with_swash(path, origin_px, target), target));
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

    fn fill_with_swash(&self, path: &[Command], origin_px: Vec2, target: Rect) -> Tile<1> {
        let (corner, size) = target.touched();
        let offset = origin_px - corner.as_vec2();
        let transform = Transform::scale(self.pixels_per_em, self.pixels_per_em).then_translate(offset.x, offset.y);
        Tile { size, bytes: Mask::new(path).transform(Some(transform)).size(size.x, size.y).render().0 }
    }
}

fn outline(scaler: &mut Scaler, id: u16, units_per_em: f32) -> Option<Shape> {
    let mut outline = scaler.scale_outline(id)?;
    outline.transform(&Transform::scale(units_per_em.recip(), -units_per_em.recip()));
    let path: Vec<_> = outline.path().commands().collect();
    Some(Shape { bounds: tight_bounds(&path)?, kind: Kind::Outline(path) })
}

/// swash's own bounds take in the control points.
fn tight_bounds(path: &[Command]) -> Option<Rect> {
    let mut builder = PathBuilder::new();
    for contour in path.split(|command| *command == Command::Close).filter(|contour| contour.len() > 1) {
        for command in contour {
            match *command {
                Command::MoveTo(to) => builder.move_to(to.x, to.y),
                Command::LineTo(to) => builder.line_to(to.x, to.y),
                Command::QuadTo(a, to) => builder.quad_to(a.x, a.y, to.x, to.y),
                Command::CurveTo(a, b, to) => builder.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
                Command::Close => builder.close(),
            }
        }
    }
    Some(builder.finish()?.compute_tight_bounds()?.to_non_zero_rect()?.into())
}

/// A CBDT or sbix glyph, from its largest strike.
fn bitmap(font: &skrifa::FontRef, scaler: &mut Scaler, id: u16) -> Option<Shape> {
    let largest = font.bitmap_strikes().glyph_for_size(Size::unscaled(), id.into());
    let pixels_per_em = largest.filter(|it| it.width.max(it.height) <= MAX_BITMAP_SIDE && it.ppem_y > 0.0)?.ppem_y;
    let image = scaler.scale_color_bitmap(id, StrikeWith::LargestSize)?;
    let place = image.placement;
    let drawing = Drawing::from_raster(&Tile::from_straight_rgba(UVec2::new(place.width, place.height), image.data))?;
    let corner = Vec2::new(place.left as f32, -place.top as f32);
    let bounds = drawing.bounds.placed(pixels_per_em.recip(), corner / pixels_per_em);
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
