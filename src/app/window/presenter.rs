//! A playback on a window, or on a wall's windows: its input, its frames, and starting over when the device is lost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::UVec2;
use winit::event::WindowEvent;
use winit::window::{Window, WindowId};

use super::preview::Preview;
use super::profiler::FrameProfiler;
use super::screen::{Screen, size_of_window};
use super::{Mode, events, test_pattern};
use crate::core::input::Event;
use crate::engine::{Playback, Target, View, device_options};
use crate::gpu::{DeviceOptions, Gpu, Loss, Swapchain};
use crate::render::Overlay;
use crate::scene::RenderMode;
use crate::scene::title::NoParticles;
use crate::show::{Playhead, Show, Wall};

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
    /// The window itself, or else those of the wall's monitors that are on.
    pub(super) screens: Vec<Screen>,
    pub(super) wall: Option<Wall>,
    /// The size of the wall's upright monitors, which is that of the first.
    monitor_size: UVec2,
    /// With what it was made for.
    test_pattern: Option<(Wall, UVec2, Overlay)>,
    /// Whether a loss has taken the swapchains, and none has been made since.
    is_rebuilding: bool,
    /// When a picture was last shown.
    presented: Option<Instant>,
    retry_state: Option<RetryState>,
    has_warned_of_narrowness: bool,
    has_input_method: bool,
    /// A pointer's move waits for the next event, which may show that it only echoes a touch.
    held_move: Option<Event>,
    /// A wall never shows this one. It stands for the display, whichever monitors come and go.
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
    /// `start` is in seconds of the show. With a `wall`, it has no screens until it is given some.
    pub fn open(window: Arc<Window>, show: Show, wall: Option<Wall>, mode: Mode, start: f64) -> Result<Self> {
        let gpu = Gpu::open(&device_options(&show), Some(&*window))?;
        let preview = (mode == Mode::Preview).then(|| Preview::new(&show, start));
        let own_size = show.stage.rotate.rotated_size(size_of_window(&window).max(UVec2::ONE));
        let frame = if wall.is_some() { show.size() } else { own_size };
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
            screens: Vec::from_iter(wall.is_none().then(|| Screen::new(window.clone(), 0))),
            wall,
            monitor_size: UVec2::ONE,
            test_pattern: None,
            is_rebuilding: false,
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

    pub fn handle(&mut self, window: WindowId, event: &WindowEvent) -> Result<()> {
        if let Some(typed) = events::typed(event).filter(|_| self.playback.takes_text()) {
            return typed.into_iter().try_for_each(|input| self.deliver(input));
        }
        let Some(screen) = self.screens.iter().find(|screen| screen.window.id() == window) else { return Ok(()) };
        let (view, frame) = (self.view(screen.place), self.playback.frame_size());
        let size = screen.swapchain.as_ref().and_then(Swapchain::size).unwrap_or(UVec2::ONE).as_vec2();
        // The focus goes from one of a wall's windows to the next under a visitor's hands.
        let input = events::translate(event, |pixel| view.place_in_frame(pixel / size, frame));
        let Some(input) = input.filter(|&input| input != Event::FocusLost || self.wall.is_none()) else {
            return Ok(());
        };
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
            self.screens.iter().for_each(|screen| screen.window.set_ime_allowed(takes_text));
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

    fn view(&self, place: usize) -> View {
        match &self.wall {
            Some(wall) => View { part: wall.part(place, self.monitor_size), rotation: wall.monitors[place].1 },
            None => View { rotation: self.playback.show().stage.rotate, ..View::whole(self.playback.frame_size()) },
        }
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
        if self.is_rebuilding && self.retry_state.is_some_and(|state| state.loss == Loss::Device) {
            // By name, or a GPU that is still resetting would hand the show to a software driver for good.
            let device = Some(self.playback.gpu().adapter.name.clone());
            let options = DeviceOptions { device, ..device_options(self.playback.show()) };
            self.playback.move_to(&Gpu::open(&options, Some(&*self.window))?)?;
        }
        for screen in self.screens.iter_mut().filter(|screen| screen.swapchain.is_none()) {
            screen.swapchain = Some(Swapchain::new(self.playback.gpu(), screen.window.clone())?);
            self.presented = None;
        }
        self.is_rebuilding = false;
        let mut first = None;
        for Screen { swapchain, window, place } in &mut self.screens {
            let size = swapchain.as_mut().map(|it| it.fit(size_of_window(window))).transpose()?.flatten();
            first = first.or(size.map(|size| (*place, size)));
        }
        let Some((place, size)) = first else { return Ok(false) };
        self.monitor_size = self.view(place).rotation.rotated_size(size);
        self.playback.resize(self.wall.as_ref().map_or(self.monitor_size, |wall| wall.frame(self.monitor_size)));
        self.profiler.prepare(&mut self.playback, &self.window, self.preview.is_none())?;
        self.lay_test_pattern()?;
        let is_fresh = self.preview.is_none() && self.presented.is_some_and(|at| at.elapsed() < REFRESH_INTERVAL);
        if is_fresh && self.playback.keeps_last_picture()? {
            return Ok(true);
        }
        let mut is_shown = false;
        for index in 0..self.screens.len() {
            let view = self.view(self.screens[index].place);
            let Some(swapchain) = self.screens[index].swapchain.as_mut().filter(|it| it.is_ready()) else { continue };
            is_shown |= match &mut self.preview {
                Some(preview) => preview.draw(&mut self.playback, view, swapchain)?,
                None => self.playback.draw(view, Target::Window(swapchain, &[]))?.is_some(),
            };
        }
        self.presented = is_shown.then(Instant::now);
        Ok(is_shown)
    }

    fn lay_test_pattern(&mut self) -> Result<()> {
        let wall = self.wall.as_ref().filter(|wall| wall.shows_pattern);
        self.test_pattern.take_if(|(made_for, size, _)| Some(&*made_for) != wall || *size != self.monitor_size);
        if let Some(wall) = wall.filter(|_| self.test_pattern.is_none()) {
            let overlay = test_pattern::overlay(&mut self.playback, wall, self.monitor_size)?;
            self.test_pattern = Some((wall.clone(), self.monitor_size, overlay));
        }
        self.test_pattern.iter().for_each(|(.., overlay)| self.playback.overlay = Some(overlay.clone()));
        Ok(())
    }

    /// Lets go of what an error has spoilt, so that the next frame makes it anew.
    fn handle_draw_error(&mut self, error: anyhow::Error) -> Result<()> {
        let (count, loss) = (self.retry_state.map_or(1, |state| state.count + 1), Loss::of(&error));
        let was_rebuilding = self.retry_state.is_some() && self.is_rebuilding;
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
        self.screens.iter_mut().for_each(|screen| screen.swapchain = None);
        (self.test_pattern, self.presented, self.is_rebuilding) = (None, None, true);
        self.retry_state = Some(RetryState { count, loss, retry: Instant::now() + RETRY_INTERVAL * (count - 1) });
        Ok(())
    }
}
