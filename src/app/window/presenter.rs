//! A show on a window's surface: its engine, its place in time, and starting over when the device is lost.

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
use crate::engine::{Engine, Moment, Playhead, Programme, RenderMode, Target, device_options};
use crate::gpu::{DeviceOptions, Gpu, Loss, Swapchain};
use crate::media::album::Recovery;
use crate::scene::title::NoParticles;

/// After so many failures without a frame between them, only a new process can help.
const MOST_FAILURES_IN_A_ROW: u32 = 8;
/// A driver takes a moment to come back from a reset.
const RETRY_INTERVAL: Duration = Duration::from_millis(250);

pub struct Presenter {
    pub engine: Engine,
    pub played_seconds: f64,
    pub(super) clock: Clock,
    pub(super) profiler: FrameProfiler,
    /// None from a loss until it has been made anew.
    swapchain: Option<Swapchain>,
    retry_state: Option<RetryState>,
    /// Whether a scene that cannot be drawn is passed over, in place of ending the show.
    skips_broken_scenes: bool,
    has_warned_of_narrowness: bool,
    /// A pointer's move waits for the next event, which may show that it only echoes a touch.
    held_move: Option<Event>,
    window: Arc<Window>,
}

pub(super) enum Clock {
    Preview(Preview),
    Live(Playhead),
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
    pub fn open(window: Arc<Window>, programme: Programme, mode: Mode, start: f64) -> Result<Self> {
        let gpu = Gpu::open(&device_options(&programme.show), Some(&*window))?;
        let (clock, purpose) = match mode {
            Mode::Preview => (Clock::Preview(Preview::new(&programme, start)), RenderMode::Preview),
            Mode::Live | Mode::Kiosk => (Clock::Live(Playhead::at(&programme, start)), RenderMode::Live),
        };
        let frame = programme.show.stage.rotate.turn(size_of_window(&window).max(UVec2::ONE));
        let mut engine = Engine::new(&gpu, programme, frame, purpose)?;
        let skips_broken_scenes = mode == Mode::Kiosk;
        if !skips_broken_scenes {
            engine.advance_to(clock.moment(engine.programme()))?;
        }

        Ok(Self {
            engine,
            played_seconds: 0.0,
            clock,
            profiler: FrameProfiler::default(),
            swapchain: None,
            retry_state: None,
            skips_broken_scenes,
            has_warned_of_narrowness: false,
            held_move: None,
            window,
        })
    }

    pub fn now(&self) -> Moment {
        self.clock.moment(self.engine.programme())
    }

    /// The index of the scene that is playing, or that it has been told to go to.
    pub fn heading(&self) -> usize {
        if let Clock::Live(playhead) = &self.clock { playhead.heading() } else { self.now().scene }
    }

    /// Has a live show change to the scene of this index.
    pub fn go_to(&mut self, scene: usize) {
        if let Clock::Live(playhead) = &mut self.clock {
            playhead.go_to(scene);
        }
    }

    /// Plays another programme live, from its start. If it cannot be drawn, the old one stays.
    pub fn start(&mut self, programme: Programme) -> Result<()> {
        let playhead = Playhead::at(&programme, 0.0);
        self.engine.replace(programme, playhead.now()).map(|()| self.clock = Clock::Live(playhead))
    }

    /// Has a live show jump to a time, with no transition.
    pub fn seek(&mut self, time: f64) {
        if let Clock::Live(playhead) = &mut self.clock {
            *playhead = Playhead::at(self.engine.programme(), time);
        }
    }

    /// Plays another programme from the same place on. If it cannot be drawn, the old one stays.
    pub fn replace(&mut self, programme: Programme) -> Result<()> {
        match &mut self.clock {
            Clock::Preview(preview) => {
                let moment = programme.moment(preview.time());
                self.engine.replace(programme, moment).map(|()| preview.follow(self.engine.programme()))
            }
            Clock::Live(playhead) => {
                let fitted = playhead.fitted_to(&programme);
                self.engine.replace(programme, fitted.now()).map(|()| *playhead = fitted)
            }
        }
    }

    /// Plays what has been changed in the panel.
    pub(super) fn follow_panel(&mut self) {
        let Some(mut panel) = self.profiler.panel.take() else { return };
        if let Some(show) = panel.wanted_show(&self.engine.programme().show) {
            panel.changed(
                Programme::load_with(show, &Recovery { awaits_folder: true, state_folder: None })
                    .and_then(|programme| self.replace(programme)),
            );
        }
        self.profiler.panel = Some(panel);
    }

