//! A title's settings, presets and palettes.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use glam::{DVec2, Vec2, Vec3};
use strum::VariantArray;
use strum::{Display, EnumString, VariantNames};

use crate::core::math::{Curve, colour};
use crate::media::text::{Align, Key, Typography};
use crate::render::Blending;
use crate::scene::MAX_PARTICLES;
use crate::settings::{
    Assignment, Background, Document, Gradient, NameOrFile, Settings, Value, choices, opaque_colour, settings,
};

/// Passes the table to a macro: `settings!` here, and the library's builder in `api`.
#[rustfmt::skip]
macro_rules! title_settings { ($declare:ident) => { $declare! {
    /// The defaults here are the `dots` preset's; every other preset changes some of them.
    pub struct TitleSettings {
        /// The words; a line break starts a new line.
        rebuild text: String = "";
        /// A logo in place of the text: an SVG file or a picture.
        rebuild image: Option<PathBuf> = "none";
        /// A file from --bake, in place of the text or logo; its settings take the place of the preset.
        rebuild baked: Option<PathBuf> = "none";
        /// A further text that the one before flows into; may be repeated.
        rebuild then: Vec<String> = "";
        /// A finished look, which other settings adjust.
        rebuild preset: Preset = "drift";
        /// A font file, or the family of an installed font.
        rebuild font: Option<NameOrFile> = "auto", "FILE|FAMILY";
        /// The size of the type, or the height of a logo; it shrinks to fit the safe area.
        rebuild font_size: Option<f32> = "auto", "PX", 4.0..=2000.0;
        /// 400 is regular and 700 bold; by default, bold, or the weight of a face that `font` names.
        rebuild font_weight: Option<u32> = "auto", "N", 1.0..=1000.0;
        /// A tag such as ja or zh-TW, which picks the forms of Chinese characters.
        rebuild language: Option<String> = "auto", "TAG";
        /// How lines line up.
        rebuild align: Align = "centre";
        /// Space added between letters.
        rebuild tracking: f32 = "0", "EM", -1.0..=10.0;
        /// From one baseline to the next.
        rebuild line_height: f32 = "1.2", "EM", 0.1..=10.0;
        /// The width at which lines wrap; auto wraps only where the type would be under 60 pixels.
        rebuild wrap: Wrap = "auto", "PX|auto|none", 10.0..=100_000.0;
        /// The centre of the text, as shares of the frame from its top left.
        rebuild position: DVec2 = "0.5,0.5", "X,Y", 0.0..=1.0;
        /// A colour and a background that go together.
        live palette: Palette = "white";
        /// The colour of the text, or several for a gradient across it.
        live color: Option<Gradient> = "auto";
        /// The direction of that gradient: 0 runs right and 90 up.
        rebuild gradient_angle: f32 = "0", "DEGREES", -360.0..=360.0;
        /// Paints logos and emoji in the text's colour.
        rebuild recolor: bool = "false";
        /// Removes a logo's flat background: auto finds its colour; by default, that is done only under recolor.
        rebuild key: Keying = "recolor";
        /// Colours that a particle passes through as it ages.
        live life_color: Option<Gradient> = "none";
        /// How long before the front the letters heat up to the first life colour.
        live scorch: f32 = "0", "SECONDS", 0.0..=10.0;
        /// What lies behind the title.
        live background: Option<Background> = "auto";
        /// How the background moves; it never takes the contrast under 70% of its first value.
        live background_motion: BackgroundMotion = "none";
        /// Whether particles cover each other or add up as light.
        rebuild blend: Blending = "over";
        /// Shows solid letters until the front reaches them, in place of resting particles.
        rebuild crisp: bool = "false";
        /// Where particles are placed.
        rebuild sampling: Sampling = "grid";
        /// The distance between particles; it widens until they fit the profile, and particles grow with it.
        rebuild sample_step: f32 = "3", "PX", 0.05..=100.0;
        /// How many particles to aim for, whatever the step and the profile.
        rebuild particles: Option<usize> = "auto", "N", 1.0..=MAX_PARTICLES as f64;
        /// The diameter of the smallest particle.
        live grain_min: f32 = "2", "PX", 0.05..=100.0;
        /// The diameter of the largest particle.
        live grain_max: f32 = "6", "PX", 0.05..=100.0;
        /// Whether particles grow and shrink with their spacing; by default, unless both particles and a size are given.
        live grain_scaling: Option<bool> = "auto";
        /// Above 1, large particles are rarer than small ones.
        rebuild grain_bias: f32 = "1", "N", 0.1..=20.0;
        /// How opaque a particle is at birth; added light may be brighter than 1.
        live opacity: f32 = "1", "N", 0.0..=10.0;
        /// How deeply particles glint in flight.
        live twinkle: f32 = "0", "SHARE", 0.0..=1.0;
        /// How much dimmer than the rest a particle in flight may be, which gives the cloud depth.
        live shade: f32 = "0", "SHARE", 0.0..=1.0;
        /// How wide the few largest particles blur as they drift out of focus.
        live defocus: f32 = "0", "PX", 0.0..=100.0;
        /// Which way particles set off.
        rebuild field: Field = "mixed";
        /// Where the wind blows: 0 is right and 90 up; by default, the way the text reads.
        rebuild direction: Option<f32> = "auto", "DEGREES", -360.0..=360.0;
        /// How fast particles disperse.
        live speed: f32 = "120", "PX/S", 0.0..=5000.0;
        /// The share of noise in the mixed field.
        rebuild noise: f32 = "0.3", "SHARE", 0.0..=5.0;
        /// How much speeds differ from particle to particle.
        rebuild scatter: f32 = "0", "SHARE", 0.0..=1.0;
        /// The top speed of the eddies that curl particles' paths.
        live swirl: f32 = "0", "PX/S", 0.0..=5000.0;
        /// About how wide an eddy is.
        live swirl_size: f32 = "200", "PX", 10.0..=5000.0;
        /// Pulls particles down, or lifts them if negative.
        live gravity: f32 = "0", "PX/S²", -5000.0..=5000.0;
        /// Where the crumbling starts; the tail is the end of the text as it is read.
        rebuild sweep_from: SweepFrom = "tail";
        /// How far noise bends the front, as a share of the way that it travels.
        rebuild bend: f32 = "0.05", "SHARE", 0.0..=1.0;
        /// How ragged the front is, as a share of the sweep.
        rebuild crumble: f32 = "0", "SHARE", 0.0..=1.0;
        /// Takes one whole letter after another.
        rebuild by_letter: bool = "false";
        /// How the front's start time grows with distance.
        rebuild sweep_curve: Curve = "quad-in-out";
        /// How a particle covers its distance.
        live position_curve: Curve = "quad-out";
        /// How a particle shrinks.
        live size_curve: Curve = "linear";
        /// How a particle fades.
        live alpha_curve: Curve = "cubic-in";
        /// Starts with the particles gathering into the text.
        rebuild assemble: bool = "false";
        /// Ends with the text blowing away; if false, it stays.
        live dissolve: bool = "true";
        /// How long a text stands still.
        live hold: f32 = "0.8", "SECONDS", 0.0..=600.0;
        /// How long the front takes to cross the text.
        live sweep: f32 = "1.2", "SECONDS", 0.0..=600.0;
        /// How long the largest particle lives; smaller ones go sooner.
        live lifetime: f32 = "1.5", "SECONDS", 0.01..=600.0;
        /// The empty time at the end.
        live blank: f32 = "0.5", "SECONDS", 0.0..=600.0;
        /// Stretches the whole timeline to this length; particles travel just as far.
        live duration: Option<f64> = "auto", "SECONDS", 0.01..=86_400.0;
        /// How much of a trail is left after a sixtieth of a second.
        live afterimage: f32 = "0", "SHARE", 0.0..=0.99;
        /// The strength of the halo around letters and particles.
        live glow: f32 = "0", "N", 0.0..=10.0;
        /// Motion blur: 180 is a film camera's, and 0 none.
        live shutter: f32 = "0", "DEGREES", 0.0..=1440.0;
        /// How far around it a pointer or a finger stirs the particles while a show plays; 0 for not at all.
        live stir: f32 = "110", "PX", 0.0..=500.0;
        /// Picks another arrangement of the same look.
        rebuild seed: u64 = "0";
    }
} } }
pub(crate) use title_settings;
title_settings!(settings);

