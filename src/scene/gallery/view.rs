//! Everything that is needed to draw one frame of the gallery.

use std::cmp::Ordering;
use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{DVec3, IVec2, Mat4, UVec2, Vec2};

use super::camera_view::{CameraView, Lens};
use super::detail::DetailView;
use super::widget::Widget;

/// The share of a trail that is left after a sixtieth of a second.
pub const AFTERIMAGE: f32 = 0.8;

/// The gallery at one instant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GalleryView {
    /// Seconds since the gallery began.
    pub time: f64,
    /// The size in pixels that everything on screen is measured in.
    pub frame: UVec2,
    /// From 0, far away, to 1.
    pub zoom: f32,
    /// The point in the middle of the frame.
    pub target: DVec3,
    /// Where the camera is.
    pub eye: DVec3,
    /// Takes a world position minus `eye` to Vulkan's clip space, where y runs down and w is the view depth.
    pub eye_relative_to_clip: Mat4,
    /// The pixels that one world unit covers at a view depth of 1.
    pub focal_px: f32,
    pub horizon_px: f32,
    /// While the camera moves fast: the same matrix as it was a moment ago, and how many seconds that was.
    pub earlier: Option<(Mat4, f32)>,
    /// The share of a trail that is left after a sixtieth of a second; 0 while a node is hovered or selected.
    pub afterimage: f32,
    /// From 0 to 1: how whole the scene is.
    pub integrity: f32,
    /// From 0 to 1: how far the landscape has faded out.
    pub darkness: f32,
    /// From 0 to 1: how far the landscape has dimmed and blurred behind an open photo.
    pub veil: f32,
    /// How thick the fog is; 1 is usual.
    pub fog: f32,
    /// The view depth from which distant lights stand in for nodes; none if there are no photos.
    pub hints_from: Option<f32>,
    /// The side of a plot, in world units.
    pub plot_size: f32,
    /// Whether photos fade in where they are, and nothing shimmers.
    pub reduces_motion: bool,
    /// The photo whose detail view is open or opening.
    pub selected: Option<usize>,
    /// The photo that is most likely to be opened next.
    pub foreseen: Option<usize>,
    /// How many photos match the filter and the visitor's choice.
    pub matches: usize,
    /// In drawing order. Some lie outside the frame.
    pub nodes: Vec<NodeView>,
    /// Far to near.
    pub labels: Vec<LabelView>,
    /// Any photo that is sliding out, and then the current one.
    pub details: ArrayVec<DetailView, 2>,
    pub widgets: Vec<Widget>,
    /// The captions' language; empty for the table's first.
    pub language: Arc<str>,
}

/// One node at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeView {
    /// Its slot in the pool. A slot changes its photo only while none of that shows.
    pub slot: usize,
    /// The cell whose first particle it sits on.
    pub cell: IVec2,
    /// Its middle in the world.
    pub world: DVec3,
    /// The number of its photo.
    pub photo: usize,
    /// Its middle, in pixels from the top left.
    pub screen: Vec2,
    /// Its view depth, in world units.
    pub depth: f32,
    /// The radius of its disc, with the growth of appearing, revealing and hovering.
    pub radius_px: f32,
    /// The same, were it not revealed.
    pub unrevealed_radius_px: f32,
    /// Its fade, times its presence at this zoom, times the integrity.
    pub opacity: f32,
    /// What its alpha is multiplied by: opacity and fog, lifted to exactly 1 by hover and selection.
    pub visibility: f32,
    /// From exactly 0, a light, to exactly 1, its photo. A selected node counts as hovered.
    pub hover: f32,
    /// The same, for a node that shows its photo by itself.
    pub reveal: f32,
    /// How far its photo has formed in the detail view, from 0 to 1.
    pub detail: f32,
}

impl NodeView {
    /// From 0, a light, to 1, its photo.
    pub fn photo_share(&self) -> f32 {
        self.hover.max(self.reveal)
    }

    /// Far to near, then the hovered one, then the selected one.
    pub fn draw_order(&self, other: &Self) -> Ordering {
        let layer = |node: &Self| [node.detail, node.hover, -node.depth, node.slot as f32];
        layer(self).partial_cmp(&layer(other)).unwrap_or(Ordering::Equal)
    }
}

/// A band's name, which stands in the landscape.
#[derive(Clone, Debug, PartialEq)]
pub struct LabelView {
    pub text: Arc<str>,
    /// The middle of its baseline, in pixels.
    pub screen: Vec2,
    /// Its type size, and the most that it may measure across.
    pub size_px: f32,
    pub widest_px: f32,
    pub opacity: f32,
}

impl GalleryView {
    /// The terrain alone, from the benchmark's camera, which looks along −z at `target`.
    pub fn of_terrain(time: f64, target: DVec3, zoom: f32, frame: UVec2) -> Self {
        let mut view = Self { time, afterimage: AFTERIMAGE, integrity: 1.0, fog: 1.0, ..Self::default() };
        view.look_through(&CameraView::new(Lens::BENCHMARK, target, zoom.into(), 0.0, frame));
        view
    }

    /// The seconds that drive the particles' twinkle and the nodes' smouldering.
    pub fn shimmer_time(&self) -> f64 {
        if self.reduces_motion { 0.0 } else { self.time }
    }

    pub(super) fn look_through(&mut self, camera_view: &CameraView) {
        (self.frame, self.zoom) = (camera_view.frame, camera_view.zoom as f32);
        (self.target, self.eye) = (camera_view.target, camera_view.eye);
        self.eye_relative_to_clip = camera_view.eye_relative_to_clip();
        (self.focal_px, self.horizon_px) = (camera_view.focal_px as f32, camera_view.horizon_px());
    }
}
