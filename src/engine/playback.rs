//! One show, one clock and one simulation, which any number of views may show.

use std::rc::Rc;

use anyhow::{Context, Result};
use arrayvec::ArrayVec;
use glam::{UVec2, Vec4};

use super::active_scene::{ActiveScene, ViewOverrides};
use super::director::Director;
use super::path_autotuner::{KnownPaths, PathAutotuner};
use super::{Canvas, DisplayFault, Journal, Target, View};
use crate::core::input::Event;
use crate::core::math::{Curve, PixelRect};
use crate::core::spans::span;
use crate::gpu::{Commands, DeviceOptions, Format, Gpu, Image, ImageUse, Loss, PassTime, Queue, SubmissionIndex, Task};
use crate::render::{Overlay, ParticleStats, RenderPath, Renderer, copy_rotated};
use crate::scene::{Notice, RenderMode, Scene, SceneContext, Upload};
use crate::show::{Moment, Playhead, Show, Transition};

pub struct Playback {
    pub director: Director,
    pub journal: Journal,
    /// Laid over everything else in a window.
    pub overlay: Option<Overlay>,
    pub overrides: ViewOverrides,
    /// Why not every monitor shows the picture.
    pub display_fault: Option<DisplayFault>,
    /// Whether a scene that cannot be built is passed over while another can, in place of being an error.
    pub skips_broken_scenes: bool,
    /// All the time that [`Self::run`] has let pass.
    pub played_seconds: f64,
    queue: Queue,
    active: Option<ActiveScene>,
    /// The whole frame, for views of a part of it, and whether it shows the present moment.
    shared_frame: Option<(Image, bool)>,
    paths: KnownPaths,
    /// What the last picture was drawn with; none once input or a change may have outdated it.
    shown_with: Option<(ViewOverrides, f64)>,
}

impl Playback {
    pub fn new(gpu: &Rc<Gpu>, show: Show, frame: UVec2, mode: RenderMode) -> Result<Self> {
        let context = SceneContext { frame, mode, ..show.context() };
        Ok(Self {
            director: Director::new(show, context),
            journal: Journal::default(),
            overlay: None,
            overrides: ViewOverrides::default(),
            display_fault: None,
            skips_broken_scenes: false,
            played_seconds: 0.0,
            queue: Queue::new(gpu)?,
            active: None,
            shared_frame: None,
            paths: KnownPaths::default(),
            shown_with: None,
        })
    }

    /// With no window, at the show's own size.
    pub fn headless(show: Show, mode: RenderMode) -> Result<Self> {
        let (gpu, frame) = (Gpu::open(&device_options(&show), None)?, show.size());
        Self::new(&gpu, show, frame, mode)
    }

    pub fn gpu(&self) -> &Rc<Gpu> {
        self.queue.gpu()
    }

    pub fn show(&self) -> &Show {
        &self.director.show
    }

    pub fn now(&self) -> Moment {
        self.director.playhead.now
    }

    pub fn frame_size(&self) -> UVec2 {
        self.director.context.frame
    }

    /// The path of the scene that is playing, and the most particles that one of its frames can simulate.
    pub fn workload(&self) -> Option<(RenderPath, usize)> {
        self.active.as_ref().map(|active| (active.renderer.path(), active.capacity))
    }

    /// Whether a visitor is touching the scene or has a photo open. That ends by itself after the scene's quiet time.
    pub fn is_in_use(&self) -> bool {
        self.active.as_ref().is_some_and(|active| active.scene.is_in_use())
    }

    /// Whether Escape closes something inside the scene.
    pub fn takes_escape(&self) -> bool {
        self.active.as_ref().is_some_and(|active| active.scene.takes_escape())
    }

