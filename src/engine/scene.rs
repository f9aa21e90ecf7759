//! What the engine needs from a scene, and the title's answer to it.

use anyhow::Result;
use glam::UVec2;

use crate::core::input::Event;
use crate::core::quality::Quality;
use crate::gpu::Commands;
use crate::render::Drawable;
use crate::render::params::Afterimage;
use crate::render::title::TitleSubject;
use crate::scene::title::PointerForces;

/// A scene on stage.
pub trait Scene {
    /// Moves it to so many seconds after it began.
    fn advance(&mut self, seconds: f64);

    /// Sends the device whatever has changed, and gives what to draw.
    fn prepare(&mut self, commands: &mut Commands) -> Result<&dyn Drawable>;

    /// Waits for whatever it is loading in the background.
    fn finish_loading(&mut self, _commands: &Commands) -> Result<()> {
        Ok(())
    }

    /// Draws less, or more again, from the next frame on.
    fn set_quality(&mut self, _quality: Quality) {}

    /// Its longest trails.
    fn afterimage(&self) -> Afterimage;

    /// Whether it remembers what has happened, and so cannot go back in time.
    fn has_state(&self) -> bool {
        false
    }

    /// Follows the frame's size, or returns false to be built anew.
    fn resize(&mut self, _frame: UVec2) -> bool {
        false
    }

    fn handle(&mut self, _event: Event) {}

    /// Whether a visitor would be interrupted if it ended now.
    fn is_in_use(&self) -> bool {
        false
    }

    /// Whether Escape closes something inside it, and so must not close the window.
    fn takes_escape(&self) -> bool {
        false
    }

    /// This frame's line of a `--trace` file.
    fn trace_line(&self) -> Option<String> {
        None
    }
}

impl Scene for TitleSubject {
    fn advance(&mut self, seconds: f64) {
        let passed = seconds - std::mem::replace(&mut self.seconds, seconds);
        self.stirring.iter_mut().for_each(|stirring| stirring.advance(passed));
    }

    fn prepare(&mut self, commands: &mut Commands) -> Result<&dyn Drawable> {
        TitleSubject::prepare(self, commands).map(|()| &*self as _)
    }

    fn handle(&mut self, event: Event) {
        self.stirring.iter_mut().for_each(|stirring| stirring.handle(event));
    }

    fn is_in_use(&self) -> bool {
        self.stirring.as_ref().is_some_and(PointerForces::is_in_use)
    }

    fn set_quality(&mut self, quality: Quality) {
        self.density = quality.density();
    }

    fn afterimage(&self) -> Afterimage {
        self.title.afterimage
    }
}
