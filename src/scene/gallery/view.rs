//! Everything that is needed to draw one frame of the gallery.

use arrayvec::ArrayVec;
use glam::{DVec3, IVec2, Mat4, UVec2, Vec2};

use super::camera_view::CameraView;

/// The share of a trail that is left after a sixtieth of a second.
pub const AFTERIMAGE: f32 = 0.8;

/// The gallery at one instant.
#[derive(Clone, Debug, PartialEq)]
pub struct GalleryView {
    /// Seconds since the gallery began.
    pub time: f64,
    /// The size in pixels that `focal_px` and the nodes are measured in.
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
    /// The share of a trail that is left after a sixtieth of a second; 0 while any photo shows.
    pub afterimage: f32,
    /// From 0 to 1: how whole the scene is.
    pub integrity: f32,
    /// From 0 to 1: how far the whole picture has faded to black.
    pub darkness: f32,
    /// Whether photos fade in where they are, and nothing shimmers.
    pub reduces_motion: bool,
    /// The photo whose detail view is open or opening.
    pub selected: Option<usize>,
    /// In drawing order. Some lie outside the frame.
    pub nodes: NodeViews,
}

/// Held in place, so that a frame allocates nothing.
pub type NodeViews = ArrayVec<NodeView, POOL>;

/// One node at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeView {
    /// Its slot in the pool, below [`POOL`]. A slot changes its photo only while it is invisible.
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
    /// The radius of its disc, with the growth of appearing and of hovering.
    pub radius_px: f32,
    /// Its fade, times the reveal by zoom, times the integrity.
    pub opacity: f32,
    /// What its alpha is multiplied by: opacity and fog, lifted to exactly 1 by hover and selection.
    pub visibility: f32,

    /// From exactly 0, paper, to exactly 1, photo. A selected node counts as hovered.
    pub hover: f32,
    /// From exactly 0, a disc, to exactly 1, the detail view. Already eased.
    pub detail: f32,
}

impl GalleryView {
    /// The terrain alone, from a camera that looks along −z at `target`.
    pub fn of_terrain(time: f64, target: DVec3, zoom: f32, frame: UVec2) -> Self {
        Self::through(&CameraView::new(target, zoom.into(), 0.0, frame), time)
    }

    /// The seconds that drive the particles' twinkle and the nodes' smouldering.
    pub fn shimmer_time(&self) -> f64 {
        if self.reduces_motion { 0.0 } else { self.time }
    }

    pub(super) fn through(camera_view: &CameraView, time: f64) -> Self {
        Self {
            time,
            frame: camera_view.frame,
            zoom: camera_view.zoom as f32,
            target: camera_view.target,
            eye: camera_view.eye,
            eye_relative_to_clip: camera_view.eye_relative_to_clip(),
            focal_px: camera_view.focal_px as f32,
            afterimage: AFTERIMAGE,
            integrity: 1.0,
            darkness: 0.0,
            reduces_motion: false,
            selected: None,
            nodes: NodeViews::new(),
        }
    }
}

/// How many nodes there can be at once, whatever the number of photos.
pub const POOL: usize = 64;
