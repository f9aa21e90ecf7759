//! Show + time + input → frame. Windows, exports and benchmarks all draw through [`Engine::draw_at`].

mod canvas;
mod exhibition;
mod flyover;
mod gallery;
mod inspect;
mod journal;
mod path;
mod playhead;
mod programme;
mod scene;
mod source;
mod stage;
#[cfg(test)]
pub mod tests;
mod viewing;

use std::rc::Rc;

use anyhow::Result;
use arrayvec::ArrayVec;
use glam::UVec2;

pub use self::canvas::Canvas;
pub use self::journal::Journal;

pub use self::playhead::Playhead;
pub use self::programme::{Moment, Programme};
use self::stage::Stage;
pub use self::viewing::ViewOverrides;
use crate::core::input::Event;
use crate::gpu::{Buffer, DeviceOptions, Gpu, PassTime, Queue, SubmissionIndex, Swapchain};
use crate::media::album::Skipped;
use crate::render::params::RenderPath;
use crate::render::{Overlay, RotatePass};
use crate::show::Show;

/// Who the frames are for.
#[derive(Clone, Copy, PartialEq)]
pub enum RenderMode {
    /// The same inputs give the same pixels: photos are waited for, and the path follows a rule.
    Export,
    /// A window that shows an export's pixels.
    Preview,
    /// A window that never waits, on the faster path.
    Live,
    /// As live, but at full resolution whatever the profile's size.
    Benchmark,
}

/// Where a frame goes.
pub enum Target<'a> {
    /// Nowhere: it only leaves its trails.
    Trails,
    Canvas(&'a Canvas),
    /// To a canvas, and from there to memory that the CPU can read.
    Readback(&'a Canvas, &'a Buffer),
    /// To a window, under some patches of colour.
    Window(&'a mut Swapchain, &'a [Overlay]),
}

pub struct Engine {
    pub journal: Journal,
    /// Laid over everything else in a window.
    pub overlay: Option<Overlay>,
    viewing: ViewOverrides,
    queue: Queue,
    programme: Programme,
    purpose: RenderMode,
    frame: UVec2,
    stage: Option<Stage>,
    rotate_pass: RotatePass,
    /// Each scene's path, once it has been chosen.
    paths: Vec<Option<RenderPath>>,
}

impl Engine {
    pub fn new(gpu: &Rc<Gpu>, programme: Programme, frame: UVec2, purpose: RenderMode) -> Result<Self> {
        let (queue, paths) = (Queue::new(gpu)?, vec![None; programme.parts.len()]);
        let (journal, overlay, viewing, rotate_pass) = Default::default();
        Ok(Self { journal, overlay, viewing, queue, programme, purpose, frame, stage: None, rotate_pass, paths })
    }

    /// An engine with no window, at the show's own size.
    pub fn headless(programme: Programme, purpose: RenderMode) -> Result<Self> {
        let (gpu, frame) = (Gpu::open(&device_options(&programme.show), None)?, programme.show.size());
        Self::new(&gpu, programme, frame, purpose)
    }

    pub fn gpu(&self) -> &Rc<Gpu> {
        self.queue.gpu()
    }

    pub fn programme(&self) -> &Programme {
        &self.programme
    }

    pub fn frame_size(&self) -> UVec2 {
        self.frame
    }

    /// The path of the scene that is playing, and the most particles that one of its frames can simulate.
    pub fn workload(&self) -> Option<(RenderPath, usize)> {
        self.stage.as_ref().map(|stage| (stage.renderer.path(), stage.capacity))
    }

    /// Plays another programme from a moment on. If it cannot be drawn, the old one stays.
    pub fn replace(&mut self, mut programme: Programme, moment: Moment) -> Result<()> {
        if self.is_ready_for(moment) && programme.keeps_gallery_of(&self.programme, moment.scene) {
            std::mem::swap(&mut self.programme.parts[moment.scene].source, &mut programme.parts[moment.scene].source);
            (self.paths, self.programme) = (vec![None; programme.parts.len()], programme);
            return Ok(());
        }
        let (mut paths, stage) = (vec![None; programme.parts.len()], self.stage.take());
        std::mem::swap(&mut self.programme, &mut programme);
        std::mem::swap(&mut self.paths, &mut paths);
        self.advance_to(moment).inspect_err(|_| (self.programme, self.paths, self.stage) = (programme, paths, stage))
    }

    /// Lets go of the scene and all that it holds on the device. The next frame sets it up again.
    pub fn clear_stage(&mut self) {
        (self.stage, self.overlay, self.rotate_pass) = Default::default();
    }

    /// Carries on with another device.
    pub fn move_to(&mut self, gpu: &Rc<Gpu>) -> Result<()> {
        self.clear_stage();
        Queue::new(gpu).map(|queue| self.queue = queue)
    }

    /// Whether the scene of that moment is on stage, so that nothing has to be set up for it.
    pub fn is_ready_for(&self, moment: Moment) -> bool {
        let can_reach = |stage: &Stage| moment.seconds >= stage.seconds || !stage.scene.has_state();
        self.stage.as_ref().is_some_and(|stage| stage.part == moment.scene && can_reach(stage))
    }

    pub fn resize(&mut self, frame: UVec2) -> Result<()> {
        if std::mem::replace(&mut self.frame, frame) != frame
            && let Some(mut stage) = self.stage.take()
            && stage.scene.resize(frame)
        {
            stage.renderer = self.renderer(stage.part, &mut *stage.scene, stage.seconds)?;
            self.stage = Some(stage);
        }
        Ok(())
    }

