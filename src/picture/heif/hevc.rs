//! One HEVC tile of a HEIC.

use anyhow::Result;
use glam::UVec2;
use heic_rs::Nclx;
use heic_rs::hevc::{self, Frame};
use heic_rs::props::hvcc::HevcConfig;
use scuffle_h265::SpsNALUnit;

use super::{Allowance, TILE_BYTES_PER_PIXEL, coding};

/// Gives the tile, and what its stream says of its colours.
pub fn decode(config: &HevcConfig, data: &[u8], allowance: &mut Allowance) -> Result<(Frame, Nclx)> {
    let parameter_sets = config.parameter_sets();
    let header = hevc::probe(&parameter_sets)?;
    allowance.claim_pixels(UVec2::new(header.width, header.height), TILE_BYTES_PER_PIXEL)?;
    let frame = hevc::decode_still(&parameter_sets, &config.split_nals(data)?)?;

    // Phones state their range and matrix only here, where heic-rs does not look; its guess of limited range would
    // harden their photos. Where nothing is stated, the standard's default is full-range BT.601.
    let usability = parameter_sets.iter().find_map(|set| SpsNALUnit::parse(*set).ok()?.rbsp.vui_parameters);
    let coding = usability.map(|usability| usability.video_signal_type).map_or(coding(1, 13, 6, true), |signal| {
        let (primaries, transfer) = (signal.colour_primaries.into(), signal.transfer_characteristics.into());
        coding(primaries, transfer, signal.matrix_coeffs.into(), signal.video_full_range_flag)
    });
    Ok((frame, coding))
}
