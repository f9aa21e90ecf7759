//! A view as one line of JSON, for scripts and tests that need no pixels.

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3Swizzles};
use serde::Serialize;

use super::view::{GalleryView, NodeView};

#[derive(Serialize)]
struct Line<'a> {
    time: f64,
    zoom: f32,
    target: DVec2,
    afterimage: f32,
    selected: Option<String>,
    nodes: Vec<TracedNode>,
    matches: usize,
    magnification: f32,
    labels: Vec<TracedText<'a>>,
    controls: Vec<TracedText<'a>>,
}

#[derive(Serialize)]
struct TracedText<'a> {
    text: &'a str,
    screen: Vec2,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<&'static str>,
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
    reveal: f32,
}

impl GalleryView {
    /// This frame's line of a `--trace` file, without the line break. `name` gives a photo's file name.
    pub fn trace_line<Name: Into<String>>(&self, name: impl Fn(usize) -> Name) -> String {
        let name = |photo| name(photo).into();
        let node = |&NodeView { cell, world, photo, screen, radius_px, opacity, hover, reveal, .. }: &NodeView| {
            TracedNode { cell, world, photo: name(photo), screen, radius: radius_px, opacity, hover, reveal }
        };
        let line = Line {
            // A sum of frame times is off in its last digits, and scripts look for round times.
            time: (self.time * 1e6).round() / 1e6,
            zoom: self.zoom,
            target: self.target.xz(),
            afterimage: self.afterimage,
            selected: self.selected.map(name),
            nodes: self.nodes.iter().map(node).collect(),
            matches: self.matches,
            magnification: self.details.last().map_or(1.0, |detail| detail.magnification),
            labels: self
                .labels
                .iter()
                .map(|it| TracedText { text: &it.text, screen: it.screen, action: None })
                .collect(),
            controls: self
                .widgets
                .iter()
                .filter(|it| it.text.is_some() || it.action.is_some())
                .map(|it| TracedText {
                    text: it.text.as_deref().unwrap_or_default(),
                    screen: it.rect.centre(),
                    action: it.action.map(Into::into),
                })
                .collect(),
        };
        serde_json::to_string(&line).expect("numbers and strings always serialise")
    }
}
