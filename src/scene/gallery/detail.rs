//! Where the detail view puts a photo and its caption.

use glam::{FloatExt, UVec2, Vec2};

use super::view::NodeView;

// Shares of the frame's shorter side.
const MARGIN: f32 = 0.05;
const CAPTION_GAP: f32 = 0.025;
const CORNER_RADIUS: f32 = 0.006;
const LONGEST_CAPTION_LINE: f32 = 1.1;

/// The detail view at one stage of its growth, in pixels from the top left of the frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DetailLayout {
    /// The middle of the photo's rectangle.
    pub centre: Vec2,
    /// The size of that rectangle.
    pub size: Vec2,
    /// The radius of its corners. At first it is half the size, which makes the node's disc.
    pub corner_radius: f32,

    /// The middle of the caption's top edge.
    pub caption_top: Vec2,
    /// The caption fades in as the photo comes to rest.
    pub caption_opacity: f32,
}

impl DetailLayout {
    /// The widths in pixels at which to wrap a caption: one that is easy to read, and the widest.
    pub fn caption_widths(frame: UVec2) -> [f32; 2] {
        let unit = frame.min_element() as f32;
        let widest = frame.x as f32 - 2.0 * MARGIN * unit;
        [1.0, 1.5].map(|times| widest.min(times * LONGEST_CAPTION_LINE * unit))
    }

    /// The share of a photo's width and height that fills the rectangle, about its middle. At last it is (1, 1).
    pub fn crop(&self, photo_size: Vec2) -> Vec2 {
        let scale = self.size / photo_size;
        scale / scale.max_element()
    }

    /// Grows a node's disc by its `detail` into a photo whose width is `aspect` times its height.
    /// `caption_height_px` is 0 where there is no caption.
    pub fn new(frame: UVec2, aspect: f32, caption_height_px: f32, node: &NodeView) -> Self {
        let (frame, unit) = (frame.as_vec2(), frame.min_element() as f32);
        let gap = CAPTION_GAP * unit;
        let footer = if caption_height_px > 0.0 { gap + caption_height_px } else { 0.0 };
        let room = (frame - 2.0 * MARGIN * unit - Vec2::Y * footer).max(Vec2::ONE);
        let shape = Vec2::new(aspect, 1.0);

        let centre = node.screen.lerp((frame - Vec2::Y * footer) / 2.0, node.detail);
        let size = Vec2::splat(2.0 * node.radius_px).lerp(shape * (room / shape).min_element(), node.detail);

        Self {
            centre,
            size,
            corner_radius: (size.min_element() / 2.0).lerp(CORNER_RADIUS * unit, node.detail),

            caption_top: centre + Vec2::Y * (size.y / 2.0 + gap),
            caption_opacity: node.detail.smoothstep(0.75, 1.0),
        }
    }
}
