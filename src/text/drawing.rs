//! Art that brings its own colours: logos and colour glyphs.

use glam::{UVec2, Vec2};
use resvg::tiny_skia::{PixmapMut, Transform};
use resvg::usvg::{NonZeroRect, Tree};

use super::tile::Tile;
use crate::math::Rect;

/// A picture trimmed to its ink.
pub struct Drawing {
    /// Where the ink lay in the SVG's units or the raster's pixels.
    pub bounds: Rect,
    source: Source,
}

enum Source {
    Vector(Box<Tree>),
    Raster(Tile<4>),
}

impl Drawing {
    /// Trims what shows on the SVG's page, to one part in `precision`. `None` if nothing shows.
    pub fn from_svg(tree: Tree, precision: u32) -> Option<Self> {
        let page = tree.size().to_non_zero_rect(0.0, 0.0).to_rect();
        let shapes = page.intersect(&tree.root().abs_layer_bounding_box()?.to_rect())?.to_non_zero_rect()?;
        // Clips, masks and invisible shapes hide from geometry, so look at pixels, and then again more closely.
        let rough = visible_part(&tree, shapes.into(), precision, 1.0)?;
        let bounds = visible_part(&tree, rough, precision, 0.0).unwrap_or(rough);
        Some(Self { bounds, source: Source::Vector(Box::new(tree)) })
    }

    /// `None` if every pixel is transparent.
    pub fn from_raster(raster: &Tile<4>) -> Option<Self> {
        let bounds = raster.ink_bounds()?;
        Some(Self { bounds, source: Source::Raster(raster.cropped(bounds)) })
    }

    /// The pixels that `target` touches, with the ink stretched over it.
    pub fn stretched(&self, target: Rect) -> Tile<4> {
        match &self.source {
            Source::Vector(tree) => render(tree, self.bounds, target),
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
fn visible_part(tree: &Tree, within: Rect, precision: u32, slack_px: f32) -> Option<Rect> {
    let probe = Rect { min: Vec2::ZERO, max: UVec2::splat(precision).as_vec2() };
    let found = render(tree, within, probe).ink_bounds()?;
    let pixel = within.size() / probe.max;
    let [min, max] =
        [found.min - slack_px, found.max + slack_px].map(|at| within.min + at.clamp(probe.min, probe.max) * pixel);
    Some(Rect { min, max })
}

fn render(tree: &Tree, part: Rect, target: Rect) -> Tile<4> {
    let (corner, size) = target.touched();
    let scale = target.size() / part.size();
    let offset = target.min - corner.as_vec2() - part.min * scale;
    let mut bytes = vec![0; size.element_product() as usize * 4];
    if let Some(mut pixmap) = PixmapMut::from_bytes(&mut bytes, size.x, size.y) {
        resvg::render(tree, Transform::from_row(scale.x, 0.0, 0.0, scale.y, offset.x, offset.y), &mut pixmap);
    }
    Tile { size, bytes }
}
