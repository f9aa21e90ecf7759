//! The Rust types that each kind of setting takes.

use std::path::{Path, PathBuf};

use glam::{DVec2, UVec2};

use crate::core::math::{Curve, FrameRate, Rotation};
use crate::media::album::CaptionSource;
use crate::media::encode::VideoQuality;
use crate::media::text::Align;
use crate::render::{Blending, RenderPath};
use crate::scene::gallery::{Arrange, GalleryPalette, Reveal};
use crate::scene::title::settings::{BackgroundMotion, Field, Keying, Palette, Preset, Sampling, SweepFrom, Wrap};
use crate::settings::{Assignment, Background, Colour, Gradient, NameOrFile, Origin, Value};

/// A value for a setting of type `T`.
///
/// | `T` | takes |
/// |---|---|
/// | A number, `bool` or enum | That type |
/// | `Option<T>` | What `T` takes; leave the method out for the default |
/// | `String`, `Vec<String>` | `&str` or `String` |
/// | `PathBuf` | A path, or a string that is taken as one |
/// | `NameOrFile` | A path, or a string that is a name unless it has a folder or an extension |
/// | `Gradient` | A CSS colour as `&str`, `[u8; 3]`, or an array of `&str` |
/// | `Colour`, `Background`, `Keying` | A CSS colour or a word as `&str`, or `[u8; 3]` |
/// | `UVec2`, `DVec2` | `[u32; 2]`, `[f64; 2]` |
/// | `FrameRate` | `u32`, or frames and seconds as `[u32; 2]` |
/// | `Wrap` | A width as `f32`, or `false` |
pub trait SettingValue<T> {
    #[doc(hidden)]
    fn assign_to(self, name: &str) -> Assignment;
}

impl<T: Value, V: SettingValue<T>> SettingValue<Option<T>> for V {
    fn assign_to(self, name: &str) -> Assignment {
        SettingValue::<T>::assign_to(self, name)
    }
}

/// `setting types: argument types => |value, name| assignment`
macro_rules! values {
    ($([$($kind:ty),*]: $arguments:tt => $assign:expr;)*) => { $($(values!(@each $kind: $arguments => $assign);)*)* };
    (@each $kind:ty: [$($argument:ty),*] => $assign:expr) => {$(
        impl SettingValue<$kind> for $argument {
            fn assign_to(self, name: &str) -> Assignment {
                let assign: fn(Self, &str) -> Assignment = $assign;
                assign(self, name)
            }
        }
    )*};
}

macro_rules! own_values {
    ($($kind:ty),*) => { values! { $([$kind]: [$kind] => |value, name| Assignment::flag(name, value.written().unwrap_or_default());)* } };
}

own_values!(f32, f64, u32, u64, usize, bool);
own_values!(
    Align,
    Arrange,
    GalleryPalette,
    Reveal,
    BackgroundMotion,
    Blending,
    CaptionSource,
    Curve,
    Field,
    Palette,
    Preset,
    RenderPath,
    Rotation,
    VideoQuality,
    Sampling,
    SweepFrom
);

values! {
    [String, Vec<String>, NameOrFile, Gradient, Background, Colour, Keying]: [&str, String] => |text, name| Assignment::flag(name, text);
    [PathBuf]: [&str, String] => |path, name| Assignment::of_path(name, path.as_ref());
    [PathBuf, NameOrFile]: [&Path, PathBuf, &PathBuf] => |path, name| Assignment::of_path(name, Path::new(&path));
    [Gradient, Background, Colour, Keying]: [[u8; 3]] => |[r, g, b], name| Assignment::flag(name, format!("rgb({r},{g},{b})"));
    [UVec2]: [[u32; 2]] => |[width, height], name| Assignment::flag(name, format!("{width}x{height}"));
    [DVec2]: [[f64; 2]] => |[x, y], name| Assignment::flag(name, format!("{x},{y}"));
    [FrameRate]: [u32] => |rate, name| Assignment::flag(name, rate);
    [FrameRate]: [[u32; 2]] => |[frames, seconds], name| Assignment::flag(name, format!("{frames}/{seconds}"));
    [Wrap]: [f32] => |width, name| Assignment::flag(name, width);
    [Wrap]: [bool] => |wraps, name| Assignment::flag(name, if wraps { "auto" } else { "none" });
}

impl<const N: usize> SettingValue<Gradient> for [&str; N] {
    fn assign_to(self, name: &str) -> Assignment {
        Assignment::new(name, self.map(String::from).into(), Origin::Flag)
    }
}
