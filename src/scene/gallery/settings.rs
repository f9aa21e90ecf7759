//! A gallery's settings.

use std::path::PathBuf;

use glam::DVec2;

use super::arrangement::Arrange;
use super::look::{GalleryPalette, Look};
use super::setup::Reveal;
use super::typeset::Lettering;
use crate::media::album::CaptionSource;
use crate::scene::MAX_PARTICLES;
use crate::settings::{Colour, Gradient, NameOrFile, Value, choices, settings};

choices!(Arrange, CaptionSource, GalleryPalette, Reveal);

/// Passes the table to a macro: `settings!` here, and the library's builder in `api`.
#[rustfmt::skip]
macro_rules! gallery_settings { ($declare:ident) => { $declare! {
    pub struct GallerySettings {
        /// A folder of photos, searched with its subfolders; by default, the built-in ones.
        rebuild photos: Option<PathBuf> = "auto", "DIR";
        /// Where captions come from; auto takes captions.csv, and the photos' own text only in a lone gallery with no table.
        rebuild captions: CaptionSource = "auto";
        /// Where photos lie: mixed, or in bands from left to right, whose names stand in the landscape.
        live arrange: Arrange = "shuffle";
        /// Only photos that match have nodes: a tag, a year, a decade such as 1950s, or words.
        live filter: String = "";
        /// Which columns of captions.csv show until a visitor chooses others, and the controls' language; a tag such as fr.
        live language: Option<String> = "auto", "TAG";
        /// About how many nodes are in view in a 16:9 frame.
        rebuild nodes: u32 = "12", "N", 1.0..=300.0;
        /// When a node shows its photo; auto is hover for a mouse, and near for a finger and in the attract tour.
        live reveal: Reveal = "auto";
        /// Colours for the ground, the nodes and the background that go together.
        live palette: GalleryPalette = "ember";
        /// The terrain's colour, or several from its hollows to its brightest particles.
        live color: Option<Gradient> = "auto";
        /// The nodes' colour.
        live node_color: Option<Colour> = "auto";
        /// What lies behind the terrain; on a light colour, particles are ink in place of light.
        live background: Option<Colour> = "auto";
        /// How thick the fog is; 0 is none.
        live fog: f32 = "1", "N", 0.0..=4.0;
        /// The strength of the halo around particles and nodes.
        live glow: f32 = "1.2", "N", 0.0..=10.0;
        /// How wide particles blur at half the distance of the middle of the frame.
        live defocus: f32 = "28", "PX", 0.0..=60.0;
        /// Lets the camera circle slowly while nobody touches it.
        live sway: bool = "true";
        /// A font file, or the family of an installed font.
        live font: Option<NameOrFile> = "auto", "FILE|FAMILY";
        /// The size of captions and controls, where the frame's shorter side is 1080.
        live text_size: f32 = "24", "PX", 12.0..=96.0;
        /// Draws titles, buttons and the invitation; by default, the invitation shows only in a window's attract tour.
        live controls: Option<bool> = "auto";
        /// The top and bottom of the band in which the controls stay, as shares of the frame's height.
        live reach: DVec2 = "0,1", "TOP,BOTTOM", 0.0..=1.0;
        /// What invites a passer-by, in place of the built-in words.
        live invitation: Option<String> = "auto";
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
        /// With no sign of a visitor for this long, a choice is forgotten, an open photo closes and the attract tour begins.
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

impl GallerySettings {
    pub fn look(&self) -> Look {
        let stops = self.color.as_ref().map(|gradient| &gradient.0[..]);
        Look::new(self.palette, stops, self.background.map(|it| it.0), self.node_color.map(|it| it.0))
    }

    pub fn lettering(&self) -> Lettering {
        let font = self.font.as_ref().and_then(Value::file).map(PathBuf::from);
        Lettering { font, language: Default::default(), text_size: self.text_size, look: self.look() }
    }
}
