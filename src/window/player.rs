//! One open window: its events in, and its frames out at the profile's pace.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::UVec2;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Fullscreen, Window};

use super::preview::Preview;
use super::transport::Transport;
use super::watch::Watch;
use super::{Playback, display, events};
use crate::engine::{Engine, Programme, Purpose, Target, device_options};
use crate::gpu::{Gpu, Swapchain, validation_verdict};
use crate::show::SceneSettings;

/// How often files and the stop flag are looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(150);

pub struct Player<'a> {
    engine: Engine,
    swapchain: Swapchain,
    window: Arc<Window>,
    playback: Playback<'a>,
    transport: Transport,
    preview: Option<Preview>,
    watch: Option<Watch>,
    /// The paused frame that is on screen, and whether its timeline is; none if it must be drawn again.
    on_screen: Option<(u64, bool)>,
    caption: String,
    is_hidden: bool,
    /// How far real time has been handed to the transport.
    clock: Instant,
    next_frame: Instant,
    next_poll: Instant,
    closes: Option<Instant>,
}

impl<'a> Player<'a> {
    pub fn open(event_loop: &ActiveEventLoop, programme: Programme, playback: Playback<'a>) -> Result<Self> {
        let window = Arc::new(display::open_window(event_loop, &programme.show)?);
        let gpu = Gpu::open(&device_options(&programme.show), Some(&*window))?;
        let is_lone_gallery = matches!(programme.show.scenes[..], [SceneSettings::Gallery(_)]);
        let loops = programme.show.stage.r#loop.unwrap_or(!is_lone_gallery);
        let transport = Transport::new(playback.start, programme.show.fps(), programme.length(), loops);
        let purpose = if playback.is_preview { Purpose::Preview } else { Purpose::Live };
        let mut engine = Engine::new(&gpu, programme, size_of_window(&window).max(UVec2::ONE), purpose)?;
        engine.advance(playback.start)?;
        engine.journal = (playback.journal)()?;
        let now = Instant::now();
        Ok(Self {
            swapchain: Swapchain::new(&gpu, window.clone())?,
            preview: playback.is_preview.then(Preview::default),
            watch: playback.file.clone().map(Watch::new),
            closes: playback.duration.map(|seconds| now + Duration::from_secs_f64(seconds)),
            on_screen: None,
            caption: String::new(),
            is_hidden: false,
            clock: now,
            next_frame: now,
            next_poll: now,
            engine,
            window,
            playback,
            transport,
        })
    }

    pub fn handle(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) -> Result<()> {
        self.run_clock(event_loop);
        match event {
            WindowEvent::RedrawRequested => return self.draw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(hidden) => self.is_hidden = *hidden,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                self.press(event_loop, event);
            }
            _ => {}
        }
        let Some(input) = events::translate(event, self.engine.frame_size()) else { return Ok(()) };
        match &mut self.preview {
            Some(preview) => preview.point(input, &mut self.transport),
            None => self.engine.advance(self.transport.time()).and_then(|()| self.engine.handle(input))?,
        }
        self.update_caption();
        Ok(())
    }

    /// Asks for a frame if one is due, and sleeps until there is something to do.
    pub fn schedule(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        if self.playback.stop.load(Ordering::Relaxed) || self.closes.is_some_and(|closes| now >= closes) {
            event_loop.exit();
        }
        if now >= self.next_poll {
            self.next_poll = now + POLL_INTERVAL;
            self.follow_files();
        }
        let is_idle = self.is_hidden || (self.transport.paused && self.on_screen == Some(self.wanted_on_screen()));
        if !is_idle && now >= self.next_frame {
            // Keeps the beat after a late frame, but never hurries to make up for lost ones.
            self.next_frame = (self.next_frame + Duration::from_secs_f64(self.transport.rate.time_of(1))).max(now);
            self.window.request_redraw();
        }
        let wake = if is_idle { self.next_poll } else { self.next_poll.min(self.next_frame) };
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake));
    }

    fn press(&mut self, event_loop: &ActiveEventLoop, typed: &KeyEvent) {
        match typed.logical_key.as_ref() {
            Key::Named(NamedKey::Escape) if !typed.repeat && !self.engine.takes_escape() => event_loop.exit(),
            Key::Named(NamedKey::F11) | Key::Character("f" | "F") if !typed.repeat => {
                self.window.set_fullscreen(self.window.fullscreen().xor(Some(Fullscreen::Borderless(None))));
            }
            key if self.preview.is_some() => {
                Preview::press(key, &mut self.transport);
                self.update_caption();
            }
            _ => {}
        }
    }

    fn run_clock(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        if !self.transport.run((now - std::mem::replace(&mut self.clock, now)).as_secs_f64()) {
            self.transport.paused = true;
            self.update_caption();
            // A preview whose loop was switched off by hand waits on its last frame.
            if self.preview.is_none() || self.engine.programme().show.stage.r#loop == Some(false) {
                event_loop.exit();
            }
        }
    }

    fn draw(&mut self) -> Result<()> {
        let Some(frame) = self.swapchain.fit(size_of_window(&self.window))? else {
            self.next_frame = self.next_poll;
            return Ok(());
        };
        self.engine.resize(frame)?;
        let (rate, wanted @ (number, has_timeline)) = (self.transport.rate, self.wanted_on_screen());
        let time = if self.preview.is_some() { rate.time_of(number) } else { self.transport.time() };
        // A frame that stands still gets exactly the trails that it has in an export.
        if self.preview.is_some() && self.transport.paused {
            self.engine.seek(time, rate.time_of(1))?;
        }
        let timeline = Preview::timeline(frame, &self.transport);
        self.window.pre_present_notify();
        let shown =
            self.engine.draw(time, Target::Window(&mut self.swapchain, if has_timeline { &timeline } else { &[] }))?;
        self.on_screen = shown.map(|_| wanted).filter(|_| self.transport.paused);
        validation_verdict()
    }

    fn wanted_on_screen(&self) -> (u64, bool) {
        (self.transport.frame(), self.preview.as_ref().is_some_and(Preview::shows_timeline))
    }

    fn update_caption(&mut self) {
        let caption = self.preview.as_ref().map(|_| Preview::caption(&self.transport));
        if let Some(caption) = caption.filter(|caption| *caption != self.caption) {
            self.window.set_title(&caption);
            self.caption = caption;
        }
    }

    /// A file that is broken is reported, and the last good one plays on.
    fn follow_files(&mut self) {
        #[cfg(feature = "live-shaders")]
        if self.engine.gpu().reload_shaders() {
            self.on_screen = None;
        }
        if !self.watch.as_mut().is_some_and(Watch::was_saved) {
            return;
        }
        match (self.playback.reload)().and_then(|programme| self.engine.replace(programme, self.transport.time())) {
            Ok(()) => {
                let programme = self.engine.programme();
                (self.transport.rate, self.transport.length) = (programme.show.fps(), programme.length());
                self.on_screen = None;
            }
            Err(error) => log::error!("{error:#}"),
        }
    }
}

fn size_of_window(window: &Window) -> UVec2 {
    UVec2::from_array(window.inner_size().into())
}
