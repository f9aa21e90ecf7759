//! What every kind of scene provides.
//!
//! A [`Kind`] turns settings into a [`SceneSpec`], which is cheap and reads no assets. Shortly before its turn, the
//! spec is built on another thread, and then uploaded as the [`Scene`] that plays.

use std::any::Any;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use glam::{UVec2, Vec4};

use super::Profile;
use crate::core::input::Event;
use crate::core::math::FrameRate;
use crate::core::quality::Quality;
use crate::gpu::Commands;
use crate::media::album::{Recovery, Skipped};
use crate::render::{Afterimage, Drawable};
use crate::settings::{Assignment, SettingInfo, Settings, Values};

pub struct Kind {
    /// As in `kind = "title"`, and in `emberfield bench title`.
    pub name: &'static str,
    pub settings: fn() -> Vec<&'static SettingInfo>,
    pub resolve: Resolve,
}

/// Applies assignments in order. It may share assets with an earlier spec of the same scene.
type Resolve = fn(&[Assignment], Option<&dyn SceneSpec>) -> Result<Arc<dyn SceneSpec>>;

/// The last step of building a scene, on the thread that draws.
pub type Upload = Box<dyn FnOnce(&Commands) -> Result<Box<dyn Scene>> + Send>;

/// Who the frames are for.
#[derive(Clone, Copy, Debug, PartialEq)]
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

/// What all the scenes of a show are built for.
#[derive(Clone)]
pub struct SceneContext {
    pub profile: Profile,
    pub frame: UVec2,
    pub fps: FrameRate,
    pub reduced_motion: bool,
    /// Whether the scene comes from a `[[scene]]` table, as opposed to being a lone title or gallery.
    pub is_in_show: bool,
    pub mode: RenderMode,
    pub recovery: Recovery,
    /// The scene before, where that ends by falling into the one that is being built.
    pub falls_from: Option<Arc<dyn SceneSpec>>,
}

impl SceneContext {
    pub fn needs_rebuild(&self, earlier: &Self) -> bool {
        self.profile.needs_rebuild(&earlier.profile) || self.reduced_motion != earlier.reduced_motion
    }
}

/// A scene as its settings describe it.
pub trait SceneSpec: Any + Send + Sync {
    fn settings(&self) -> &dyn Values;

    /// Whether a scene that was built from `earlier`, of the same kind, cannot become this one by [`Scene::update`].
    fn needs_rebuild(&self, earlier: &dyn SceneSpec) -> bool;

    /// Does the slow work, on any thread.
    fn build(&self, context: &SceneContext) -> Result<Upload>;

    /// Reads and checks its assets, and keeps them for [`Self::build`].
    fn load(&self, _context: &SceneContext) -> Result<Loaded> {
        Ok(Loaded::default())
    }

    /// In seconds; none if it never ends.
    fn length(&self) -> Option<f64> {
        None
    }

    /// Whether there is nothing left to see after its length.
    fn ends_empty(&self) -> bool {
        false
    }

    /// The premultiplied colour that it starts and ends on, if that is plain. Scenes that share one need no transition.
    fn background(&self) -> Option<Vec4> {
        None
    }

    /// What its settings leave out, so that it would draw nothing.
    fn missing_content(&self) -> Option<&'static str> {
        None
    }

    /// The files that it reads, besides those that its settings name.
    fn further_inputs(&self, _context: &SceneContext) -> Result<Vec<PathBuf>> {
        Ok(Vec::new())
    }

    fn health(&self) -> Health {
        Health::default()
    }
}

impl dyn SceneSpec {
    pub fn downcast<T: SceneSpec>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

/// What is known of a scene once its assets are read.
#[derive(Default)]
pub struct Loaded {
    pub contrast: Option<ContrastReport>,
    /// For a scene with no end: the seconds in which it does all that it is scripted to.
    pub scripted_seconds: Option<f64>,
    /// The seconds that are worth timing; none if it is the same at all times.
    pub moving: Option<Range<f64>>,
}

impl Loaded {
    /// How much of a scene with no end shows what it does.
    pub fn sample_seconds(&self) -> f64 {
        self.scripted_seconds.unwrap_or(10.0)
    }
}

/// How well a scene's ink stands out from its background.
#[derive(Clone)]
pub struct ContrastReport {
    pub message: String,
    pub is_weak: bool,
    /// Whether the ink has the background's own colour.
    pub is_invisible: bool,
}

/// What a scene that plays cannot show.
#[derive(Default)]
pub struct Health {
    pub skipped: Vec<Skipped>,
    pub captions_error: Option<String>,
}

/// Something that has happened inside a scene, for statistics and for the room's other equipment.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// With the photo's path inside its folder. One that no visitor opened is the attract tour's.
    Opened {
        photo: String,
        by_visitor: bool,
    },
    Closed,
    /// A visitor has chosen a tag, a period or a language, by this name. What they type is never told.
    Chose(String),
}

/// A scene on the device.
pub trait Scene {
    /// Moves it to so many seconds after it began.
    fn advance(&mut self, seconds: f64);

    /// Sends the device whatever has changed, and gives what to draw.
    fn prepare(&mut self, commands: &mut Commands) -> Result<&dyn Drawable>;

    /// Takes the live settings of a scene of its own kind, and of the profile. It is called before the first frame.
    fn update(&mut self, _settings: &dyn Values, _context: &SceneContext) {}

    /// Waits for whatever it is loading in the background.
    fn finish_loading(&mut self, _commands: &Commands) -> Result<()> {
        Ok(())
    }

    /// Draws less, or more again, from the next frame on.
    fn set_quality(&mut self, _quality: Quality) {}

    /// Whether it looks exactly as it did at an earlier time, when it was last drawn. If in doubt, it does not.
    fn is_unchanged_since(&self, _seconds: f64) -> bool {
        false
    }

    /// Its longest trails.
    fn afterimage(&self) -> Afterimage {
        Afterimage(0.0)
    }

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

    /// Whether keys type text, in place of steering.
    fn takes_text(&self) -> bool {
        false
    }

    /// What has happened since it was last asked. It forgets all but the latest few.
    fn take_notices(&mut self) -> Vec<Notice> {
        Vec::new()
    }

    /// This frame's line of a `--trace` file.
    fn trace_line(&self) -> Option<String> {
        None
    }
}
