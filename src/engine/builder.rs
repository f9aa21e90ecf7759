//! Builds one scene at a time in the background, at a priority under that of drawing.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::core::background::spawn_in_background;
use crate::core::spans::span_of;
use crate::scene::{SceneContext, Upload};
use crate::show::SceneEntry;

/// Builds start no more often than this, since each ends with an upload on the thread that draws.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(200);

pub struct Built {
    /// As it was when the build began.
    pub entry: SceneEntry,
    pub upload: Result<Upload>,
}

impl Built {
    pub fn new(entry: SceneEntry, context: &SceneContext) -> Self {
        let _span = span_of("build scene", || entry.kind.name.into());
        Self { upload: entry.spec.build(context), entry }
    }
}

/// There is no queue. Whoever finds it idle asks for the newest version, so values in between are never built.
#[derive(Default)]
pub struct SceneBuilder {
    /// With the version that is being built.
    running: Option<(u64, Receiver<Built>)>,
    last_start: Option<Instant>,
}

impl SceneBuilder {
    pub fn start_if_idle(&mut self, entry: &SceneEntry, context: &SceneContext) {
        if self.running.is_none() && self.last_start.is_none_or(|start| start.elapsed() >= SHORTEST_INTERVAL) {
            let (version, entry, context) = (entry.version, entry.clone(), context.clone());
            self.running = Some((version, spawn_in_background(move || Built::new(entry, &context))));
            self.last_start = Some(Instant::now());
        }
    }

    pub fn poll(&mut self) -> Option<Built> {
        self.running.as_ref()?.1.try_recv().ok().inspect(|_| self.running = None)
    }

    /// Waits for the running build, if it is of this version.
    pub fn wait_for(&mut self, version: u64) -> Option<Built> {
        self.running.take_if(|(running, _)| *running == version)?.1.recv().ok()
    }
}
