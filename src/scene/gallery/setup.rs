//! How a gallery begins and behaves.

use glam::{DVec2, UVec2};
use strum::{Display, EnumString, VariantNames};

use super::idle_decay::Neglect;
use super::interface::Style;

/// When a node shows its photo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Reveal {
    /// As `Hover` under a mouse, as `Near` under a finger and in the attract tour, and always during a visitor's choice.
    Auto,
    /// Only under the pointer.
    Hover,
    /// Around the pointer, the finger or the middle of the frame.
    Near,
    /// All the time.
    Always,
}

/// With none of `zoom`, `at` and `open` it flies in; with any, its first frame is settled.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// From 0 to 1. By default the zoom at which the flight ends.
    pub zoom: Option<f32>,
    /// The world (x, z) to look at, within `WORLD_RADIUS`. By default where the flight ends, or at the open photo.
    pub at: Option<DVec2>,
    /// A photo to show in the detail view.
    pub open: Option<usize>,
    /// About how many are in view in a 16:9 frame.
    pub nodes: u32,
    /// Decides the attract tour's way. From 1 on, it also moves the place where the tour begins.
    pub tour_seed: u64,
    /// Leaves out every motion that the visitor does not make: flights, glides and trails.
    pub reduces_motion: bool,
    /// The frame's size in pixels.
    pub frame: UVec2,
    pub behaviour: Behaviour,
}

/// The part that may change while it plays.
#[derive(Clone, Copy, Debug)]
pub struct Behaviour {
    /// From 0 to 1.
    pub integrity: f32,
    /// None keeps the integrity as it is.
    pub neglect: Option<Neglect>,
    /// After this long with no sign of a visitor, whatever is held, open or chosen has been left behind.
    pub quiet_seconds: f64,
    /// Whether the attract tour then begins.
    pub attracts: bool,
    /// Whether the invitation shows while nobody visits.
    pub invites: bool,
    pub sways: bool,
    pub reveal: Reveal,
    pub fog: f32,
    pub style: Style,
}
