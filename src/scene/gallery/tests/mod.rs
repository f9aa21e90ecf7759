mod attract;
mod camera;
mod changes;
mod detail;
mod interface;
mod long_runs;
mod nodes;
mod places;
mod pool;
mod presence;
mod terrain;
mod touch;

use std::sync::Arc;

use super::camera::WORLD_RADIUS;
use glam::{DVec2, UVec2};
use glam::{DVec3, IVec2, Vec2, Vec4Swizzles, uvec2};

use super::arrangement::Request;
use super::arranger::Arranger;
use super::idle_decay::Neglect;
use super::interface::Style;
use super::setup::Behaviour;
use super::state::History;
pub use super::view::NodeView;
use super::*;
use crate::core::input::{Button, Event, Key};
use crate::media::album::PhotoLibrary;

/// What tests vary of a gallery.
#[derive(Clone, Copy)]
pub struct Setup {
    pub photos: usize,
    pub table: fn(usize) -> String,
    pub zoom: Option<f32>,
    pub at: Option<DVec2>,
    pub open: Option<usize>,
    pub nodes: u32,
    pub arrange: Arrange,
    pub reveal: Reveal,
    pub integrity: f32,
    pub neglect: Option<Neglect>,
    pub attracts: bool,
    pub sways: bool,
    pub style: Style,
    pub reduces_motion: bool,
    pub seed: u64,
    pub frame: UVec2,
}

impl Setup {
    pub fn start(self) -> GalleryState {
        self.start_with(&self.library(), History::default())
    }

    fn library(self) -> Arc<PhotoLibrary> {
        let library = PhotoLibrary::empty();
        library.pretend(0..self.photos, &(self.table)(self.photos), &[]);
        library
    }

    fn start_with(self, library: &Arc<PhotoLibrary>, history: History) -> GalleryState {
        let Self {
            zoom,
            at,
            open,
            nodes,
            arrange,
            reveal,
            integrity,
            neglect,
            attracts,
            sways,
            style,
            reduces_motion,
            seed,
            frame,
            ..
        } = self;
        let mut arranger = Arranger::new(library.clone(), Request { arrange, seed, ..Request::default() }, false);
        arranger.follows = true;
        let behaviour = Behaviour {
            integrity,
            neglect,
            quiet_seconds: 45.0,
            attracts,
            invites: attracts,
            sways,
            reveal,
            fog: 1.0,
            style,
        };
        GalleryState::new(
            setup::Setup { zoom, at, open, nodes, tour_seed: 0, reduces_motion, frame, behaviour },
            arranger,
            history,
        )
    }
}

/// Photos of seven decades and five tags, in two languages.
fn archive(photos: usize) -> String {
    let row =
        |photo: usize| format!("{photo:05}.jpg,Photo {photo},{},{},Image {photo}\n", year_of(photo), TAGS[photo % 5]);
    "file,title,date,tags,title_fr\n".to_owned() + &String::from_iter((0..photos).map(row))
}

const TAGS: [&str; 5] = ["harbour", "market", "railway", "school", "École"];

fn year_of(photo: usize) -> usize {
    1920 + photo * 37 % 69
}

const FRAME: UVec2 = uvec2(1920, 1080);
const PORTRAIT: UVec2 = uvec2(1080, 1920);
const MIDDLE: Vec2 = Vec2::splat(0.5);
const FLYING: Setup = Setup {
    photos: 100,
    zoom: None,
    at: None,
    open: None,
    integrity: 1.0,
    neglect: None,
    table: |_| String::new(),
    nodes: 12,
    arrange: Arrange::Shuffle,
    reveal: Reveal::Hover,
    sways: false,
    style: Style { is_on: true, text_size: 24.0, reach: DVec2::Y },
    attracts: false,
    reduces_motion: false,
    seed: 1,
    frame: FRAME,
};
pub const NEAR: Setup = Setup { zoom: Some(0.9), ..FLYING };
const PRESS: Event = Event::Press { button: Button::Left };
const RELEASE: Event = Event::Release { button: Button::Left };

/// Someone at a gallery that runs at 60 frames a second, and every frame they saw.
struct Visit {
    gallery: GalleryState,
    library: Arc<PhotoLibrary>,
    frames: Vec<GalleryView>,
}

impl Visit {
    fn new(setup: Setup) -> Self {
        let library = setup.library();
        let gallery = setup.start_with(&library, History::default());
        Self { frames: vec![gallery.view()], gallery, library }
    }

    fn view(&self) -> GalleryView {
        self.gallery.view()
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        events.into_iter().for_each(|event| self.gallery.handle(event));
        self
    }

    /// Sends events before each frame, given the share of the time that the frame completes.
    fn during<E: IntoIterator<Item = Event>>(&mut self, seconds: f64, events: impl Fn(f32) -> E) -> &mut Self {
        let count = (seconds * 60.0).round() as u32;
        for frame in 1..=count {
            self.send(events(frame as f32 / count as f32));
            self.gallery.advance(1.0 / 60.0);
            self.frames.push(self.view());
        }
        self
    }