    /// Hands input to the scene, as of the time that it has been advanced to.
    pub fn handle(&mut self, event: Event) -> Result<()> {
        let Some(stage) = &mut self.stage else { return Ok(()) };
        stage.scene.handle(event);
        self.journal.event(stage.seconds, event)
    }

    /// Whether a visitor has a hand on the scene or a photo open. Ends by itself once the scene's time has run on for
    /// its quiet spell with no sign of one, even if a touch never ends.
    pub fn is_in_use(&self) -> bool {
        self.stage.as_ref().is_some_and(|stage| stage.scene.is_in_use())
    }

    /// The files of every gallery that are no photos, have failed to load so far, or are set aside.
    pub fn skipped_files(&self) -> Vec<Skipped> {
        self.programme.parts.iter().flat_map(|part| part.source.skipped_files()).collect()
    }

    /// Whether Escape closes something inside the scene.
    pub fn takes_escape(&self) -> bool {
        self.stage.as_ref().is_some_and(|stage| stage.scene.takes_escape())
    }

    /// Brings the show to a moment without drawing. Going back starts a scene with state afresh.
    pub fn advance_to(&mut self, moment: Moment) -> Result<()> {
        self.stage = Some(self.stage_at(moment)?);
        Ok(())
    }

    /// Makes the next frame, at `time`, the same as in a render of every frame, `step` seconds apart.
    pub fn seek(&mut self, time: f64, step: f64) -> Result<()> {
        self.preroll(time, step, None)
    }

    /// As [`Self::seek`], but goes on from the frame at `last`, if the trails are as such a render has them there.
    pub fn preroll(&mut self, time: f64, step: f64, last: Option<f64>) -> Result<()> {
        let start = self.programme.parts[self.programme.part_at(time)].span.start;
        let last = last.filter(|last| (start..time).contains(last));
        let stage = self.stage_at(self.programme.moment(last.unwrap_or(start)))?;
        let frames_between = last.map_or((time - start) / step + 1e-6, |last| (time - last) / step - 1e-3);
        let remembered = stage.scene.afterimage().remembered_frames(step).min(frames_between as u32);
        self.stage = Some(Stage { drawn: last.and(stage.drawn), ..stage });
        let mut earlier = (1..=remembered).rev().map(|frames| (time - f64::from(frames) * step).max(start));
        earlier.try_for_each(|time| self.draw(time, Target::Trails).map(drop))
    }

    /// Draws the show as it is at `time` if nobody holds it up.
    pub fn draw(&mut self, time: f64, target: Target) -> Result<Option<SubmissionIndex>> {
        self.draw_at(self.programme.moment(time), target)
    }

    /// Returns once the frame is submitted; none if a window could not take it.
    pub fn draw_at(&mut self, moment: Moment, target: Target) -> Result<Option<SubmissionIndex>> {
        let stage = self.stage_at(moment)?;
        let (stage, viewing) = (self.stage.insert(stage), self.viewing);
        if !matches!(target, Target::Trails) {
            self.journal.frame(|| stage.scene.trace_line())?;
        }
        let mut overlays = ArrayVec::<_, 8>::from_iter(self.programme.curtain(moment, self.frame));
        let (canvas, readback) = match target {
            Target::Window(swapchain, overlay) => {
                overlays.extend(overlay.iter().chain(&self.overlay).cloned());
                let draw = |commands: &mut _, image: &_| stage.draw(commands, Some((image, &overlays)), viewing, true);
                let (rotate_pass, rotation) = (&mut self.rotate_pass, self.programme.show.stage.rotate);
                return swapchain
                    .present(&mut self.queue, |commands, image| rotate_pass.draw(commands, image, rotation, draw));
            }
            Target::Trails => (None, None),
            Target::Canvas(canvas) => (Some(canvas), None),
            Target::Readback(canvas, buffer) => (Some(canvas), Some(buffer)),
        };
        let ((), submission) = self.queue.submit(|commands| {
            stage.draw(commands, canvas.map(|canvas| (&canvas.image, &overlays[..])), viewing, false)?;
            if let Some((canvas, buffer)) = canvas.zip(readback) {
                commands.read_image(&canvas.image, buffer);
            }
            Ok(())
        })?;
        Ok(Some(submission))
    }

    /// Blocks until a frame has finished.
    pub fn wait(&mut self, submission: Option<SubmissionIndex>) -> Result<()> {
        submission.map_or(Ok(()), |submission| self.queue.wait(submission))
    }

    /// The passes of the last frame, which this waits for.
    pub fn pass_times(&mut self) -> Result<Vec<PassTime>> {
        self.queue.pass_times()
    }

    /// A copy of what was last drawn on a canvas: premultiplied RGBA8, row by row.
    pub fn read(&mut self, canvas: &Canvas) -> Result<Vec<u8>> {
        let buffer = canvas.readback(self.gpu())?;
        let ((), submission) = self.queue.submit(|commands| {
            commands.read_image(&canvas.image, &buffer);
            Ok(())
        })?;
        self.queue.wait(submission)?;
        Ok(buffer.bytes().to_vec())
    }
}

pub fn device_options(show: &Show) -> DeviceOptions {
    DeviceOptions { device: show.stage.device.clone(), validate: show.stage.validate, baseline: show.profile.baseline }
}
