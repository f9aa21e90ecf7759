//! Profiles: how much a class of device is asked to draw.

use anyhow::{Result, bail};
use glam::UVec2;

use super::file::Document;
use super::setting::{Settings, settings, suggestion};
use super::title::MAX_PARTICLES;
use super::value::NameOrFile;
use crate::encode::FrameRate;
use crate::look::Path;

const BUILT_IN: [(&str, &str); 4] = [
    ("ultra", include_str!("../../assets/profiles/ultra.toml")),
    ("desktop", ""),
    ("mobile", include_str!("../../assets/profiles/mobile.toml")),
    ("mobile-low", include_str!("../../assets/profiles/mobile-low.toml")),
];

settings! {
    /// The defaults are the `desktop` profile.
    pub struct Profile {
        /// The most grains in a title.
        particles: usize = "50000", "N", 100.0..=MAX_PARTICLES as f64;
        /// Grains do not grow past this diameter to make up for being fewer; in pixels of the profile's size.
        largest_grain: f32 = "6", "PX", 1.0..=200.0;
        /// The default frame size. A larger window draws its particles at this resolution.
        size: UVec2 = "1920x1080";
        /// The default frame rate.
        fps: FrameRate = "60";
        /// The particles' resolution, as a share of the frame's; letters and photos stay sharp.
        render_scale: f32 = "1", "SHARE", 0.1..=1.0;
        /// How far the terrain is drawn.
        terrain_reach: f32 = "3000", "UNITS", 500.0..=4000.0;
        /// The most grains around one cell of the terrain, seen from close by.
        terrain_grains: u32 = "96", "N", 1.0..=1024.0;
        /// Whether trails are drawn.
        afterimage: bool = "true";
        /// Whether glow is drawn.
        glow: bool = "true";
        /// The side of a node's photo; the detail view has four times as much.
        texture_size: u32 = "512", "PX", 32.0..=1024.0;
        /// How particles are drawn.
        path: Option<Path> = "auto";
    }
}

impl Profile {
    pub fn load(choice: &NameOrFile) -> Result<Self> {
        let document = match choice {
            NameOrFile::File(path) => Document::read(path)?,
            NameOrFile::Name(name) => match BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
                Some((_, toml)) => Document::parse(toml, None)?,
                None => {
                    let names = BUILT_IN.map(|(name, _)| name);
                    bail!("'{name}' is not a .toml file or one of {}{}", names.join(", "), suggestion(name, names));
                }
            },
        };
        if let Some(scene) = document.scenes.first() {
            bail!("a profile has no scenes, but line {} starts one: is this a show?", scene.line);
        }
        Self::with(&document.settings)
    }
}
