//! Decides which particle of one text becomes which particle of the next.

use glam::Vec2;

use crate::core::math::Rect;

/// Reorders two equally long sets so that like places pair up and neighbours stay neighbours.
///
/// Both are cut in half along the same axis, again and again; halves that correspond stay together.
pub fn pair_up<T: Send>(from: &mut [T], to: &mut [T], position: &(impl Fn(&T) -> Vec2 + Sync)) {
    if from.len() < 2 {
        return;
    }
    let extent = |set: &[T]| set.iter().fold(Rect::EMPTY, |bounds, item| bounds.including(position(item))).size();
    let axis = (extent(from) + extent(to)).max_position();
    let half = from.len() / 2;
    for set in [&mut *from, &mut *to] {
        set.select_nth_unstable_by(half, |a, b| {
            let (a, b) = (position(a), position(b));
            a[axis].total_cmp(&b[axis]).then(a[1 - axis].total_cmp(&b[1 - axis]))
        });
    }
    let ((from_low, from_high), (to_low, to_high)) = (from.split_at_mut(half), to.split_at_mut(half));
    rayon::join(|| pair_up(from_low, to_low, position), || pair_up(from_high, to_high, position));
}