    /// Lets time pass. Returns false once the show is over.
    pub fn run(&mut self, seconds: f64) -> bool {
        self.played_seconds += seconds;
        // A scene must not change under a slider either.
        let is_held = self.engine.is_in_use() || self.profiler.open_panel().is_some_and(|panel| panel.is_in_use());
        match &mut self.clock {
            Clock::Preview(preview) => preview.run(seconds) || self.engine.programme().show.stage.r#loop != Some(false),
            Clock::Live(playhead) => playhead.run(seconds, self.engine.programme(), is_held),
        }
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        let rotation = self.engine.programme().show.stage.rotate;
        let Some(input) = events::translate(event, rotation.turn(self.engine.frame_size()), rotation) else {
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

    fn deliver(&mut self, input: Event) -> Result<()> {
        match &mut self.clock {
            Clock::Preview(preview) => preview.point(input),
            // A scene that is not on stage yet is left for the next frame to set up, which can recover from a failure.
            Clock::Live(playhead) if self.engine.is_ready_for(playhead.now()) => {
                self.engine.advance_to(playhead.now())?;
                self.engine.handle(input)?;
            }
            Clock::Live(_) => {}
        }
        Ok(())
    }

    /// Draws the present moment. Fails only where trying again cannot help.
    pub fn draw(&mut self) -> Result<Outcome> {
        self.release_held_move()?;
        if self.retry_state.is_some_and(|retry_state| Instant::now() < retry_state.retry) {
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

    /// Whether someone has dragged the window to a narrower shape than the show's, which shrinks the letters.
    fn has_been_narrowed(&self) -> bool {
        let (frame, meant) = (self.engine.frame_size(), self.engine.programme().show.size());
        !self.skips_broken_scenes && frame.x * meant.y < meant.x * frame.y
    }

    fn try_to_draw(&mut self) -> Result<bool> {
        let swapchain = self.swapchain.take().map_or_else(|| self.rebuild(), Ok)?;
        let (swapchain, engine) = (self.swapchain.insert(swapchain), &mut self.engine);
        let Some(size) = swapchain.fit(size_of_window(&self.window))? else { return Ok(false) };
        engine.resize(engine.programme().show.stage.rotate.turn(size))?;
        let (scene, is_live) = (self.clock.moment(engine.programme()).scene, matches!(self.clock, Clock::Live(_)));
        self.profiler.prepare(engine, &self.window, scene, is_live)?;
        match &mut self.clock {
            Clock::Preview(preview) => preview.draw(engine, swapchain),
            Clock::Live(playhead) => Ok(engine.draw_at(playhead.now(), Target::Window(swapchain, &[]))?.is_some()),
        }
    }

    fn rebuild(&mut self) -> Result<Swapchain> {
        if self.retry_state.is_some_and(|retry_state| retry_state.loss == Loss::Device) {
            // By name, or a GPU that is still resetting would hand the show to a software driver for good.
            let device = Some(self.engine.gpu().adapter.name.clone());
            let options = DeviceOptions { device, ..device_options(&self.engine.programme().show) };
            self.engine.move_to(&Gpu::open(&options, Some(&*self.window))?)?;
        }
        Swapchain::new(self.engine.gpu(), self.window.clone())
    }

    /// Lets go of what an error has spoilt, so that the next frame makes it anew.
    fn handle_draw_error(&mut self, error: anyhow::Error) -> Result<()> {
        let (count, loss) = (self.retry_state.map_or(1, |retry_state| retry_state.count + 1), Loss::of(&error));
        let was_rebuilding = self.retry_state.is_some() && self.swapchain.is_none();
        let is_scenes_fault = loss.is_none() && !was_rebuilding;
        let scenes = self.engine.programme().show.scenes.len();
        if count > MOST_FAILURES_IN_A_ROW || (is_scenes_fault && !(self.skips_broken_scenes && scenes > 1)) {
            return Err(error);
        }
        match &mut self.clock {
            Clock::Live(playhead) if is_scenes_fault => {
                log::error!("scene {} is passed over: {error:#}", playhead.now().scene + 1);
                playhead.cut_to((playhead.now().scene + 1) % scenes);
            }
            _ => log::warn!("drawing failed, and starts afresh: {error:#}"),
        }
        // A lost surface spares the scene, and with it a visitor's place.
        let loss = loss.filter(|_| count == 1).unwrap_or(Loss::Device);
        if loss == Loss::Device {
            self.engine.clear_stage();
        }
        self.swapchain = None;
        self.retry_state = Some(RetryState { count, loss, retry: Instant::now() + RETRY_INTERVAL * (count - 1) });
        Ok(())
    }
}

impl Clock {
    fn moment(&self, programme: &Programme) -> Moment {
        match self {
            Self::Preview(preview) => programme.moment(preview.time()),
            Self::Live(playhead) => playhead.now(),
        }
    }
}

pub(super) fn size_of_window(window: &Window) -> UVec2 {
    UVec2::from_array(window.inner_size().into())
}
