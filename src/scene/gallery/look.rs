//! A gallery's colours.

use glam::Vec3;
use strum::{Display, EnumString, VariantNames};

use crate::core::layout::RAMP_STOPS;
use crate::core::math::colour::{self, from_hex};

/// A gallery's ground, lights and background, which go together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum GalleryPalette {
    /// Red and orange embers on black.
    Ember,
    /// Moonlit silver on indigo.
    White,
    /// Gold on a warm black.
    Yellow,
    /// Deep blue to ice, under a night sky.
    Cyan,
    /// Violet and rose.
    Pink,
    /// Teal and green, with violet in the hollows.
    Aurora,
    /// Sepia ink on paper, with vermilion nodes.
    Paper,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// The terrain's colours, from its hollows to its brightest particles. They are whole bytes, as the raster path's are.
    pub ramp: [Vec3; RAMP_STOPS as usize],
    pub background: Vec3,
    pub node: Vec3,
}

impl GalleryPalette {
    pub(super) fn look(self) -> Look {
        let (ramp, background, node) = match self {
            Self::Ember => ([0xA32A26, 0xD65A28, 0xF08C3A, 0xF5DB9E], 0x000000, 0xFFDCAE),
            Self::White => ([0x4A4A9C, 0x7F88C8, 0xB4BEE6, 0xFFFFFF], 0x08071A, 0xFFEBCB),
            Self::Yellow => ([0x8A5410, 0xC98C1C, 0xF2C23E, 0xFFF3B8], 0x070503, 0xFFF0C8),
            Self::Cyan => ([0x1B3FB0, 0x1476D6, 0x22C0EA, 0xC8F4FF], 0x020612, 0xFFE6C0),
            Self::Pink => ([0x5B2BB5, 0xB0309E, 0xF462A8, 0xFFD3E4], 0x07040F, 0xFFE4D2),
            Self::Aurora => ([0x4A3AB8, 0x0E9488, 0x34D88A, 0xDDFFC4], 0x01070A, 0xFFEEC4),
            Self::Paper => ([0xB08F62, 0x8A6238, 0x5C3C20, 0x2B1D12], 0xF3EADB, 0xD9441E),
        };
        Look { ramp: ramp.map(from_hex), background: from_hex(background), node: from_hex(node) }
    }
}

impl Look {
    /// The article's three colours, which the peers of the `terrain` benchmark draw.
    pub fn benchmark() -> Self {
        Self { ramp: [0xAD332E, 0xDB6E38, 0xDB6E38, 0xF5DB9E].map(from_hex), ..GalleryPalette::Ember.look() }
    }

    /// A palette with any of its colours replaced. What is left of it gives way where it would not show.
    pub fn new(palette: GalleryPalette, stops: Option<&[Vec3]>, background: Option<Vec3>, node: Option<Vec3>) -> Self {
        let own = palette.look();
        let mut look = Self { background: background.unwrap_or(own.background), ..own };
        if look.is_light() != own.is_light() {
            let other = if look.is_light() { GalleryPalette::Paper } else { GalleryPalette::Ember };
            look.node = other.look().node;
            let [dim, low, high, _] = own.ramp;
            look.ramp =
                if look.is_light() { [high, low, dim, dim * 0.5] } else { [high, low, dim, dim.lerp(Vec3::ONE, 0.7)] };
        }
        let (dimmest, brightest) = if look.is_light() { (Vec3::ONE, Vec3::ZERO) } else { (Vec3::ZERO, Vec3::ONE) };
        look.ramp = match stops {
            Some(&[only]) => [only.lerp(dimmest, 0.35), only, only.lerp(brightest, 0.22), only.lerp(brightest, 0.75)],
            Some(stops) => std::array::from_fn(|stop| colour::along(stops, stop as f32 / (RAMP_STOPS - 1) as f32)),
            None => look.ramp,
        };
        Self { ramp: look.ramp.map(|stop| (stop * 255.0).round() / 255.0), node: node.unwrap_or(look.node), ..look }
    }

    /// Light cannot be added to a light background, so there the particles are ink.
    pub fn is_light(&self) -> bool {
        colour::luminance(self.background) > 0.25
    }

    /// The colour of text: strongest at 0, and the background's at 1.
    pub fn ink(&self, faintness: f32) -> Vec3 {
        let strongest = if self.is_light() { self.background * 0.12 } else { self.node.lerp(Vec3::ONE, 0.65) };
        strongest.lerp(self.background, faintness)
    }
}