macro_rules! named {
    ($($(#[$meta:meta])* $name:ident { $($variants:tt)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, VariantNames)]
        #[allow(missing_docs)]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name { $($variants)* }
        choices!($name);
    )*};
}

named! {
    Preset { Drift, Dots, Burst, Smoke, Embers, Sand, Neon }
    Palette { White, Yellow, Cyan, Pink }
    BackgroundMotion { None, Breathe, HueShift, Noise }
    /// How points are spread over the ink.
    Sampling {
        /// A square grid, wherever the coverage is above one half.
        Grid,
        /// Even steps along the contours.
        Outline,
        /// An even scatter as dense as the grid, kept inside and weighted by a distance field.
        Sdf,
    }
    Field { Mixed, Directional, Radial, Noise }
    SweepFrom { Tail, Head, Top, Bottom, #[strum(to_string = "centre", serialize = "center")] Centre, All }
}
choices!(Align, Blending, Curve);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrap {
    Auto,
    None,
    /// In design pixels.
    Width(f32),
}

impl Value for Wrap {
    const JSON_TYPES: &'static [&'static str] = &["number", "string"];

    fn parse(text: &str, folder: &Path) -> Result<Self, String> {
        match &*text.trim().to_lowercase() {
            "auto" => Ok(Self::Auto),
            "none" | "false" => Ok(Self::None),
            _ => <f32 as Value>::parse(text, folder).map(Self::Width),
        }
    }

    fn number(&self) -> Option<f64> {
        if let Self::Width(width) = self { width.number() } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keying {
    UnderRecolor,
    Given(Key),
}

impl Value for Keying {
    const UNIT: &'static str = "auto|none|COLOR";
    const JSON_TYPES: &'static [&'static str] = &["string", "boolean"];

    fn parse(text: &str, _: &Path) -> Result<Self, String> {
        Ok(match &*text.trim().to_lowercase() {
            "recolor" => Self::UnderRecolor,
            "auto" | "true" => Self::Given(Key::Auto),
            "none" | "false" => Self::Given(Key::None),
            _ => Self::Given(Key::Colour(opaque_colour(text)?)),
        })
    }
}

impl Preset {
    /// What it changes from the defaults.
    pub fn assignments(self) -> &'static [Assignment] {
        static PARSED: LazyLock<Vec<Document>> = LazyLock::new(|| {
            let parse = |preset: &Preset| Document::parse(preset.toml(), None).expect("a test parses every preset");
            <Preset as VariantArray>::VARIANTS.iter().map(parse).collect()
        });
        &PARSED[self as usize].settings
    }

    fn toml(self) -> &'static str {
        match self {
            Self::Dots => "",
            Self::Drift => include_str!("../../../assets/presets/drift.toml"),
            Self::Burst => include_str!("../../../assets/presets/burst.toml"),
            Self::Smoke => include_str!("../../../assets/presets/smoke.toml"),
            Self::Embers => include_str!("../../../assets/presets/embers.toml"),
            Self::Sand => include_str!("../../../assets/presets/sand.toml"),
            Self::Neon => include_str!("../../../assets/presets/neon.toml"),
        }
    }
}

