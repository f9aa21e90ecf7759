//! One node: a photo bound to a cell, and how far it has faded in, grown and opened.

use glam::{DVec3, FloatExt, IVec2};

use super::camera_view::CameraView;
use super::ease::{Eased, Pace};
use super::terrain;
use super::view::NodeView;

const HOVER_PACE: Pace = Pace::fade(0.08);
const APPEAR_PACE: Pace = Pace::fade(0.12);
const PRESENCE_PACE: Pace = Pace::fade(0.18);
const DETAIL_SECONDS: f64 = 0.5;
const PICKABLE_PRESENCE: f64 = 0.16;

/// A node's radius in the world is this over its distance, so it grows quickly as the eye comes near.
const RADIUS_TIMES_DISTANCE: f32 = 1150.0;
const HOVER_POP: f32 = 3.0;
// Radii on screen, as shares of the frame's height.
const SMALLEST_RADIUS: f32 = 14.0 / 1080.0;
const LARGEST_RADIUS: f32 = 40.0 / 1080.0;
const SMALLEST_HOVERED_RADIUS: f32 = 110.0 / 1080.0;

/// How much of the nodes shows at a zoom.
pub fn reveal(zoom: f64) -> f64 {
    zoom.smoothstep(0.7, 0.74)
}

/// The slots of the nodes that the visitor attends to.
#[derive(Clone, Copy, Default)]
pub struct Attention {
    pub hovered: Option<usize>,
    pub selected: Option<usize>,
}

/// A cell that can hold a node.
#[derive(Clone, Copy)]
pub struct Site {
    pub cell: IVec2,
    pub world: DVec3,
    pub density: f32,
    /// The same whenever the cell is met.
    pub hash: u64,
}

pub struct Node {
    pub site: Site,
    pub photo: usize,
    /// It is fading out, after which its slot is free.
    pub is_leaving: bool,
    /// The opacity, less the integrity.
    presence: Eased,
    appear: Eased,
    hover: Eased,
    /// Runs evenly from 0 to 1 while the detail view opens.
    opening: Eased,
}

impl Node {
    pub fn new(site: Site, photo: usize) -> Self {
        let unseen = Eased::default();
        let appear = Eased { value: 0.0, goal: 1.0 };
        Self { site, photo, is_leaving: false, presence: unseen, appear, hover: unseen, opening: unseen }
    }

    pub fn is_pickable(&self) -> bool {
        self.presence.value > PICKABLE_PRESENCE
    }

    /// Whether any of its photo shows, or is about to.
    pub fn shows_photo(&self) -> bool {
        self.hover.value > 0.0 || self.hover.goal > 0.0
    }

    /// Whether any of it shows, or is about to.
    pub fn is_visible(&self) -> bool {
        self.presence.value > 0.0 || self.presence.goal > 0.0 || self.shows_photo()
    }

    /// Sets the goals that [`Self::flow`] heads for.
    pub fn aim(&mut self, zoom: f64, is_hovered: bool, is_selected: bool) {
        self.presence.goal = if self.is_leaving { 0.0 } else { reveal(zoom) };
        self.opening.goal = is_selected.into();
        // A closing photo turns back into paper only when it is nearly a disc again.
        self.hover.goal = (is_hovered || is_selected || self.opening.value > 0.01).into();
    }

    pub fn flow(&mut self, seconds: f64) {
        self.presence.flow(seconds, PRESENCE_PACE);
        self.appear.flow(seconds, APPEAR_PACE);
        self.hover.flow(seconds, HOVER_PACE);
        self.opening.value = self.opening.value.move_towards(self.opening.goal, seconds / DETAIL_SECONDS);
    }

    pub fn arrive(&mut self) {
        [&mut self.presence, &mut self.appear, &mut self.hover, &mut self.opening].into_iter().for_each(Eased::arrive);
    }

    pub fn view(&self, slot: usize, camera_view: &CameraView, integrity: f32) -> NodeView {
        let Site { cell, world, density, .. } = self.site;
        let (screen, depth) = camera_view.project(world);
        let hover = self.hover.value as f32;
        let detail = self.opening.value.smoothstep(0.0, 1.0) as f32;

        let height_px = camera_view.frame.y as f32;
        let world_radius =
            RADIUS_TIMES_DISTANCE / world.distance(camera_view.eye) as f32 * 0.4.lerp(1.0, density.saturate());
        let idle =
            (world_radius * camera_view.focal_px as f32 / depth / height_px).clamp(SMALLEST_RADIUS, LARGEST_RADIUS);
        let grown = idle * (self.appear.value as f32).powi(10).max(0.08);
        let radius_px = grown.lerp((idle * HOVER_POP).max(SMALLEST_HOVERED_RADIUS), hover) * height_px;

        let opacity = self.presence.value as f32 * integrity;
        let lift = hover.max(detail);
        let visibility = opacity * terrain::fog(depth) * (1.0 - lift) + lift;
        let photo = self.photo;
        NodeView { slot, cell, world, photo, screen, depth, radius_px, opacity, visibility, hover, detail }
    }
}
