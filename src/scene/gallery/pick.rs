//! Which node a pointer, a finger or a key means. Nodes come in drawing order, and places are in pixels.

use glam::Vec2;

use super::view::NodeView;

/// The topmost node whose disc covers a pixel.
pub fn covering(nodes: &[NodeView], pixel: Vec2) -> Option<usize> {
    nodes.iter().rfind(|node| node.screen.distance(pixel) <= node.radius_px).map(|node| node.slot)
}

/// The node whose middle is nearest to a pixel, if any is within reach.
pub fn nearest(nodes: &[NodeView], pixel: Vec2, reach_px: f32) -> Option<usize> {
    let distances = nodes.iter().map(|node| (node.screen.distance(pixel), node.slot));
    distances.filter(|&(distance, _)| distance <= reach_px).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, slot)| slot)
}

/// The node `steps` places to the right of another, going round at the ends.
pub fn beside(nodes: &[NodeView], slot: usize, steps: isize) -> Option<usize> {
    let mut row = nodes.to_vec();
    row.sort_by(|a, b| a.screen.x.total_cmp(&b.screen.x));
    let place = row.iter().position(|node| node.slot == slot)? as isize;
    Some(row[(place + steps).rem_euclid(row.len() as isize) as usize].slot)
}
