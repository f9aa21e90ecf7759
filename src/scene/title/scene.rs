//! The title's `Scene`: it passes time, live settings and input to its drawable.

use anyhow::Result;

use super::animator::Animator;
use super::drawable::TitleDrawable;
use super::pointer_forces::PointerForces;
use crate::core::input::Event;
use crate::core::math::design_size;
use crate::core::quality::Quality;
use crate::gpu::Commands;
use crate::render::{Afterimage, Drawable};
use crate::scene::{RenderMode, Scene, SceneContext};
use crate::settings::{Settings, Values};

pub struct TitleScene {
    pub drawable: TitleDrawable,
    pub animator: Animator,
}

impl Scene for TitleScene {
    fn advance(&mut self, seconds: f64) {
        let elapsed = seconds - self.drawable.seconds;
        self.drawable.advance(seconds);
        self.drawable.forces.iter_mut().for_each(|forces| forces.advance(elapsed));
    }

    fn prepare(&mut self, commands: &mut Commands) -> Result<&dyn Drawable> {
        self.drawable.prepare(commands)
    }

    fn update(&mut self, settings: &dyn Values, context: &SceneContext) {
        settings.downcast().into_iter().for_each(|newer| self.animator.settings.copy_live_from(newer));
        self.animator.apply(&mut self.drawable.animation, context);
        let (radius, forces) = (self.animator.settings.stir, &mut self.drawable.forces);
        if radius > 0.0 && context.mode == RenderMode::Live && !context.reduced_motion {
            forces.get_or_insert_with(|| PointerForces::new(design_size(context.frame), radius)).radius = radius;
        } else {
            *forces = None;
        }
    }

    fn set_quality(&mut self, quality: Quality) {
        self.drawable.set_quality(quality);
    }

    fn is_unchanged_since(&self, seconds: f64) -> bool {
        self.drawable.is_unchanged_since(seconds)
    }

    fn afterimage(&self) -> Afterimage {
        self.drawable.animation.afterimage
    }

    fn handle(&mut self, event: Event) {
        self.drawable.forces.iter_mut().for_each(|forces| forces.handle(event));
    }

    fn is_in_use(&self) -> bool {
        self.drawable.forces.as_ref().is_some_and(PointerForces::is_in_use)
    }
}
