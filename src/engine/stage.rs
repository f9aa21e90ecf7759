//! The scene that is playing: setting it up, choosing its renderer, and recording its frames.

use anyhow::Result;

use super::path::PathAutotuner;
use super::scene::Scene;
use super::{Engine, Moment, RenderMode, ViewOverrides};
use crate::gpu::{Commands, Image};
use crate::render::{Overlay, Renderer};

pub(super) struct Stage {
    pub part: usize,
    pub scene: Box<dyn Scene>,
    pub renderer: Renderer,
    /// How far the scene has been advanced, in its own seconds.
    pub seconds: f64,
    /// When its last frame was drawn.
    pub drawn: Option<f64>,
    /// The most particles that one of its frames can simulate.
    pub capacity: usize,
}

impl Engine {
    /// Takes the stage, with the right scene on it and advanced to a moment.
    pub(super) fn stage_at(&mut self, moment: Moment) -> Result<Stage> {
        let (can_go_on, Moment { scene, seconds, .. }) = (self.is_ready_for(moment), moment);
        let mut stage = self.stage.take().filter(|_| can_go_on).map_or_else(|| self.enter(scene, seconds), Ok)?;
        stage.scene.advance(seconds);
        Ok(Stage { seconds, ..stage })
    }

    fn enter(&mut self, part: usize, seconds: f64) -> Result<Stage> {
        let (source, show) = (&self.programme.parts[part].source, &self.programme.show);
        let ((mut scene, capacity), uploaded) = self.queue.submit(|commands| {
            let mut scene = source.open(commands, show, self.frame, self.purpose)?;
            let capacity = scene.prepare(commands)?.capacity();
            Ok((scene, capacity))
        })?;
        // Frees the staging memory before the renderer asks for its own.
        self.queue.wait(uploaded)?;
        let renderer = self.renderer(part, &mut *scene, seconds)?;
        Ok(Stage { part, scene, renderer, seconds, drawn: None, capacity })
    }

    pub(super) fn renderer(&mut self, part: usize, scene: &mut dyn Scene, seconds: f64) -> Result<Renderer> {
        let (frame, particle_scale) = (self.frame, self.particle_scale());
        if let Some(path) = self.programme.show.path() {
            return Ok(Renderer::new(frame, particle_scale, path));
        }
        let source = &self.programme.parts[part].source;
        let busy = source.moving().filter(|_| !scene.has_state()).map(|moving| moving.start.midpoint(moving.end));
        scene.advance(busy.unwrap_or(seconds));
        let path = PathAutotuner { queue: &mut self.queue, scene, frame, particle_scale }
            .choose(self.purpose, self.paths[part])?;
        Ok(Renderer::new(frame, particle_scale, *self.paths[part].insert(path)))
    }

    /// The particles' resolution, as a share of the frame's.
    pub(super) fn particle_scale(&self) -> f32 {
        let show = &self.programme.show;
        let share_of_window = show.size().element_product() as f32 / self.frame.element_product() as f32;
        let in_window = matches!(self.purpose, RenderMode::Preview | RenderMode::Live);
        show.profile.render_scale
            * self.viewing.quality.resolution()
            * if in_window { share_of_window.sqrt().min(1.0) } else { 1.0 }
    }
}

impl Stage {
    pub(super) fn draw(
        &mut self,
        commands: &mut Commands,
        output: Option<(&Image, &[Overlay])>,
        viewing: ViewOverrides,
        on_screen: bool,
    ) -> Result<()> {
        let elapsed = self.drawn.replace(self.seconds).map(|drawn| self.seconds - drawn).filter(|&gap| gap >= 0.0);
        if elapsed.is_none() {
            self.renderer.forget_trails();
        }
        self.scene.set_quality(viewing.quality);
        let subject = self.scene.prepare(commands)?;
        let mut look = viewing.adjust(subject.params());
        if on_screen {
            look.backdrop = look.backdrop.for_screen();
        }
        self.renderer.draw(commands, subject, &look, elapsed.unwrap_or(0.0), output)
    }
}
