//! Colours are sRGB-encoded `Vec3`s and blend as such, as they do in browsers and video editors.

use color::{LinearSrgb, Oklch, OpaqueColor, Srgb};
use glam::Vec3;

pub fn from_bytes(rgb: [u8; 3]) -> Vec3 {
    Vec3::from_array(rgb.map(f32::from)) / 255.0
}

pub fn from_hex(rgb: u32) -> Vec3 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    from_bytes([red, green, blue])
}

/// Relative luminance, as WCAG defines it.
pub fn luminance(colour: Vec3) -> f32 {
    Vec3::from_array(css(colour).convert::<LinearSrgb>().components).dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// The WCAG contrast ratio, from 1 to 21.
pub fn contrast(a: Vec3, b: Vec3) -> f32 {
    let (a, b) = (luminance(a) + 0.05, luminance(b) + 0.05);
    a.max(b) / a.min(b)
}

/// Turns the hue, at the same perceived lightness.
pub fn turn_hue(colour: Vec3, radians: f32) -> Vec3 {
    let turned = css(colour).convert::<Oklch>().map_hue(|degrees| degrees + radians.to_degrees());
    Vec3::from_array(turned.convert::<Srgb>().components).clamp(Vec3::ZERO, Vec3::ONE)
}

/// The value at `share` of the way along evenly spaced stops, of which there is at least one.
pub fn along<T>(stops: &[T], share: f32) -> T
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>,
{
    let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    let (before, between) = (place as usize, place.fract());
    stops[before] * (1.0 - between) + stops[(before + 1).min(stops.len() - 1)] * between
}

fn css(colour: Vec3) -> OpaqueColor<Srgb> {
    OpaqueColor::new(colour.into())
}
