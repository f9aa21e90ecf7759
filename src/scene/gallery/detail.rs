//! The detail view: a photo that forms out of its node, slides aside for the next, and can be magnified.

use glam::{FloatExt, UVec2, Vec2};

use super::ease::{Eased, Pace};
use super::sites::Site;
use crate::core::math::Rect;

pub const FORMING_SECONDS: f64 = 1.0;
const CRUMBLING_SECONDS: f64 = 0.8;
const SLIDE_PACE: Pace = Pace::fade(0.07);
const MOST_MAGNIFICATION: f32 = 10.0;
/// Under this, a drag swipes in place of panning.
const LEAST_MAGNIFICATION: f32 = 1.03;

// Shares of the frame's shorter side.
pub const MARGIN: f32 = 0.05;
const CAPTION_GAP: f32 = 0.025;
const CORNER_RADIUS: f32 = 0.004;
const SHORTEST_SWIPE: f64 = 0.08;
const SLIDE_LENGTH: f64 = 0.4;

pub struct Detail {
    pub photo: usize,
    /// None if it was opened by name, away from its nodes.
    pub site: Option<Site>,
    /// Where its particles rise from and fall to, in shares of the frame.
    origin: Vec2,
    /// Runs evenly from 0 to 1 while it opens.
    formed: Eased,
    opacity: Eased,
    /// To the right, in shares of the frame's shorter side.
    slide: Eased,
    magnification: f32,
    pan_px: Vec2,
    /// Where the photo lies when it is not magnified, if that is known.
    pub rect: Option<Rect>,
}

/// A photo in the detail view at one instant. Lengths are pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DetailView {
    pub photo: usize,
    /// Where its node is.
    pub origin: Vec2,
    /// From 0, particles on the ground, to 1, the sharp picture.
    pub formed: f32,
    pub opacity: f32,
    /// The room for the photo and its caption.
    pub stage: Rect,
    pub slide: f32,
    pub magnification: f32,
    pub pan: Vec2,
}

impl Detail {
    pub fn forming(photo: usize, site: Option<Site>, origin: Vec2) -> Self {
        let (formed, opacity, slide) = (Eased { value: 0.0, goal: 1.0 }, Eased::resting(1.0), Eased::default());
        Self { photo, site, origin, formed, opacity, slide, magnification: 1.0, pan_px: Vec2::ZERO, rect: None }
    }

    pub fn is_open(&self) -> bool {
        self.formed.goal > 0.0
    }

    pub fn is_gone(&self) -> bool {
        [self.formed, self.opacity].iter().any(|it| it.value == 0.0 && it.goal == 0.0)
    }

    pub fn formed(&self) -> f32 {
        self.formed.value as f32
    }

    pub fn is_magnified(&self) -> bool {
        self.magnification > LEAST_MAGNIFICATION
    }

    pub fn arrive(&mut self) {
        self.formed.arrive();
    }

    pub fn close(&mut self, origin: Vec2) {
        // Particles that are still in flight go back the way they came.
        self.origin = if self.formed.value == 1.0 { origin } else { self.origin };
        (self.formed.goal, self.slide.goal) = (0.0, 0.0);
    }

    /// Slides in whole from the right for a positive direction, and from the left for a negative one.
    pub fn slide_in(&mut self, direction: f64) {
        self.formed.arrive();
        (self.opacity.value, self.slide.value) = (0.0, direction * SLIDE_LENGTH);
    }

    pub fn slide_out(&mut self, direction: f64) {
        (self.opacity.goal, self.slide.goal) = (0.0, self.slide.value - direction * SLIDE_LENGTH);
    }

