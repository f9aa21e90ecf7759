//! The settings that all scenes of a show share.

use glam::UVec2;

use super::setting::settings;
use super::value::{NameOrFile, choices};
use crate::core::math::{FrameRate, Rotation};
use crate::render::params::RenderPath;

choices!(RenderPath, Rotation);

settings! {
    pub struct StageSettings {
        /// How much to draw: ultra, desktop, mobile, mobile-low, or a profile file.
        profile: NameOrFile = "desktop";
        /// The frame's size; by default, the profile's.
        size: Option<UVec2> = "auto";
        /// The frame rate, such as 60, 29.97 or 30000/1001; by default, the profile's.
        fps: Option<FrameRate> = "auto";
        /// How particles are drawn; auto picks the faster way.
        path: Option<RenderPath> = "auto";
        /// The Vulkan device, as `emberfield devices` lists it; by default, a real GPU if there is one.
        device: Option<String> = "auto", "INDEX|NAME";
        /// Turns on Vulkan validation, synchronisation included, and fails on any message.
        validate: bool = "false";
        /// Fades in place of flying: titles dissolve where they stand, and the camera moves only with a visitor.
        reduced_motion: bool = "false";
        /// Holds a live window's frame rate by drawing fewer, larger particles while frames are late.
        adaptive: bool = "false";
        /// Opens the window's panel of frame times and sliders, as the P key does.
        panel: bool = "false";
        /// Fills the monitor.
        fullscreen: bool = "false";
        /// Whether a window starts the show again at its end, or closes; by default, all but a lone gallery loop.
        r#loop: Option<bool> = "auto";
        /// The monitor, as `emberfield devices` lists it.
        monitor: Option<String> = "auto", "INDEX|NAME";
        /// Turns a window's picture and its input clockwise, for a monitor that is mounted on its side.
        rotate: Rotation = "0", "DEGREES";
    }
}