    fn wait(&mut self, seconds: f64) -> GalleryView {
        self.during(seconds, |_| []).view()
    }

    fn point(&mut self, at: Vec2) -> &mut Self {
        self.send([Event::PointerMove { at }])
    }

    fn click(&mut self, at: Vec2) -> &mut Self {
        self.point(at).send([PRESS, RELEASE])
    }

    fn tap(&mut self, id: u64, at: Vec2) -> &mut Self {
        self.send([Event::TouchStart { id, at }, Event::TouchEnd { id }])
    }

    /// Taps the control with this text or action.
    fn press(&mut self, name: &str) -> &mut Self {
        let view = self.view();
        let is_named = |it: &&widget::Widget| {
            it.action.is_some_and(|action| <&str>::from(action) == name || it.text.as_deref() == Some(name))
        };
        let widget = view.widgets.iter().find(is_named).unwrap_or_else(|| panic!("no {name} in {:?}", texts(&view)));
        self.tap(9, widget.rect.centre() / view.frame.as_vec2())
    }

    fn swipe(&mut self, id: u64, from: Vec2, to: Vec2) -> &mut Self {
        self.send([Event::TouchStart { id, at: from }])
            .during(0.3, |share| [Event::TouchMove { id, at: from.lerp(to, share) }]);
        self.send([Event::TouchEnd { id }])
    }

    fn stroke(&mut self, key: Key) -> &mut Self {
        self.send([Event::KeyDown { key }, Event::KeyUp { key }])
    }

    fn hold(&mut self, key: Key, seconds: f64) -> &mut Self {
        self.send([Event::KeyDown { key }]).wait(seconds);
        self.send([Event::KeyUp { key }])
    }

    /// Leaves the button down.
    fn drag(&mut self, from: Vec2, to: Vec2, seconds: f64) -> &mut Self {
        self.point(from).send([PRESS]).during(seconds, |share| [Event::PointerMove { at: from.lerp(to, share) }])
    }

    /// The node nearest the middle of the frame, and its place as a fraction of the frame.
    fn central_node(&self) -> (NodeView, Vec2) {
        let view = self.view();
        let frame = view.frame.as_vec2();
        let node = view.nodes.iter().copied().min_by_key(|node| node.screen.distance(frame / 2.0) as u32).unwrap();
        (node, node.screen / frame)
    }

    /// Each frame with the one before it.
    fn steps(&self) -> impl Iterator<Item = (&GalleryView, &GalleryView)> {
        self.frames.iter().zip(&self.frames[1..])
    }
}

/// What the controls say.
fn texts(view: &GalleryView) -> Vec<String> {
    view.widgets.iter().filter(|it| it.opacity > 0.3).filter_map(|it| it.text.as_deref().map(String::from)).collect()
}

fn find(view: &GalleryView, cell: IVec2) -> Option<NodeView> {
    view.nodes.iter().find(|node| node.cell == cell).copied()
}

fn on_screen(view: &GalleryView) -> Vec<NodeView> {
    let is_inside = |pixel: Vec2| pixel.min(view.frame.as_vec2() - pixel).min_element() >= 0.0;
    view.nodes.iter().filter(|node| is_inside(node.screen)).copied().collect()
}

/// A point's pixel, found as a shader finds it.
fn project(view: &GalleryView, world: DVec3) -> Vec2 {
    let clip = view.eye_relative_to_clip * (world - view.eye).as_vec3().extend(1.0);
    (clip.xy() / clip.w + 1.0) / 2.0 * view.frame.as_vec2()
}

/// How far right of −z the camera looks.
fn yaw_degrees(view: &GalleryView) -> f64 {
    let forward = view.target - view.eye;
    forward.x.atan2(-forward.z).to_degrees()
}

#[track_caller]
fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// Nothing jumps between frames: nodes stay put, fade in singly, and go only once they are invisible.
#[track_caller]
fn assert_no_popping(visit: &Visit) {
    for (before, after) in visit.steps().filter(|(before, _)| before.darkness < 0.99) {
        let opacity = |view, cell| find(view, cell).map_or(0.0, |node| node.opacity);
        for node in before.nodes.iter().chain(&after.nodes) {
            assert_near(opacity(after, node.cell) - opacity(before, node.cell), 0.0, 0.065);
        }
        for node in &after.nodes {
            if let Some(old) = before.nodes.iter().find(|old| old.slot == node.slot && old.opacity >= 0.001) {
                assert_eq!((old.cell, old.world), (node.cell, node.world));
                assert!(old.photo == node.photo || node.photo_share() < 0.2);
            }
        }
        for node in before.nodes.iter().filter(|node| find(after, node.cell).is_none()) {
            assert!(node.opacity < 0.001, "{node:?} vanished");
        }
    }
}