    /// What has happened inside the scene since this was last called.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.active.as_mut().map_or_default(|active| active.scene.take_notices())
    }

    /// Whether keys type text into the scene.
    pub fn takes_text(&self) -> bool {
        self.active.as_ref().is_some_and(|active| active.scene.takes_text())
    }

    /// Whether the present moment's scene is on the device, so that nothing has to be set up for it.
    pub fn is_ready(&self) -> bool {
        let can_reach = |active: &ActiveScene| self.now().seconds >= active.seconds || !active.scene.has_state();
        self.active.as_ref().is_some_and(|active| active.id == self.director.current().id && can_reach(active))
    }

    /// Whether the scene on the device has every change that has been made to it.
    pub fn is_up_to_date(&self) -> bool {
        let newest = (self.newest_build(), self.director.revision);
        self.is_ready() && self.active.as_ref().is_some_and(|active| (active.build, active.revision) == newest)
    }

    /// Lets time pass in a live show, which a visitor or `is_held` keeps in its scene. Returns false once it is over.
    pub fn run(&mut self, seconds: f64, is_held: bool) -> bool {
        let (is_held, next) = (is_held || self.is_in_use(), self.director.playhead.next(&self.director.timeline));
        let is_next_built = next.is_none_or(|next| !self.needs_building(next) || self.director.is_built(next));
        self.played_seconds += seconds;
        self.outdate_shared_frame();
        self.director.playhead.run(seconds, &self.director.timeline, is_held, is_next_built)
    }

    /// Goes to where the show is at `time` if nobody holds it up.
    pub fn jump_to(&mut self, time: f64) {
        self.director.playhead = Playhead { now: self.director.timeline.moment(time), requested: None };
        self.outdate_shared_frame();
    }

    /// Plays another show from its start. If that cannot be drawn, the old one stays.
    pub fn start(&mut self, show: Show) -> Result<()> {
        let context = SceneContext { frame: self.frame_size(), mode: self.director.context.mode, ..show.context() };
        let earlier = (std::mem::replace(&mut self.director, Director::new(show, context)), self.active.take());
        self.advance().inspect_err(|_| (self.director, self.active) = earlier)
    }

    pub fn resize(&mut self, frame: UVec2) {
        if std::mem::replace(&mut self.director.context.frame, frame) != frame {
            self.director.discard_builds();
            self.active.take_if(|active| !active.scene.resize(frame));
            (self.shared_frame, self.shown_with) = (None, None);
        }
    }

    /// Lets go of all that it holds on the device. The next frame sets the scene up again.
    pub fn release(&mut self) {
        (self.active, self.overlay, self.shared_frame) = (None, None, None);
    }

    /// Carries on with another device.
    pub fn move_to(&mut self, gpu: &Rc<Gpu>) -> Result<()> {
        self.release();
        Queue::new(gpu).map(|queue| self.queue = queue)
    }

    /// Hands input to the scene at the present moment. A scene that is not set up yet misses it.
    pub fn handle(&mut self, event: Event) -> Result<()> {
        let (is_ready, seconds) = (self.is_ready(), self.now().seconds);
        let Some(active) = self.active.as_mut().filter(|_| is_ready) else { return Ok(()) };
        active.advance(seconds);
        active.scene.handle(event);
        self.shown_with = None;
        self.journal.event(seconds, event)
    }

    /// Brings the scene to the present moment, with every change to it, and starts any build that is due.
    pub fn advance(&mut self) -> Result<()> {
        let _span = span("advance");
        if self.is_ready() {
            self.take_over_rebuild()?
        } else {
            self.enter_scene()?
        }
        if matches!(self.director.context.mode, RenderMode::Live | RenderMode::Preview) {
            let is_outdated = self.active.as_ref().is_some_and(|active| active.build != self.newest_build());
            let upcoming =
                self.director.playhead.upcoming(&self.director.timeline).filter(|&next| self.needs_building(next));
            // A fader that never rests must not keep the next scene from being built.
            let wanted =
                upcoming.filter(|&next| !self.director.is_built(next)).or(is_outdated.then_some(self.now().scene));
            wanted.into_iter().for_each(|scene| self.director.build_in_background(scene));
        }
        let (director, particle_scale) = (&self.director, self.particle_scale());
        let active = self.active.as_mut().context("no scene is set up")?;
        if std::mem::replace(&mut active.revision, director.revision) != director.revision {
            active.scene.update(director.current().spec.settings(), &director.context);
            self.shown_with = None;
        }
        let path = director.show.path().unwrap_or(active.renderer.path());
        if !active.renderer.matches(director.context.frame, particle_scale, path) {
            active.renderer = Renderer::new(director.context.frame, particle_scale, path);
            self.shown_with = None;
        }
        active.advance(director.playhead.now.seconds);
        Ok(())
    }

    /// Draws the frames before `time`, `step` seconds apart, whose trails still show in it. `last` is the time of the
    /// last frame, if its trails are as a render of every frame has them.
    pub fn preroll(&mut self, time: f64, step: f64, last: Option<f64>) -> Result<()> {
        let start = self.director.timeline.start_of(self.director.timeline.scene_at(time));
        let last = last.filter(|last| (start..time).contains(last));
        self.jump_to(last.unwrap_or(start));
        let active = self.advanced()?;
        let frames_between = last.map_or((time - start) / step + 1e-6, |last| (time - last) / step - 1e-3);
        let remembered = active.scene.afterimage().remembered_frames(step).min(frames_between as u32);
        active.drawn = last.and(active.drawn);
        let mut earlier = (1..=remembered).rev().map(|frames| (time - f64::from(frames) * step).max(start));
        earlier.try_for_each(|time| self.draw_at(time, Target::Trails).map(drop))
    }

    /// Draws the whole frame as it is at `time` if nobody holds the show up.
    pub fn draw_at(&mut self, time: f64, target: Target) -> Result<Option<SubmissionIndex>> {
        self.jump_to(time);
        self.draw(View::whole(self.frame_size()), target)
    }

    /// Brings the scene to the present moment, and says whether the last picture can stand for this frame too.
    pub fn keeps_last_picture(&mut self) -> Result<bool> {
        self.advance()?;
        let is_same_view = self.overlay.is_none() && self.shown_with == Some((self.overrides, self.now().covered));
        let Some(active) = self.active.as_mut().filter(|active| is_same_view && active.is_unchanged()) else {
            return Ok(false);
        };
        active.drawn = Some(active.seconds);
        self.journal.frame(|| active.scene.trace_line()).map(|()| true)
    }

    /// Draws a view of the present moment. Returns once that is submitted; none if a window could not take it.
    ///
    /// The frame is drawn once, however many views show a part of it. A whole, upright view needs no copy.
    pub fn draw(&mut self, view: View, target: Target) -> Result<Option<SubmissionIndex>> {
        let _span = span(match target {
            Target::Trails => "trails",
            _ if self.now().covered > 0.0 => "frame in a transition",
            _ => "frame",
        });
        let frame = self.frame_size();
        let fits = if let Target::Window(swapchain, _) = &target { swapchain.size() == Some(frame) } else { true };
        let is_direct = fits && view == View::whole(frame);
        if !is_direct && self.shared_frame.is_none() {
            self.shared_frame = Some((
                Image::new(self.gpu(), "shared frame", frame, Format::R8G8B8A8_UNORM, ImageUse::RenderTarget)?,
                false,
            ));
        }
        if is_direct || self.shared_frame.as_ref().is_some_and(|(_, is_current)| !is_current) {
            self.advance()?;
        }
        let is_plain = self.overlay.is_none() && !matches!(target, Target::Trails);
        self.shown_with = is_plain.then_some((self.overrides, self.now().covered));
        let mut overlays = ArrayVec::<_, 8>::from_iter(self.transition());
        let (active, overrides) = (self.active.as_mut().context("no scene is set up")?, self.overrides);
        if !matches!(target, Target::Trails) {
            self.journal.frame(|| active.scene.trace_line())?;
        }
        if let Target::Window(_, own) = &target {
            overlays.extend(own.iter().chain(&self.overlay).cloned());
        }
        let (on_screen, shared) =
            (matches!(target, Target::Window(..)), self.shared_frame.as_mut().filter(|_| !is_direct));
        let record = |commands: &mut Commands, image: Option<&Image>| match (shared, image) {
            (Some((shared, is_current)), Some(image)) => {
                if !std::mem::replace(is_current, true) {
                    active.draw(commands, Some((shared, &overlays)), overrides, on_screen)?;
                }
                copy_rotated(commands, shared, view.part, view.rotation, image)
            }
            _ => active.draw(commands, image.map(|image| (image, &overlays[..])), overrides, on_screen),
        };
        let (canvas, readback) = match target {
            Target::Window(swapchain, _) => {
                return swapchain.present(&mut self.queue, |commands, image| record(commands, Some(image)));
            }
            Target::Trails => (None, None),
            Target::Canvas(canvas) => (Some(&canvas.image), None),
            Target::Readback(canvas, buffer) => (Some(&canvas.image), Some(buffer)),
        };
        let ((), submission) = self.queue.submit(|commands| {
            record(commands, canvas)?;
            canvas.zip(readback).into_iter().for_each(|(canvas, buffer)| commands.read_image(canvas, buffer));
            Ok(())
        })?;
        Ok(Some(submission))
    }

    /// Blocks until a frame has finished.
    pub fn wait(&mut self, submission: Option<SubmissionIndex>) -> Result<()> {
        submission.map_or(Ok(()), |submission| self.queue.wait(submission))
    }

    /// Blocks until only the latest frame is in flight.
    pub fn wait_for_previous(&mut self) -> Result<()> {
        self.queue.wait_for_previous()
    }

    /// Runs commands apart from any frame.
    pub fn submit<T>(&mut self, record: impl FnOnce(&mut Commands) -> Result<T>) -> Result<T> {
        self.queue.submit(record).map(|(recorded, _)| recorded)
    }

    /// A copy of what was last drawn on a canvas: premultiplied RGBA8, row by row.
    pub fn read(&mut self, canvas: &Canvas) -> Result<Vec<u8>> {
        canvas.read(&mut self.queue)
    }

    /// Turns the timing of passes on or off, from the next frame.
    pub fn time_passes(&mut self, is_timed: bool) {
        self.queue.is_timed = is_timed;
    }

    /// The passes of the newest timed frame that has finished. This never waits.
    pub fn pass_times(&self) -> Vec<PassTime> {
        self.queue.pass_times().to_vec()
    }

    /// What the last frame asked of the device.
    pub fn tasks(&self) -> Vec<Task> {
        self.queue.tasks()
    }

    /// Counts the particles of the last frame.
    pub fn particle_stats(&mut self) -> Result<ParticleStats> {
        let ActiveScene { scene, renderer, .. } = self.active.as_mut().context("no frame has been drawn")?;
        let (readback, _) = self.queue.submit(|commands| {
            let drawable = scene.prepare(commands)?;
            renderer.collect_stats(commands, drawable)
        })?;
        readback.count(&mut self.queue)
    }

    /// Goes to a time, and waits for everything that the scene is loading by then.
    pub fn finish_loading(&mut self, time: f64) -> Result<()> {
        self.jump_to(time);
        self.advance()?;
        let ((), submission) = self
            .queue
            .submit(|commands| self.active.iter_mut().try_for_each(|it| it.scene.finish_loading(commands)))?;
        self.queue.wait(submission)
    }

    fn advanced(&mut self) -> Result<&mut ActiveScene> {
        self.advance()?;
        self.active.as_mut().context("no scene is set up")
    }

    fn outdate_shared_frame(&mut self) {
        self.shared_frame.iter_mut().for_each(|(_, is_current)| *is_current = false);
    }

    fn newest_build(&self) -> (u64, u64) {
        (self.director.current().version, self.director.generation)
    }

    /// A scene with no state can follow itself as it is.
    fn needs_building(&self, next: usize) -> bool {
        next != self.now().scene || self.active.as_ref().is_none_or(|active| active.scene.has_state())
    }

    /// Sets up the present moment's scene, or the first after it that is not broken.
    fn enter_scene(&mut self) -> Result<()> {
        self.active = None;
        for tries_left in (0..self.show().scenes.len()).rev() {
            let ((version, upload), id) = (self.director.take_current(), self.director.current().id);
            match upload.and_then(|upload| self.set_up(upload, version, None)) {
                Err(error) if self.skips_broken_scenes && tries_left > 0 && Loss::of(&error).is_none() => {
                    let Some(next) = self.director.playhead.next(&self.director.timeline) else { return Err(error) };
                    self.director.note_failure(id, &error);
                    self.director.playhead.cut_to(next);
                }
                outcome => return outcome,
            }
        }
        Ok(())
    }

    /// Swaps in the current scene's rebuild if that has finished. Only a window plays on without waiting for it.
    fn take_over_rebuild(&mut self) -> Result<()> {
        let newest = self.newest_build();
        let Some(active) = self.active.as_ref().filter(|active| active.build != newest) else { return Ok(()) };
        let (id, path) = (active.id, active.renderer.path());
        let waits = matches!(self.director.context.mode, RenderMode::Export | RenderMode::Benchmark);
        let rebuilt = if waits { Some(self.director.take_current()) } else { self.director.take_rebuilt() };
        match rebuilt.map(|(version, upload)| upload.and_then(|upload| self.set_up(upload, version, Some(path)))) {
            Some(Err(error)) if !waits && Loss::of(&error).is_none() => {
                self.director.note_failure(id, &error);
                self.active.iter_mut().for_each(|active| active.build = newest);
                Ok(())
            }
            outcome => outcome.unwrap_or(Ok(())),
        }
    }

    /// Uploads a build of the current scene. A rebuild keeps its `path`, its renderer and so its trails.
    fn set_up(&mut self, upload: Upload, version: u64, path: Option<RenderPath>) -> Result<()> {
        let _span = span("set up scene");
        let (entry, context) = (self.director.current(), &self.director.context);
        let ((mut scene, capacity), uploaded) = self.queue.submit(|commands| {
            let mut scene = upload(commands)?;
            scene.update(entry.spec.settings(), context);
            let capacity = scene.prepare(commands)?.capacity();
            Ok((scene, capacity))
        })?;
        let (id, build, revision) = (entry.id, (version, self.director.generation), self.director.revision);
        let path = path.map_or_else(|| self.queue.wait(uploaded).and_then(|()| self.choose_path(&mut *scene)), Ok)?;
        let fresh = || (Renderer::new(self.director.context.frame, 1.0, path), None);
        let (renderer, drawn) = self.active.take().map_or_else(fresh, |earlier| (earlier.renderer, earlier.drawn));
        let needs_warm_up =
            drawn.is_none() && matches!(self.director.context.mode, RenderMode::Live | RenderMode::Preview);
        self.active =
            Some(ActiveScene { id, build, revision, scene, renderer, seconds: 0.0, drawn, capacity, needs_warm_up });
        self.director.failures.remove(&id);
        self.shown_with = None;
        Ok(())
    }

    fn choose_path(&mut self, scene: &mut dyn Scene) -> Result<RenderPath> {
        if let Some(path) = self.show().path() {
            return Ok(path);
        }
        let _span = span("choose path");
        let (particle_scale, seconds, context) = (self.particle_scale(), self.now().seconds, &self.director.context);
        let moving = if scene.has_state() { None } else { self.director.current().spec.load(context)?.moving };
        scene.advance(moving.map_or(seconds, |moving| moving.start.midpoint(moving.end)));
        PathAutotuner { queue: &mut self.queue, scene, frame: context.frame, particle_scale }
            .choose(context.mode, &mut self.paths)
    }

    /// The particles' resolution, as a share of the frame's.
    fn particle_scale(&self) -> f32 {
        let share_of_window = self.show().size().element_product() as f32 / self.frame_size().element_product() as f32;
        let in_window = matches!(self.director.context.mode, RenderMode::Preview | RenderMode::Live);
        self.show().profile.render_scale
            * self.overrides.quality.resolution()
            * if in_window { share_of_window.sqrt().min(1.0) } else { 1.0 }
    }

    /// What lies over the frame between two scenes.
    fn transition(&self) -> Option<Overlay> {
        let covered = self.now().covered as f32;
        (covered > 0.0).then(|| match self.director.timeline.transition {
            Transition::Crumble => Overlay::Crumble { covered },
            Transition::Fade | Transition::Cut | Transition::Fall => Overlay::Flat {
                area: PixelRect::covering(self.frame_size()),
                colour: Vec4::W * Curve::Smoothstep.at(covered),
            },
        })
    }
}

pub fn device_options(show: &Show) -> DeviceOptions {
    DeviceOptions {
        device: show.stage.device.clone(),
        validate: show.stage.validate,
        baseline: show.profile.baseline,
        ..DeviceOptions::default()
    }
}
