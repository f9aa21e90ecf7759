//! Titles and galleries with a method for each setting, made from the same tables as the flags.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use glam::{DVec2, UVec2};

use super::{Scene, SettingValue};
use crate::core::math::{Curve, FrameRate, Rotation};
use crate::media::album::CaptionSource;
use crate::media::encode::VideoQuality;
use crate::media::text::Align;
use crate::render::{Blending, RenderPath};
use crate::scene::gallery::{Arrange, GalleryPalette, Reveal, gallery_settings};
use crate::scene::title::Point;
use crate::scene::title::settings::{
    BackgroundMotion, Field, Keying, Palette, Preset, Sampling, SweepFrom, Wrap, title_settings,
};
use crate::settings::{Background, Colour, Gradient, NameOrFile};
use crate::show::stage_settings;

/// A [`Scene`] of one title, whose settings are checked by the compiler.
///
/// ```
/// use emberfield::{Preset, Renderer, Title};
///
/// let title = Title::new("EMBER").preset(Preset::Embers).glow(1.5).color(["gold", "tomato"]).size([320, 180]);
/// assert_eq!(Renderer::new(&title)?.frame(1.6)?.size(), [320, 180]);
/// # Ok::<(), emberfield::Error>(())
/// ```
///
/// A misspelt setting, or a value of the wrong type, does not compile:
///
/// ```compile_fail,E0599
/// emberfield::Title::new("EMBER").glwo(1.5);
/// ```
///
/// ```compile_fail,E0277
/// emberfield::Title::new("EMBER").glow("much");
/// ```
#[derive(Clone, Debug)]
pub struct Title(Scene);

/// A [`Scene`] of one gallery, whose settings are checked by the compiler.
#[derive(Clone, Debug)]
pub struct Gallery(Scene);

/// Turns a table of settings into methods.
macro_rules! methods {
    (
        $(#[$meta:meta])*
        pub struct $group:ident {$(
            #[doc = $doc:literal]
            $update:ident $field:ident: $kind:ty = $default:literal $(, $unit:literal $(, $range:expr)?)?;
        )*}
    ) => {$(
        #[doc = $doc]
        #[must_use]
        pub fn $field(self, value: impl SettingValue<$kind>) -> Self {
            Self(self.0.with(value.assign_to(&stringify!($field).trim_start_matches("r#").replace('_', "-"))))
        }
    )*};
}

impl Title {
    /// A text that dissolves.
    pub fn new(text: &str) -> Self {
        Self(Scene::title(text))
    }

    /// An SVG file or a picture that dissolves.
    pub fn logo(file: impl AsRef<Path>) -> Self {
        Self(Scene::logo(file))
    }

    /// Your own particles, as in [`Scene::points`].
    pub fn points(points: impl IntoIterator<Item = Point>) -> Self {
        Self(Scene::points(points))
    }

    title_settings!(methods);
}

impl Gallery {
    /// The built-in photos, until [`Self::photos`] names a folder.
    #[allow(clippy::new_without_default)]
    pub fn new() -> Self {
        Self(Scene::gallery())
    }

    gallery_settings!(methods);
}

macro_rules! scenes {
    ($($builder:ident),*) => {$(
        impl $builder {
            /// Gives a setting a value from data, as [`Scene::set`] does.
            #[must_use]
            pub fn set(self, name: &str, value: impl ToString) -> Self {
                Self(self.0.set(name, value))
            }

            stage_settings!(methods);
        }

        impl Deref for $builder {
            type Target = Scene;

            fn deref(&self) -> &Scene {
                &self.0
            }
        }

        impl From<$builder> for Scene {
            fn from(builder: $builder) -> Self {
                builder.0
            }
        }
    )*};
}

scenes!(Title, Gallery);
