//! A caller's own particles, in place of those that are sampled from a text.

use anyhow::{Result, ensure};
use glam::{FloatExt, Vec2};

use super::paint::{GradientAxis, InkColour};
use crate::core::math::{Rect, colour};
use crate::scene::MAX_PARTICLES;
use crate::scene::title::TitleSettings;

/// Origins are packed into 16 bits across their bounds, which is a third of a pixel at this distance.
const FURTHEST: f32 = 10_000.0;
const SIZES: std::ops::RangeInclusive<f32> = 0.05..=100.0;
const FASTEST: f32 = 5000.0;

/// One particle of [`Scene::points`](crate::Scene::points).
///
/// Lengths are pixels of a frame 1080 high, and scale with the frame. x runs right and y down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    position: Vec2,
    size: f32,
    colour: Option<[u8; 4]>,
    pub(super) velocity: Option<Vec2>,
}

impl Point {
    /// Rests this far from the middle of the frame, or from the scene's `position`: at most 10,000 each way.
    pub fn new(x: f32, y: f32) -> Self {
        Self { position: Vec2::new(x, y), size: 3.0, colour: None, velocity: None }
    }

    /// Its diameter, from 0.05 to 100; by default, 3.
    #[must_use]
    pub fn size(self, diameter: f32) -> Self {
        Self { size: diameter, ..self }
    }

    /// sRGB with straight alpha; by default, the scene's `color`.
    #[must_use]
    pub fn color(self, rgba: [u8; 4]) -> Self {
        Self { colour: Some(rgba), ..self }
    }

    /// How far it travels in a second once it sets off, at most 5,000; by default, the scene's `field` decides.
    ///
    /// Points that flow into a `then` text go there instead.
    #[must_use]
    pub fn velocity(self, x: f32, y: f32) -> Self {
        Self { velocity: Some(Vec2::new(x, y)), ..self }
    }

    pub(super) fn without_velocity(self) -> Self {
        Self { velocity: None, ..self }
    }

    fn fault(&self) -> Option<String> {
        let Self { position, size, velocity, .. } = *self;
        if !position.abs().cmple(Vec2::splat(FURTHEST)).all() {
            return Some(format!("is at {position}: keep x and y within {FURTHEST} of 0"));
        }
        if !SIZES.contains(&size) {
            return Some(format!("has the size {size}: use {} to {}", SIZES.start(), SIZES.end()));
        }
        let too_fast = velocity.filter(|velocity| !(..=FASTEST).contains(&velocity.length()));
        too_fast.map(|velocity| format!("has the velocity {velocity}: keep its length within {FASTEST}"))
    }
}

/// Refuses points that cannot be drawn, and names the first.
pub fn check(points: &[Point]) -> Result<()> {
    ensure!((1..=MAX_PARTICLES).contains(&points.len()), "give 1 to {MAX_PARTICLES} points, not {}", points.len());
    let first_fault = points.iter().enumerate().find_map(|(index, point)| Some((index, point.fault()?)));
    first_fault.map_or(Ok(()), |(index, fault)| anyhow::bail!("point {index} {fault}"))
}

/// Points, placed in the frame.
pub struct PlacedPoints<'a> {
    pub points: &'a [Point],
    /// In design pixels.
    pub bounds: Rect,
    /// The least and greatest diameter.
    pub sizes: Vec2,
    origin: Vec2,
    gradient: GradientAxis,
}

impl<'a> PlacedPoints<'a> {
    /// `frame` is in design pixels.
    pub fn new(points: &'a [Point], settings: &TitleSettings, frame: Vec2) -> Self {
        let origin = frame * settings.position.as_vec2();
        // Grown, so that points in one line still span an area for the front to cross.
        let bounds = points.iter().fold(Rect::EMPTY, |all, point| all.including(origin + point.position)).grown(0.5);
        let sizes = points.iter().fold([f32::MAX, 0.0], |[least, most], it| [least.min(it.size), most.max(it.size)]);
        Self { points, bounds, sizes: sizes.into(), origin, gradient: GradientAxis::new(settings, bounds) }
    }

    /// A point's place in the frame, its colour, and its rank among the sizes unless they are all the same.
    pub fn at(&self, index: usize) -> (Vec2, InkColour, Option<f32>) {
        let Point { position, size, colour, .. } = self.points[index];
        let own = |[red, green, blue, alpha]: [u8; 4]| {
            colour::from_bytes([red, green, blue]).extend(f32::from(alpha) / 255.0)
        };
        let place = self.origin + position;
        let rank = (self.sizes.x < self.sizes.y).then(|| f32::inverse_lerp(self.sizes.x, self.sizes.y, size));
        (place, colour.map_or_else(|| self.gradient.paint(place, 1.0), |colour| own(colour).into()), rank)
    }

    pub fn colours(&self) -> impl Iterator<Item = InkColour> {
        (0..self.points.len()).map(|index| self.at(index).1)
    }
}
