//! A playback on a window's surface: its input, its frames, and starting over when the device is lost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::UVec2;
use winit::event::WindowEvent;
use winit::window::Window;

use super::preview::Preview;
use super::profiler::FrameProfiler;
use super::{Mode, events};
use crate::core::input::Event;
use crate::engine::{Playback, Target, View, device_options};
use crate::gpu::{DeviceOptions, Gpu, Loss, Swapchain};
use crate::scene::RenderMode;
use crate::scene::title::NoParticles;
use crate::show::{Playhead, Show};

/// After so many failures without a frame between them, only a new process can help.
const MOST_FAILURES_IN_A_ROW: u32 = 8;
/// A driver takes a moment to come back from a reset.
const RETRY_INTERVAL: Duration = Duration::from_millis(250);
/// A picture that stands still is drawn again this often, in case the display has lost it.
const REFRESH_INTERVAL: Duration = Duration::from_millis(500);

pub struct Presenter {
    pub playback: Playback,
    /// There where the window shows an export's frames, and sets the time itself.
    pub(super) preview: Option<Preview>,
    pub(super) profiler: FrameProfiler,
    /// None from a loss until it has been made anew.
    swapchain: Option<Swapchain>,
    /// When the swapchain last took a picture.
    presented: Option<Instant>,
    retry_state: Option<RetryState>,
    has_warned_of_narrowness: bool,
    has_input_method: bool,
    /// A pointer's move waits for the next event, which may show that it only echoes a touch.
    held_move: Option<Event>,
    window: Arc<Window>,
}

/// Failures since the last frame that was shown.
#[derive(Clone, Copy)]
struct RetryState {
    count: u32,
    loss: Loss,
    retry: Instant,
}

/// What came of trying to draw.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Shown,
    /// Shown, as the first frame after a failure.
    Recovered,
    /// The window has no room for the scene, or the device is not back yet.
    NotShown,
}

impl Presenter {
    /// `start` is in seconds of the show.
    pub fn open(window: Arc<Window>, show: Show, mode: Mode, start: f64) -> Result<Self> {
        let gpu = Gpu::open(&device_options(&show), Some(&*window))?;
        let preview = (mode == Mode::Preview).then(|| Preview::new(&show, start));
        let frame = show.stage.rotate.rotated_size(size_of_window(&window).max(UVec2::ONE));
        let mut playback =
            Playback::new(&gpu, show, frame, if preview.is_some() { RenderMode::Preview } else { RenderMode::Live })?;
        playback.director.playhead = Playhead::at(&playback.director.timeline, start);
        if mode != Mode::Kiosk {
            playback.advance()?;
        }
        playback.skips_broken_scenes = true;
        Ok(Self {
            playback,
            preview,
            profiler: FrameProfiler::default(),
            swapchain: None,
            presented: None,
            retry_state: None,
            has_warned_of_narrowness: false,
            has_input_method: false,
            held_move: None,
            window,
        })
    }

    /// Lets time pass. Returns false once the show is over.
    pub fn run(&mut self, seconds: f64) -> bool {
        // A scene must not change under a slider either.
        let is_held = self.profiler.open_panel().is_some_and(|panel| panel.is_in_use());
        match &mut self.preview {
            Some(preview) => preview.run(seconds, &self.playback) || self.playback.show().stage.r#loop != Some(false),
            None => self.playback.run(seconds, is_held),
        }
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        if let Some(typed) = events::typed(event).filter(|_| self.playback.takes_text()) {
            return typed.into_iter().try_for_each(|input| self.deliver(input));
        }
        let (view, frame) = (self.view(), self.playback.frame_size());
        let Some(input) = events::translate(event, |pixel| view.place_in_frame(pixel, frame)) else { return Ok(()) };
        self.held_move.take_if(|held| held.is_echo_of(&input));
        self.release_held_move()?;
        match input {
            Event::PointerMove { .. } => self.held_move = Some(input),
            _ => self.deliver(input)?,
        }
        Ok(())
    }

    /// Call once the window's queue of events is empty.
    pub fn release_held_move(&mut self) -> Result<()> {
        self.held_move.take().map_or(Ok(()), |held| self.deliver(held))
    }