    pub fn flow(&mut self, seconds: f64) {
        let whole_seconds = if self.is_open() { FORMING_SECONDS } else { CRUMBLING_SECONDS };
        self.formed.value = self.formed.value.move_towards(self.formed.goal, seconds / whole_seconds);
        self.opacity.flow(seconds, SLIDE_PACE);
        self.slide.flow(seconds, SLIDE_PACE);
        if !self.is_open() {
            let left = super::ease::decay(seconds, SLIDE_PACE.half_life_seconds / 2.0) as f32;
            (self.magnification, self.pan_px) = (1.0.lerp(self.magnification, left), self.pan_px * left);
        }
    }

    /// Carries the photo from one pixel to another while it grows by `scale`. One that is not magnified is swiped.
    pub fn drag(&mut self, from: Vec2, to: Vec2, scale: f32, stage: Rect, frame: UVec2) {
        if scale == 1.0 && !self.is_magnified() {
            self.slide = Eased::resting(self.slide.value + f64::from((to.x - from.x) / frame.min_element() as f32));
            return;
        }
        let (centre, magnification) = (stage.centre(), (self.magnification * scale).clamp(1.0, MOST_MAGNIFICATION));
        let pan = to - centre - (from - centre - self.pan_px) * magnification / self.magnification;
        self.pan_px = clamp_pan(pan, self.rect.unwrap_or(stage), centre, magnification);
        (self.magnification, self.slide.goal) = (magnification, 0.0);
    }

    /// Lets go of it. Returns the steps that it was swiped by: 1 for the next photo, and −1 for the one before.
    pub fn release(&mut self) -> isize {
        let swiped = std::mem::take(&mut self.slide.goal);
        if swiped.abs() < SHORTEST_SWIPE { 0 } else { -swiped.signum() as isize }
    }

    pub fn view(&self, stage: Rect, frame: UVec2) -> DetailView {
        DetailView {
            photo: self.photo,
            origin: self.origin * frame.as_vec2(),
            formed: self.formed(),
            opacity: self.opacity.value as f32,
            stage,
            slide: self.slide.value as f32 * frame.min_element() as f32,
            magnification: self.magnification,
            pan: self.pan_px,
        }
    }
}

/// No edge of a magnified photo comes further in than it was.
fn clamp_pan(pan: Vec2, rect: Rect, centre: Vec2, magnification: f32) -> Vec2 {
    pan.max((centre - rect.max) * (magnification - 1.0)).min((centre - rect.min) * (magnification - 1.0))
}

/// Where a photo and its caption are drawn, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DetailLayout {
    /// The photo when it is neither magnified nor sliding.
    pub resting: Rect,
    pub photo: Rect,
    pub corner_radius: f32,
    /// The middle of the caption's top edge.
    pub caption_top: Vec2,
    pub caption_opacity: f32,
}

impl DetailLayout {
    /// For a photo whose width is `aspect` times its height. `caption_height_px` is 0 where there is no caption.
    pub fn new(frame: UVec2, aspect: f32, caption_height_px: f32, detail: &DetailView) -> Self {
        let (unit, stage, shape) = (frame.min_element() as f32, detail.stage, Vec2::new(aspect, 1.0));
        let gap = CAPTION_GAP * unit;
        let footer = Vec2::Y * if caption_height_px > 0.0 { gap + caption_height_px } else { 0.0 };
        let size = shape * ((stage.size() - footer).max(Vec2::ONE) / shape).min_element();
        let (resting, centre) = (Rect::around(stage.centre() - footer / 2.0, size), stage.centre());
        let offset = clamp_pan(detail.pan, resting, centre, detail.magnification) + Vec2::X * detail.slide;
        let is_in_the_way = detail.magnification.smoothstep(1.0, 1.08);
        Self {
            resting,
            photo: resting.placed(detail.magnification, centre * (1.0 - detail.magnification) + offset),
            corner_radius: CORNER_RADIUS * unit,
            caption_top: Vec2::new(centre.x + detail.slide, resting.max.y + gap),
            caption_opacity: detail.formed.smoothstep(0.75, 1.0) * detail.opacity.powi(3) * (1.0 - is_in_the_way),
        }
    }
}