impl Palette {
    /// The text's colour and the background's.
    pub fn colours(self) -> [Vec3; 2] {
        let hex = match self {
            Self::White => [0xFFFFFF, 0x1E1B4B],
            Self::Yellow => [0xFDE047, 0x1E1B4B],
            Self::Cyan => [0x22D3EE, 0x0F172A],
            Self::Pink => [0xF472B6, 0x0C0A1A],
        };
        hex.map(colour::from_hex)
    }
}

impl TitleSettings {
    /// A preset or a baked file's look, adjusted by `given` in order.
    pub fn resolve(look: &[Assignment], given: &[Assignment]) -> Result<Self> {
        let mut settings = Self::with(look)?;
        let last = |name: &str| given.iter().rfind(|assignment| assignment.name == name);
        if last("palette").is_some() {
            (settings.color, settings.background) = (None, None);
        }
        settings.apply(given)?;
        // One end of the range may be moved past the preset's other end.
        match (last("grain-min"), last("grain-max")) {
            (Some(least), Some(_)) if settings.grain_min > settings.grain_max => {
                return Err(
                    least.error(format!("{} is more than grain-max, {}", settings.grain_min, settings.grain_max))
                );
            }
            (Some(_), None) => settings.grain_max = settings.grain_max.max(settings.grain_min),
            _ => settings.grain_min = settings.grain_min.min(settings.grain_max),
        }
        let has_given_sizes = settings.particles.is_some() && last("grain-min").or(last("grain-max")).is_some();
        settings.grain_scaling.get_or_insert(!has_given_sizes);
        if let Some((then, picture)) =
            given.iter().filter(|it| it.name == "then").find_map(|it| Some((it, picture_among(it)?)))
        {
            return Err(then.error(format!(
                "{picture} is a picture, and only a text can follow: give each logo a title of its own in a show"
            )));
        }
        // A flag for one beats a file's setting of the other.
        let place = |name: &str| given.iter().rposition(|assignment| assignment.name == name);
        if let (Some(text), Some(image)) = (last("text"), last("image")) {
            if std::mem::discriminant(&text.origin) == std::mem::discriminant(&image.origin) {
                return Err(
                    image.error("a logo takes the place of the text: give one, and any text to follow as `then`")
                );
            }
            settings.image.take_if(|_| place("text") > place("image"));
        }
        Ok(settings)
    }

