//! These need Debian's fonts-inter, fonts-noto-cjk, fonts-noto-core and fonts-noto-color-emoji.

mod fonts;
mod logos;
mod samples;
mod setting;

use std::fmt::Debug;

use anyhow::Result;
use glam::{DVec2, IVec2, Vec2};

use super::{Artwork, Ink, InkPixel, Typography};
use crate::core::math::Rect;

const PIXELS_PER_EM: f32 = 100.0;

fn font(name: &str) -> Typography {
    Typography { font: Some(name.into()), ..Typography::default() }
}

fn draw(text: &str, typography: &Typography) -> Ink {
    Artwork::from_text(text, typography).unwrap().rasterize(PIXELS_PER_EM).unwrap()
}

fn draw_plain(text: &str) -> Ink {
    draw(text, &Typography::default())
}

#[track_caller]
fn assert_refused(result: Result<impl Debug>, expected: &str) {
    let message = format!("{:#}", result.unwrap_err());
    assert!(message.contains(expected), "{message:?} does not say {expected:?}");
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

/// Each pixel with ink, and its top left corner.
fn inked(ink: &Ink) -> impl Iterator<Item = (Vec2, InkPixel)> {
    let places = (0..ink.size.y as i32).flat_map(|y| (0..ink.size.x as i32).map(move |x| IVec2::new(x, y)));
    places.map(|at| (at.as_vec2(), ink.pixel(at))).filter(|(_, pixel)| pixel.coverage > 0)
}

fn area_px(ink: &Ink) -> f32 {
    ink.pixels.iter().map(|pixel| u64::from(pixel.coverage)).sum::<u64>() as f32 / 255.0
}

/// Measured from the corner of the ink's bounds.
fn centroid_px(ink: &Ink) -> Vec2 {
    let moment: DVec2 = inked(ink).map(|(at, pixel)| (at + 0.5).as_dvec2() * f64::from(pixel.coverage)).sum();
    (moment / 255.0).as_vec2() / area_px(ink) - Ink::MARGIN as f32
}

fn letter_bounds(ink: &Ink, letter: u16) -> Rect {
    let pixels = inked(ink).filter(|(_, pixel)| pixel.letter == letter && pixel.coverage > 127);
    pixels.map(|(min, _)| Rect { min, max: min + 1.0 }).reduce(Rect::union).unwrap()
}

/// The coverage that differs, as a share of the first ink's.
fn difference(a: &Ink, b: &Ink) -> f32 {
    let size = a.size.max(b.size).as_ivec2();
    let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y)));
    places.map(|at| f32::from(a.pixel(at).coverage.abs_diff(b.pixel(at).coverage))).sum::<f32>() / 255.0 / area_px(a)
}

/// Whether some solid pixel is clearly redder than it is blue.
fn has_warm_colour(ink: &Ink) -> bool {
    let warm = |[red, _, blue]: [u8; 3]| red.saturating_sub(blue) > 60;
    ink.pixels.iter().any(|pixel| pixel.coverage == 255 && pixel.colour.is_some_and(warm))
}
