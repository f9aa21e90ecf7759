//! Art that brings its own colours: logos and colour glyphs.

use glam::{UVec2, Vec2, Vec3};
use resvg::tiny_skia::{PixmapMut, Transform};
use resvg::usvg::{NonZeroRect, Tree};

use super::key;
use super::tile::Tile;
use crate::core::math::Rect;

pub const TRIM_PRECISION: u32 = 1024;
const FILTERED_TRIM_PRECISION: u32 = 256;

/// A picture trimmed to its ink.
pub struct Drawing {
    /// Where the ink lay in the SVG's units or the raster's pixels.
    pub bounds: Rect,
    source: Source,
}

enum Source {
    /// With the background colour that is removed from each rendering.
    Vector(Box<Tree>, Option<Vec3>),
    Raster(Tile<4>),
}

impl Drawing {
    /// Trims what shows on the SVG's page, to one part in `precision`. `None` if nothing shows.
    pub fn from_svg(tree: Tree, precision: u32) -> Option<Self> {
        let page = tree.size().to_non_zero_rect(0.0, 0.0).to_rect();
        let shapes = page.intersect(&tree.root().abs_layer_bounding_box()?.to_rect())?.to_non_zero_rect()?;
        Self::trimmed(Box::new(tree), None, shapes.into(), precision)
    }

    /// Without a background colour, given from 0 to 255. `None` if nothing else shows.
    pub fn keyed(self, background: Vec3) -> Option<Self> {
        match self.source {
            Source::Vector(tree, _) => Self::trimmed(tree, Some(background), self.bounds, TRIM_PRECISION),
            Source::Raster(raster) => Self::from_raster(&key::remove(&raster, background)),
        }
    }

    fn trimmed(tree: Box<Tree>, key: Option<Vec3>, within: Rect, precision: u32) -> Option<Self> {
        // A filter may draw on 25 times the area of the probe.
        let precision = if tree.filters().is_empty() { precision } else { precision.min(FILTERED_TRIM_PRECISION) };
        // Clips, masks and invisible shapes hide from geometry, so look at pixels, and then again more closely.
        let rough = visible_part(&tree, key, within, precision, 1.0)?;
        let bounds = visible_part(&tree, key, rough, precision, 0.0).unwrap_or(rough);
        Some(Self { bounds, source: Source::Vector(tree, key) })
    }

    /// `None` if every pixel is transparent.
    pub fn from_raster(raster: &Tile<4>) -> Option<Self> {
        let bounds = raster.ink_bounds()?;
        Some(Self { bounds, source: Source::Raster(raster.cropped(bounds)) })
    }

    /// The pixels that `target` touches, with the ink stretched over it.
    pub fn stretched(&self, target: Rect) -> Tile<4> {
        match &self.source {
            Source::Vector(tree, key) => render(tree, *key, self.bounds, target),
            Source::Raster(raster) => raster.stretched(target),
        }
    }
}

impl From<NonZeroRect> for Rect {
    fn from(rect: NonZeroRect) -> Self {
        Self { min: Vec2::new(rect.left(), rect.top()), max: Vec2::new(rect.right(), rect.bottom()) }
    }
}

/// `slack_px` allows for slivers too thin to mark a pixel of the probe.
fn visible_part(tree: &Tree, key: Option<Vec3>, within: Rect, precision: u32, slack_px: f32) -> Option<Rect> {
    let probe = Rect { min: Vec2::ZERO, max: UVec2::splat(precision).as_vec2() };
    let found = render(tree, key, within, probe).ink_bounds()?;
    let pixel = within.size() / probe.max;
    let [min, max] =
        [found.min - slack_px, found.max + slack_px].map(|at| within.min + at.clamp(probe.min, probe.max) * pixel);
    Some(Rect { min, max })
}

fn render(tree: &Tree, key: Option<Vec3>, part: Rect, target: Rect) -> Tile<4> {
    let (corner, size) = target.touched();
    let scale = target.size() / part.size();
    let offset = target.min - corner.as_vec2() - part.min * scale;
    let mut bytes = vec![0; size.element_product() as usize * 4];
    if let Some(mut pixmap) = PixmapMut::from_bytes(&mut bytes, size.x, size.y) {
        resvg::render(tree, Transform::from_row(scale.x, 0.0, 0.0, scale.y, offset.x, offset.y), &mut pixmap);
    }
    let tile = Tile { size, bytes };
    match key {
        Some(background) => key::remove(&tile, background),
        None => tile,
    }
}
