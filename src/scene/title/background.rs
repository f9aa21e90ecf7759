//! Moving backgrounds, and the guard that keeps the title legible on them.

use std::f64::consts::TAU;

use glam::{Vec3, Vec4};

use crate::core::math::colour::{contrast, luminance, turn_hue};
use crate::render::{Backdrop, Pattern};
use crate::scene::title::settings::BackgroundMotion;

/// The share of its first contrast that a title keeps: 70%, and a margin for rounding to eight bits.
const CONTRAST_KEPT: f32 = 0.72;
/// The ink is moved at most this far towards white or black, so that it stays the colour that was chosen.
const MOST_TINT: f32 = 0.3;
const BREATH_SECONDS: f64 = 3.6;
const HUE_CYCLE_SECONDS: f64 = 14.0;
const HUE_SWING_RADIANS: f32 = -0.9;
const STATIC_PER_SECOND: f64 = 24.0;

#[derive(Clone)]
pub struct AnimatedBackground {
    /// None where it is transparent.
    pub colour: Option<Vec3>,
    pub motion: BackgroundMotion,
    /// The colours that must stay legible.
    pub inks: Vec<Vec3>,
}

impl AnimatedBackground {
    pub fn at(&self, seconds: f64) -> Backdrop {
        let Some(base) = self.colour else { return Backdrop::plain(Vec4::ZERO) };
        let phase = |period: f64| (TAU * (seconds / period).fract()) as f32;
        let peak = if luminance(base) < 0.2 { (base * 2.1 + 0.05).min(Vec3::ONE) } else { base * 0.84 };
        let (pattern, wanted) = match self.motion {
            BackgroundMotion::None => return Backdrop::plain(base.extend(1.0)),
            BackgroundMotion::Breathe => {
                (Some(Pattern::Radial), base.lerp(peak, 0.5 - 0.5 * phase(BREATH_SECONDS).cos()))
            }
            BackgroundMotion::HueShift => (None, turn_hue(base, HUE_SWING_RADIANS * phase(HUE_CYCLE_SECONDS).sin())),
            BackgroundMotion::Noise => (Some(Pattern::Static((seconds * STATIC_PER_SECOND) as u64 as u32)), peak),
        };
        let (amount, contrast_tint) = self.guarded(base, wanted);
        match pattern {
            Some(pattern) => {
                Backdrop { colour: base.extend(1.0), pattern: Some((pattern, amount.extend(1.0))), contrast_tint }
            }
            None => Backdrop { colour: amount.extend(1.0), pattern: None, contrast_tint },
        }
    }

    /// First adapts the ink, and only then holds the background back.
    fn guarded(&self, base: Vec3, wanted: Vec3) -> (Vec3, Vec4) {
        let away = Vec3::splat(f32::from(self.inks.iter().any(|&ink| luminance(ink) > luminance(base))));
        let legible = |amount: f32, contrast_tint: f32| {
            self.inks.iter().all(|&ink| {
                let (contrast_tinted, floor) = (ink.lerp(away, contrast_tint), CONTRAST_KEPT * contrast(ink, base));
                contrast(contrast_tinted, base.lerp(wanted, amount)).min(contrast(contrast_tinted, base)) >= floor
            })
        };
        let most_tint = if legible(0.0, MOST_TINT) { MOST_TINT } else { 0.0 };
        let contrast_tint = most_tint * (1.0 - largest(|spared| legible(1.0, most_tint * (1.0 - spared))));
        (base.lerp(wanted, largest(|amount| legible(amount, contrast_tint))), away.extend(contrast_tint))
    }
}

/// The largest share in [0, 1] that is allowed, given that smaller ones are too; 0 if none is.
fn largest(allowed: impl Fn(f32) -> bool) -> f32 {
    if allowed(1.0) {
        return 1.0;
    }
    let steps = (1..=12).map(|halvings| 0.5f32.powi(halvings));
    steps.fold(0.0, |share, step| if allowed(share + step) { share + step } else { share })
}
