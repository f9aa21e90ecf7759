//! Draws each widely blurred element once, as a small picture. resvg would blur it at every size, over all its region.

use filtra_types::Primitive;
use glam::{UVec2, Vec2};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{BlendMode, Node, Tree};

use super::Image;
use super::normalise::{Normalised, escaped};
use crate::core::math::Rect;
use crate::media::picture::Picture;

/// The picture is as fine as makes the blur's standard deviation this many pixels.
const DEVIATION_PX: f32 = 8.0;
/// A blur that needs a larger picture is too fine to gain anything.
const MAX_SIDE: f32 = 1024.0;

/// Returns whether anything was replaced. `tree` is what `svg` parses to.
pub fn replace_wide_blurs(svg: &mut Normalised, tree: &Tree) -> bool {
    let (length, mut replaced_from) = (svg.images.len(), usize::MAX);
    // From the end, so that earlier ranges stay valid. An element comes after those inside it, so it is seen first.
    for (id, range) in std::mem::take(&mut svg.filtered).into_iter().rev() {
        if range.end <= replaced_from
            && let Some((picture, area, transform)) = tree.node_by_id(&id).and_then(draw)
        {
            let (href, size) = (svg.add_image(Image::Drawn(picture)), area.size());
            let Transform { sx, kx, ky, sy, tx, ty } = transform;
            let image = format!(
                r#"<image id="{}" href="{href}" x="{}" y="{}" width="{}" height="{}" preserveAspectRatio="none" transform="matrix({sx} {ky} {kx} {sy} {tx} {ty})"/>"#,
                escaped(&id),
                area.min.x,
                area.min.y,
                size.x,
                size.y
            );
            replaced_from = range.start;
            svg.text.replace_range(range, &image);
        }
    }
    svg.images.len() > length
}

/// The picture, its place in the element's own units, and the element's transform.
fn draw(node: &Node) -> Option<(Picture, Rect, Transform)> {
    let Node::Group(group) = node else { return None };
    let Primitive::GaussianBlur(blur) = group.filters().last()?.nodes().last()?.primitive else { return None };
    // A clip or a mask would give the blur a sharp edge.
    let is_smooth = group.clip_path().is_none() && group.mask().is_none() && group.blend_mode() == BlendMode::Normal;
    let area = Rect::from(group.layer_bounding_box()?);
    let wanted = (area.size() * DEVIATION_PX / Vec2::new(blur.std_dev_x, blur.std_dev_y)).ceil();
    let size = Some(wanted.max(Vec2::splat(256.0))).filter(|size| is_smooth && size.max_element() <= MAX_SIDE)?;

    // `render_node` shifts by the absolute bounds and applies the element's own transform. Both are undone here.
    let (scale, shift) = (size / area.size(), node.abs_layer_bounding_box()?);
    let transform = Transform::from_scale(scale.x, scale.y).pre_translate(-area.min.x, -area.min.y);
    let transform = transform.pre_concat(group.transform().invert()?).pre_translate(shift.x(), shift.y());
    let UVec2 { x: width, y: height } = size.as_uvec2();
    let mut pixmap = Pixmap::new(width, height)?;
    resvg::render_node(node, transform, &mut pixmap.as_mut())?;
    Some((Picture { size: size.as_uvec2(), rgba: pixmap.take_demultiplied() }, area, group.transform()))
}
