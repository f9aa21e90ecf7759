//! The settings that all scenes of a show share.

use glam::UVec2;

use crate::core::math::{FrameRate, Rotation};
use crate::media::encode::VideoQuality;
use crate::render::RenderPath;
use crate::settings::{NameOrFile, choices, settings};

choices!(Rotation);
choices!(VideoQuality);

/// Passes the table to a macro: `settings!` here, and the library's builder in `api`.
#[rustfmt::skip]
macro_rules! stage_settings { ($declare:ident) => { $declare! {
    pub struct StageSettings {
        /// How much to draw: ultra, desktop, mobile, mobile-low, or a profile file.
        rebuild profile: NameOrFile = "desktop";
        /// The frame's size; by default, the profile's.
        rebuild size: Option<UVec2> = "auto";
        /// The frame rate, such as 60, 29.97 or 30000/1001; by default, the profile's.
        live fps: Option<FrameRate> = "auto";
        /// How much an exported MP4 or WebM is compressed; master keeps the finest dust, in files several times as large.
        live quality: VideoQuality = "share";
        /// How particles are drawn; auto picks the faster way.
        rebuild path: Option<RenderPath> = "auto";
        /// The Vulkan device, as `emberfield devices` lists it; by default, a real GPU if there is one.
        restart device: Option<String> = "auto", "INDEX|NAME";
        /// Turns on Vulkan validation, synchronisation included, and fails on any message.
        restart validate: bool = "false";
        /// Fades in place of flying: titles dissolve where they stand, and the camera moves only with a visitor.
        rebuild reduced_motion: bool = "false";
        /// Holds a live window's frame rate by drawing fewer, larger particles while frames are late.
        live adaptive: bool = "false";
        /// Opens the window's panel of frame times and sliders, as the P key does.
        restart panel: bool = "false";
        /// Fills the monitor.
        restart fullscreen: bool = "false";
        /// Whether a window starts the show again at its end, or closes; by default, all but a lone gallery loop.
        live r#loop: Option<bool> = "auto";
        /// The monitor, as `emberfield devices` lists it.
        live monitor: Option<String> = "auto", "INDEX|NAME";
        /// Turns a window's picture and its input clockwise, for a monitor that is mounted on its side.
        rebuild rotate: Rotation = "0", "DEGREES";
    }
} } }
pub(crate) use stage_settings;
stage_settings!(settings);
