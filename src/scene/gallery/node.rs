//! One node: a light on a site, and how far it has faded in and turned into its photo.

use glam::FloatExt;

use super::camera_view::CameraView;
use super::ease::{Eased, Pace};
use super::sites::Site;
use super::terrain;
use super::view::NodeView;

const HOVER_PACE: Pace = Pace::fade(0.08);
const APPEAR_PACE: Pace = Pace::fade(0.12);
const PRESENCE_PACE: Pace = Pace::fade(0.18);
const REVEAL_PACE: Pace = Pace::fade(0.11);
/// A photo that is being replaced goes quickly.
const REPLACING_PACE: Pace = Pace::fade(0.04);
const PICKABLE_PRESENCE: f64 = 0.16;

/// A node's radius in the world is this over its distance, so it grows quickly as the eye comes near.
const RADIUS_TIMES_DISTANCE: f32 = 800.0;
const HOVER_POP: f32 = 3.0;
/// A revealed photo's radius, as a share of a plot.
const REVEALED_SHARE: f32 = 0.22;
// The least and greatest radii on screen, as shares of the frame's shorter side.
const IDLE_RADII: [f32; 2] = [7.0 / 1080.0, 18.0 / 1080.0];
const REVEALED_RADII: [f32; 2] = [20.0 / 1080.0, 92.0 / 1080.0];
const SMALLEST_HOVERED_RADIUS: f32 = 110.0 / 1080.0;

/// How much of the nodes shows at a zoom.
pub fn presence_at(zoom: f64) -> f64 {
    zoom.smoothstep(0.7, 0.74)
}

/// What the look of every node depends on.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub camera_view: &'a CameraView,
    pub integrity: f32,
    pub fog: f32,
    pub plot_size: f32,
}

pub struct Node {
    pub site: Site,
    pub photo: usize,
    /// The photo that its site holds now. It takes over once the node is a light again.
    pub due_photo: Option<usize>,
    /// It is fading out, after which its slot is free.
    pub is_leaving: bool,
    /// The opacity, less the integrity.
    presence: Eased,
    appear: Eased,
    hover: Eased,
    reveal: Eased,
}

impl Node {
    pub fn new(site: Site, photo: usize) -> Self {
        let (unseen, appear) = (Eased::default(), Eased { value: 0.0, goal: 1.0 });
        let due_photo = Some(photo);
        Self { site, photo, due_photo, is_leaving: false, presence: unseen, appear, hover: unseen, reveal: unseen }
    }

    pub fn is_pickable(&self) -> bool {
        self.presence.value > PICKABLE_PRESENCE && self.is_current()
    }

    /// Whether it is hovered or selected, or has only just been.
    pub fn has_attention(&self) -> bool {
        self.hover.value > 0.0 || self.hover.goal > 0.0
    }

    pub fn is_revealed(&self) -> bool {
        self.reveal.goal > 0.0
    }

    /// Whether any of it shows, or is about to.
    pub fn is_visible(&self) -> bool {
        self.presence.value > 0.0 || self.presence.goal > 0.0 || self.has_attention()
    }

    /// Sets the goals that [`Self::flow`] heads for.
    pub fn aim(&mut self, zoom: f64, is_hovered: bool, is_revealed: bool) {
        if self.hover.value + self.reveal.value == 0.0 {
            self.photo = self.due_photo.unwrap_or(self.photo);
        }
        self.presence.goal = if self.is_leaving || self.due_photo.is_none() { 0.0 } else { presence_at(zoom) };
        self.hover.goal = is_hovered.into();
        self.reveal.goal = (is_revealed && self.is_current() && self.presence.goal > 0.0).into();
    }

    pub fn flow(&mut self, seconds: f64) {
        self.presence.flow(seconds, PRESENCE_PACE);
        self.appear.flow(seconds, APPEAR_PACE);
        self.hover.flow(seconds, HOVER_PACE);
        self.reveal.flow(seconds, if self.is_current() { REVEAL_PACE } else { REPLACING_PACE });
    }

    pub fn arrive(&mut self) {
        [&mut self.presence, &mut self.appear, &mut self.hover, &mut self.reveal].into_iter().for_each(Eased::arrive);
    }

    pub fn view(&self, slot: usize, Surroundings { camera_view, integrity, fog, plot_size }: Surroundings) -> NodeView {
        let Site { cell, world, density, .. } = self.site;
        let (screen, depth) = camera_view.project(world);
        let (hover, reveal) = (self.hover.value as f32, self.reveal.value as f32);

        let unit_px = camera_view.frame.min_element() as f32;
        let on_screen = |radius: f32, [least, greatest]: [f32; 2]| {
            (radius * camera_view.focal_px as f32 / depth / unit_px).clamp(least, greatest)
        };
        let world_radius =
            RADIUS_TIMES_DISTANCE / world.distance(camera_view.eye) as f32 * 0.4.lerp(1.0, density.saturate());
        let idle = on_screen(world_radius, IDLE_RADII);
        let grown = idle * (self.appear.value as f32).powi(10).max(0.08);
        let revealed = grown.lerp(on_screen(REVEALED_SHARE * plot_size, REVEALED_RADII), reveal);
        let hovered = (idle * HOVER_POP).max(SMALLEST_HOVERED_RADIUS);
        let [radius_px, unrevealed_radius_px] = [revealed, grown].map(|radius| radius.lerp(hovered, hover) * unit_px);

        let opacity = self.presence.value as f32 * integrity;
        let visibility = (opacity * terrain::fog(depth, fog).lerp(1.0, reveal)).lerp(1.0, hover);
        let photo = self.photo;
        NodeView {
            slot,
            cell,
            world,
            photo,
            screen,
            depth,
            radius_px,
            unrevealed_radius_px,
            opacity,
            visibility,
            hover,
            reveal,
            detail: 0.0,
        }
    }

    fn is_current(&self) -> bool {
        self.due_photo == Some(self.photo)
    }
}
