//! Which node a pointer, a finger or a key means. Places are in pixels.

use glam::Vec2;

use super::view::NodeView;

/// The topmost node whose disc covers a pixel. No disc counts as smaller than `least_radius_px`.
pub fn covering(nodes: impl Iterator<Item = NodeView>, pixel: Vec2, least_radius_px: f32) -> Option<NodeView> {
    nodes.filter(|node| node.screen.distance(pixel) <= node.radius_px.max(least_radius_px)).max_by(NodeView::draw_order)
}

/// The node whose middle is nearest to a pixel, if any is within reach.
pub fn nearest(nodes: impl Iterator<Item = NodeView>, pixel: Vec2, reach_px: f32) -> Option<NodeView> {
    let distances = nodes.map(|node| (node.screen.distance(pixel), node));
    distances.filter(|&(distance, _)| distance <= reach_px).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, node)| node)
}

/// The node `steps` places to the right of the one in a slot, going round at the ends.
pub fn beside(nodes: impl Iterator<Item = NodeView>, slot: usize, steps: isize) -> Option<NodeView> {
    let mut row = Vec::from_iter(nodes);
    row.sort_by(|a, b| a.screen.x.total_cmp(&b.screen.x));
    let place = row.iter().position(|node| node.slot == slot)? as isize;
    Some(row[(place + steps).rem_euclid(row.len() as isize) as usize])
}
