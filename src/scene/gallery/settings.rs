//! A gallery's settings.

use std::path::PathBuf;

use glam::DVec2;

use crate::media::album::CaptionSource;
use crate::scene::MAX_PARTICLES;
use crate::settings::{choices, settings};

choices!(CaptionSource);

/// Passes the table to a macro: `settings!` here, and the library's builder in `api`.
#[rustfmt::skip]
macro_rules! gallery_settings { ($declare:ident) => { $declare! {
    pub struct GallerySettings {
        /// A folder of photos, searched with its subfolders; by default, the built-in ones.
        rebuild photos: Option<PathBuf> = "auto", "DIR";
        /// Where captions come from; auto takes captions.csv, and the photos' own text only in a lone gallery with no table.
        rebuild captions: CaptionSource = "auto";
        /// Starts settled at this zoom, with no opening flight: 0 is far, and photos show from 0.7.
        rebuild zoom: Option<f32> = "auto", "Z", 0.0..=1.0;
        /// Starts settled over this point of the terrain, with no opening flight.
        rebuild at: Option<DVec2> = "auto", "X,Z", -1e9..=1e9;
        /// Starts with this photo's detail view open.
        rebuild open: Option<String> = "none", "FILE_NAME";
        /// Under 1, the scene dims and thins.
        live integrity: f32 = "1", "SHARE", 0.0..=1.0;
        /// Lets the integrity fade over this long with no visitor; attention and added photos bring it back.
        live neglect: Option<f64> = "none", "SECONDS", 1.0..=1e8;
        /// The share of its integrity that a neglected gallery keeps.
        live neglect_floor: f32 = "0.35", "SHARE", 0.0..=1.0;
        /// Flies over the terrain and opens photos while nobody visits; by default, in a window but not in a file.
        live attract: Option<bool> = "auto";
        /// With no sign of a visitor for this long, an open photo closes and the attract tour begins.
        live quiet: f64 = "45", "SECONDS", 1.0..=86_400.0;
        /// Plays recorded input.
        rebuild replay: Option<PathBuf> = "none";
        /// Plays a scripted visitor, who drags, zooms, hovers and opens a photo.
        rebuild tour: bool = "false";
        /// About how many particles of terrain to simulate at most, whatever the profile.
        rebuild particles: Option<usize> = "auto", "N", 1.0..=MAX_PARTICLES as f64;
        /// How long it plays; by default, until closed, and in a file to the end of its input, or 10 s (20 with attract).
        live duration: Option<f64> = "auto", "SECONDS", 0.01..=1e8;
        /// Picks another arrangement of the photos.
        rebuild seed: u64 = "0";
    }
} } }
pub(crate) use gallery_settings;
gallery_settings!(settings);