    /// Under reduced motion: the same title and timeline, with particles that barely leave their places and nothing that shimmers.
    pub fn for_motion(&self, is_reduced: bool) -> Self {
        const FASTEST_PX_PER_SECOND: f32 = 8.0;
        if !is_reduced {
            return self.clone();
        }
        Self {
            speed: self.speed.min(FASTEST_PX_PER_SECOND),
            swirl: 0.0,
            stir: 0.0,
            gravity: 0.0,
            twinkle: 0.0,
            shutter: 0.0,
            afterimage: 0.0,
            background_motion: BackgroundMotion::None,
            ..self.clone()
        }
    }

    /// How long the smallest and the largest particle live.
    pub fn lives(&self) -> Vec2 {
        Vec2::new(self.grain_min / self.grain_max, 1.0) * self.lifetime
    }

    /// Whether it has nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.image.is_none() && self.baked.is_none() && self.text.trim().is_empty()
    }

    pub fn colours(&self) -> Vec<Vec3> {
        self.color.as_ref().map_or_else(|| vec![self.palette.colours()[0]], |gradient| gradient.0.clone())
    }

    /// None where it is transparent.
    pub fn background_colour(&self) -> Option<Vec3> {
        match self.background {
            None => Some(self.palette.colours()[1]),
            Some(Background::Colour(colour)) => Some(colour),
            Some(Background::Transparent) => None,
        }
    }

    pub fn key(&self) -> Key {
        match self.key {
            Keying::UnderRecolor if self.recolor => Key::Auto,
            Keying::UnderRecolor => Key::Suggest,
            Keying::Given(key) => key,
        }
    }

    pub fn typography(&self) -> Typography {
        Typography {
            font: self.font.as_ref().and_then(Value::file).map(Path::to_owned),
            weight: self.font_weight.map(|weight| weight as u16),
            language: self.language.clone(),
            align: self.align,
            tracking_em: self.tracking,
            line_height_em: self.line_height,
        }
    }
}

/// The first of the values that is the name of a logo or a photo.
fn picture_among(assignment: &Assignment) -> Option<&String> {
    assignment.values.iter().find(|value| {
        let path = assignment.origin.folder().join(value);
        path.is_file()
            && (path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg"))
                || crate::media::picture::is_photo(&path))
    })
}
