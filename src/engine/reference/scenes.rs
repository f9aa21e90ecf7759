//! The reference scenes. Between them they reach every shader, and they need only built-in fonts and photos.

use crate::scene::{Kind, gallery, terrain, title};

pub struct ReferenceScene {
    pub name: &'static str,
    pub(super) kind: &'static Kind,
    /// As in a settings file.
    pub(super) settings: &'static str,
    /// The time of the frame that is compared.
    pub(super) seconds: f64,
    pub(super) extra: Extra,
    /// A PNG of that frame, at half its size.
    pub(super) expected: &'static [u8],
}

/// What a scene is given besides its settings.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extra {
    None,
    /// A pointer sweeps through it.
    Stirring,
    /// Its particles have half the resolution.
    HalfScale,
    /// Every overlay is drawn on it, and it is turned upside down.
    Overlays,
}

macro_rules! scene {
    ($name:literal, $kind:expr, $seconds:literal, $extra:ident, $settings:literal) => {
        ReferenceScene {
            name: $name,
            kind: &$kind,
            settings: $settings,
            seconds: $seconds,
            extra: Extra::$extra,
            expected: include_bytes!(concat!("../../../assets/selftest/", $name, ".png")),
        }
    };
}

/// How many of the scenes, from the first, are enough to trust a path: one for each simulation and blending.
pub const QUICK_SCENES: usize = 2;

#[rustfmt::skip]
pub static REFERENCE_SCENES: [ReferenceScene; 9] = [
    scene!("title", title::KIND, 1.8, None, "text = 'EMBER' \n font-size = 400"),
    scene!("terrain", terrain::KIND, 1.0, None, "particles = 40000"),
    scene!("embers", title::KIND, 1.8, None, "text = 'EMBER' \n font-size = 400 \n preset = 'embers'"),
    scene!("morph", title::KIND, 2.0, HalfScale, "text = 'EMBER' \n font-size = 400 \n then = 'ASH' \n color = 'gold,tomato' \n background-motion = 'breathe'"),
    // So many particles share each pixel that the accumulator's lanes wrap.
    scene!("heap", title::KIND, 1.2, None, "text = 'O' \n font-size = 400 \n preset = 'dots' \n particles = 20000 \n grain-min = 30 \n grain-max = 48 \n color = 'cyan,pink'"),
    scene!("stirring", title::KIND, 0.3, Stirring, "text = 'EMBER' \n font-size = 400"),
    scene!("overlays", title::KIND, 1.8, Overlays, "text = 'EMBER' \n font-size = 400 \n preset = 'sand' \n background-motion = 'noise'"),
    scene!("gallery", gallery::KIND, 1.0, None, "zoom = 0.9 \n profile = 'mobile' \n reveal = 'near' \n controls = true \n text-size = 60"),
    scene!("photo", gallery::KIND, 0.0, None, "open = 'cat.jpg' \n profile = 'mobile-low'"),
];
