//! A view as one line of JSON, for scripts and tests that need no pixels.

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3Swizzles};
use serde::Serialize;

use super::view::{GalleryView, NodeView};

#[derive(Serialize)]
struct Line {
    time: f64,
    zoom: f32,
    target: DVec2,
    afterimage: f32,
    selected: Option<String>,
    nodes: Vec<TracedNode>,
}

#[derive(Serialize)]
struct TracedNode {
    cell: IVec2,
    world: DVec3,
    photo: String,
    screen: Vec2,
    radius: f32,
    opacity: f32,
    hover: f32,
}

impl GalleryView {
    /// This frame's line of a `--trace` file, without the line break. `name` gives a photo's file name.
    pub fn trace_line<Name: Into<String>>(&self, name: impl Fn(usize) -> Name) -> String {
        let name = |photo| name(photo).into();
        let node = |&NodeView { cell, world, photo, screen, radius_px, opacity, hover, .. }: &NodeView| TracedNode {
            cell,
            world,
            photo: name(photo),
            screen,
            radius: radius_px,
            opacity,
            hover,
        };
        let line = Line {
            // A sum of frame times is off in its last digits, and scripts look for round times.
            time: (self.time * 1e6).round() / 1e6,
            zoom: self.zoom,
            target: self.target.xz(),
            afterimage: self.afterimage,
            selected: self.selected.map(name),
            nodes: self.nodes.iter().map(node).collect(),
        };
        serde_json::to_string(&line).expect("numbers and strings always serialise")
    }
}