    /// Draws the present moment. Fails only where trying again cannot help.
    pub fn draw(&mut self) -> Result<Outcome> {
        self.release_held_move()?;
        let takes_text = self.playback.takes_text();
        if std::mem::replace(&mut self.has_input_method, takes_text) != takes_text {
            self.window.set_ime_allowed(takes_text);
        }
        if self.retry_state.is_some_and(|state| Instant::now() < state.retry) {
            return Ok(Outcome::NotShown);
        }
        match self.try_to_draw() {
            Ok(true) if self.retry_state.take().is_some() => Ok(Outcome::Recovered),
            Ok(true) => Ok(Outcome::Shown),
            Ok(false) => Ok(Outcome::NotShown),
            Err(error) if error.is::<NoParticles>() && self.has_been_narrowed() => {
                if !std::mem::replace(&mut self.has_warned_of_narrowness, true) {
                    log::warn!("the window is too narrow for the title: widen it");
                }
                Ok(Outcome::NotShown)
            }
            Err(error) => self.handle_draw_error(error).map(|()| Outcome::NotShown),
        }
    }

    fn view(&self) -> View {
        View { rotation: self.playback.show().stage.rotate, ..View::whole(self.playback.frame_size()) }
    }

    fn deliver(&mut self, input: Event) -> Result<()> {
        self.preview.iter_mut().for_each(|preview| preview.point(input));
        if self.preview.is_some() { Ok(()) } else { self.playback.handle(input) }
    }

    /// Whether someone has dragged the window to a narrower shape than the show's, which shrinks the letters.
    fn has_been_narrowed(&self) -> bool {
        let (frame, meant) = (self.playback.frame_size(), self.playback.show().size());
        frame.x * meant.y < meant.x * frame.y
    }

    fn try_to_draw(&mut self) -> Result<bool> {
        let mut swapchain = self.swapchain.take().map_or_else(|| self.rebuild(), Ok)?;
        let is_shown = self.draw_on(&mut swapchain);
        self.swapchain = Some(swapchain);
        is_shown
    }

    fn draw_on(&mut self, swapchain: &mut Swapchain) -> Result<bool> {
        let Some(size) = swapchain.fit(size_of_window(&self.window))? else { return Ok(false) };
        self.playback.resize(self.playback.show().stage.rotate.rotated_size(size));
        self.profiler.prepare(&mut self.playback, &self.window, self.preview.is_none())?;
        let view = self.view();
        match &mut self.preview {
            Some(preview) => preview.draw(&mut self.playback, view, swapchain),
            None if self.presented.is_some_and(|at| at.elapsed() < REFRESH_INTERVAL)
                && self.playback.keeps_last_picture()? =>
            {
                Ok(true)
            }
            None => {
                self.presented = self.playback.draw(view, Target::Window(swapchain, &[]))?.map(|_| Instant::now());
                Ok(self.presented.is_some())
            }
        }
    }

    fn rebuild(&mut self) -> Result<Swapchain> {
        if self.retry_state.is_some_and(|state| state.loss == Loss::Device) {
            // By name, or a GPU that is still resetting would hand the show to a software driver for good.
            let device = Some(self.playback.gpu().adapter.name.clone());
            let options = DeviceOptions { device, ..device_options(self.playback.show()) };
            self.playback.move_to(&Gpu::open(&options, Some(&*self.window))?)?;
        }
        Swapchain::new(self.playback.gpu(), self.window.clone())
    }

    /// Lets go of what an error has spoilt, so that the next frame makes it anew.
    fn handle_draw_error(&mut self, error: anyhow::Error) -> Result<()> {
        let (count, loss) = (self.retry_state.map_or(1, |state| state.count + 1), Loss::of(&error));
        let was_rebuilding = self.retry_state.is_some() && self.swapchain.is_none();
        let (is_scenes_fault, scenes) = (loss.is_none() && !was_rebuilding, self.playback.show().scenes.len());
        if count > MOST_FAILURES_IN_A_ROW || (is_scenes_fault && (scenes == 1 || !self.playback.is_ready())) {
            return Err(error);
        }
        let director = &mut self.playback.director;
        if is_scenes_fault {
            director.note_failure(director.current().id, &error);
            director.playhead.cut_to((director.playhead.now.scene + 1) % scenes);
        } else {
            log::warn!("drawing failed, and starts afresh: {error:#}");
        }
        // A lost surface spares the scene, and with it a visitor's place.
        let loss = loss.filter(|_| count == 1).unwrap_or(Loss::Device);
        if loss == Loss::Device {
            self.playback.release();
        }
        (self.swapchain, self.presented) = (None, None);
        self.retry_state = Some(RetryState { count, loss, retry: Instant::now() + RETRY_INTERVAL * (count - 1) });
        Ok(())
    }
}

pub(super) fn size_of_window(window: &Window) -> UVec2 {
    UVec2::from_array(window.inner_size().into())
}
