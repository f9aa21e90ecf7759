//! From a file's own channels and colour space to sRGB.

use std::sync::Arc;

use anyhow::Result;
use moxcms::{
    CicpColorPrimaries, CicpProfile, ColorPrimaries, ColorProfile, DataColorSpace, Layout, MatrixCoefficients,
    ToneReprCurve, TransferCharacteristics, Transform8BitExecutor, TransformOptions,
};

/// What each pixel's bytes hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channels {
    Gray,
    GrayAlpha,
    Rgb,
    Rgba,
    /// 255 is full ink.
    Cmyk,
}

impl Channels {
    pub fn count(self) -> usize {
        self.layout().channels()
    }

    fn layout(self) -> Layout {
        match self {
            Self::Gray => Layout::Gray,
            Self::GrayAlpha => Layout::GrayAlpha,
            Self::Rgb => Layout::Rgb,
            Self::Rgba | Self::Cmyk => Layout::Rgba,
        }
    }

    fn space(self) -> DataColorSpace {
        match self {
            Self::Gray | Self::GrayAlpha => DataColorSpace::Gray,
            Self::Rgb | Self::Rgba => DataColorSpace::Rgb,
            Self::Cmyk => DataColorSpace::Cmyk,
        }
    }
}

/// Reads an embedded profile. As in browsers, a broken one counts as none.
pub fn icc_profile(bytes: Option<&[u8]>) -> Option<ColorProfile> {
    ColorProfile::new_from_slice(bytes?).ok()
}

/// The profile that a pair of ITU-T H.273 codes stands for; none for sRGB.
pub fn coded_profile(primaries: u16, transfer: u16) -> Option<ColorProfile> {
    use TransferCharacteristics as Transfer;
    let primaries =
        CicpColorPrimaries::try_from(primaries as u8).ok().filter(|known| ColorPrimaries::try_from(*known).is_ok());
    let color_primaries = primaries.unwrap_or(CicpColorPrimaries::Bt709);
    let transfer_characteristics = match Transfer::try_from(transfer as u8) {
        Ok(curve @ (Transfer::Linear | Transfer::Bt470M | Transfer::Bt470Bg | Transfer::Smpte2084)) => curve,
        // Video curves, HLG among them, are made to be shown on an ordinary display as they are.
        _ => Transfer::Srgb,
    };
    if (color_primaries, transfer_characteristics) == (CicpColorPrimaries::Bt709, Transfer::Srgb) {
        return None;
    }
    let matrix_coefficients = MatrixCoefficients::Identity;
    let codes = CicpProfile { color_primaries, transfer_characteristics, matrix_coefficients, full_range: true };
    Some(ColorProfile::new_from_cicp(codes))
}

/// PQ reaches 10,000 nits, so taken as it is, it leaves a photo nearly black. This curve keeps shadows and midtones
/// in proportion to HDR's reference white, and rolls the highlights off.
fn tone_mapped_pq() -> ToneReprCurve {
    const REFERENCE_WHITE_NITS: f64 = 203.0;
    let light = |code: u16| TransferCharacteristics::Smpte2084.linearize(f64::from(code) / 1023.0) * 10_000.0;
    ToneReprCurve::Lut((0..1024).map(|code| ((light(code) / REFERENCE_WHITE_NITS).tanh() * 65_535.0) as u16).collect())
}

/// Turns rows of a file's pixels into sRGB with alpha.
pub struct ToSrgb {
    channels: Channels,
    transform: Option<Arc<Transform8BitExecutor>>,
}

impl ToSrgb {
    /// Without a profile that suits the channels, they are taken as sRGB or as ideal inks.
    pub fn new(channels: Channels, profile: Option<ColorProfile>) -> Self {
        let transform = profile.filter(|profile| profile.color_space == channels.space()).and_then(|mut profile| {
            if profile.cicp.is_some_and(|codes| codes.transfer_characteristics == TransferCharacteristics::Smpte2084) {
                [profile.red_trc, profile.green_trc, profile.blue_trc] = [(); 3].map(|()| Some(tone_mapped_pq()));
            }
            let options = TransformOptions { allow_use_cicp_transfer: false, ..TransformOptions::default() };
            profile.create_transform_8bit(channels.layout(), &ColorProfile::new_srgb(), Layout::Rgba, options).ok()
        });
        Self { channels, transform }
    }

    pub fn convert(&self, row: &[u8], rgba: &mut [u8]) -> Result<()> {
        match (&self.transform, self.channels) {
            (Some(transform), _) => transform.transform(row, rgba)?,
            (None, Channels::Gray) => map_pixels(row, rgba, |[v]| [v, v, v, 255]),
            (None, Channels::GrayAlpha) => map_pixels(row, rgba, |[v, a]| [v, v, v, a]),
            (None, Channels::Rgb) => map_pixels(row, rgba, |[r, g, b]| [r, g, b, 255]),
            (None, Channels::Rgba) => rgba.copy_from_slice(row),
            (None, Channels::Cmyk) => map_pixels(row, rgba, |[c, m, y, k]| {
                let left = |ink: u8| ((u32::from(!ink) * u32::from(!k) + 127) / 255) as u8;
                [left(c), left(m), left(y), 255]
            }),
        }
        Ok(())
    }
}

fn map_pixels<const N: usize>(row: &[u8], rgba: &mut [u8], map: impl Fn([u8; N]) -> [u8; 4]) {
    for (to, from) in rgba.as_chunks_mut().0.iter_mut().zip(row.as_chunks().0) {
        *to = map(*from);
    }
}

/// The nearest byte to a 16-bit sample.
pub fn narrow(sample: u16) -> u8 {
    ((u32::from(sample) + 128) / 257) as u8
}
