//! The end of a title that falls into the next scene, which draws it.

use anyhow::Result;
use glam::{FloatExt, Vec3};

use super::animation::Animation;
use super::drawable::TitleDrawable;
use super::settings::{BackgroundMotion, Field, SweepFrom, TitleSettings};
use super::spec::TitleSpec;
use super::timeline::Timeline;
use crate::core::math::Curve;
use crate::gpu::Commands;
use crate::scene::{Scene, SceneContext};
use crate::settings::Gradient;

const SWEEP_SECONDS: f32 = 0.9;
const LIFE_SECONDS: f32 = 2.2;

pub struct Fall {
    pub title: TitleDrawable,
    /// How long it takes.
    pub seconds: f64,
    /// On the title's own clock.
    start: f64,
}

/// A fall that has not been uploaded yet.
pub struct BuiltFall(Animation, f64);

impl BuiltFall {
    /// On the way down, the particles pass through `colours`.
    pub fn new(title: &TitleSpec, colours: Vec<Vec3>, context: &SceneContext) -> Result<Self> {
        let own = &title.settings;
        let settings = TitleSettings {
            dissolve: true,
            duration: None,
            sweep: SWEEP_SECONDS,
            lifetime: LIFE_SECONDS,
            sweep_from: SweepFrom::Bottom,
            sweep_curve: Curve::Linear,
            by_letter: false,
            crumble: 0.45,
            field: Field::Mixed,
            direction: Some(-90.0),
            speed: 120.0,
            noise: 0.7,
            scatter: 0.55,
            gravity: 0.0,
            swirl: 170.0,
            swirl_size: 260.0,
            position_curve: Curve::QuadInOut,
            size_curve: Curve::CubicIn,
            alpha_curve: Curve::CubicIn,
            life_color: Some(Gradient(colours)),
            scorch: 0.0,
            shutter: 0.0,
            background_motion: BackgroundMotion::None,
            ..own.clone()
        };
        let (animation, animator) = title.assets()?.build(&settings, context)?;
        let start = Timeline::new(&settings, animator.texts).crumbles(animator.texts - 1, 0.0).unwrap_or(0.0);
        Ok(Self(animation, start.into()))
    }

    pub fn upload(self, commands: &Commands, context: &SceneContext) -> Result<Fall> {
        let (title, seconds) = (TitleDrawable::new(commands, self.0, context.frame)?, SWEEP_SECONDS + LIFE_SECONDS);
        Ok(Fall { title, seconds: seconds.into(), start: self.1 })
    }
}

impl Fall {
    pub fn advance(&mut self, seconds: f64) {
        self.title.advance(self.start + seconds);
    }

    /// From 0 to 1: how far the next scene has taken over.
    pub fn landed(&self) -> f32 {
        ((self.title.seconds - self.start) / self.seconds).smoothstep(0.05, 0.6) as f32
    }
}
