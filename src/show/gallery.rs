//! A gallery's settings.

use std::path::PathBuf;

use glam::DVec2;

use super::setting::settings;
use super::title::MAX_PARTICLES;
use super::value::choices;
use crate::media::album::CaptionSource;

choices!(CaptionSource);

settings! {
    pub struct GallerySettings {
        /// A folder of photos, searched with its subfolders; by default, the built-in ones.
        photos: Option<PathBuf> = "auto", "DIR";
        /// Where captions come from; auto takes captions.csv, and the photos' own text only in a lone gallery with no table.
        captions: CaptionSource = "auto";
        /// Starts settled at this zoom, with no opening flight: 0 is far, and photos show from 0.7.
        zoom: Option<f32> = "auto", "Z", 0.0..=1.0;
        /// Starts settled over this point of the terrain, with no opening flight.
        at: Option<DVec2> = "auto", "X,Z", -1e9..=1e9;
        /// Starts with this photo's detail view open.
        open: Option<String> = "none", "FILE_NAME";
        /// Under 1, the scene dims and thins.
        integrity: f32 = "1", "SHARE", 0.0..=1.0;
        /// Lets the integrity fade over this long with no visitor; attention and added photos bring it back.
        neglect: Option<f64> = "none", "SECONDS", 1.0..=1e8;
        /// The share of its integrity that a neglected gallery keeps.
        neglect_floor: f32 = "0.35", "SHARE", 0.0..=1.0;
        /// Flies over the terrain and opens photos while nobody visits; by default, in a window but not in a file.
        attract: Option<bool> = "auto";
        /// With no sign of a visitor for this long, an open photo closes and the attract tour begins.
        quiet: f64 = "45", "SECONDS", 1.0..=86_400.0;
        /// Plays recorded input.
        replay: Option<PathBuf> = "none";
        /// Plays a scripted visitor, who drags, zooms, hovers and opens a photo.
        tour: bool = "false";
        /// About how many particles of terrain to simulate at most, whatever the profile.
        particles: Option<usize> = "auto", "N", 1.0..=MAX_PARTICLES as f64;
        /// How long it plays; by default, until closed, and in a file to the end of its input, or 10 s (20 with attract).
        duration: Option<f64> = "auto", "SECONDS", 0.01..=1e8;
        /// Picks another arrangement of the photos.
        seed: u64 = "0";
    }
}
