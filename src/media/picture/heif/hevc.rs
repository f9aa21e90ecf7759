//! The HEVC tiles of a HEIC.

use std::borrow::Cow;
use std::io::{Seek, Write};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use glam::UVec2;
use heic_rs::hevc::{self, Frame, Info};
use heic_rs::props::hvcc::HevcConfig;
use heic_rs::{ChromaFormat, Nclx};
use scuffle_h265::SpsNALUnit;

use super::{MemoryPermit, TILE_BYTES_PER_PIXEL, nclx};
use crate::media::encode::ffmpeg_program;
use crate::media::picture::Unsupported;

/// A tile's parameter sets, and its coded data.
pub type Tile<'a> = (HevcConfig<'a>, Cow<'a, [u8]>);

/// Returns the decoded tiles, all of one size and bit depth, and the stream's colour description.
pub fn decode(tiles: &[Tile], permit: &mut MemoryPermit) -> Result<(Vec<Frame>, Nclx)> {
    let parameter_sets = tiles.first().context("it has no tiles")?.0.parameter_sets();
    let info = hevc::probe(&parameter_sets)?;
    permit.claim_pixels(UVec2::new(info.width, info.height), TILE_BYTES_PER_PIXEL * tiles.len() as u64)?;
    let built_in = |(config, data): &Tile| hevc::decode_still(&config.parameter_sets(), &config.split_nals(data)?);
    // heic-rs desynchronises in the 4:2:2 and 4:4:4 streams that cameras write, sometimes without an error.
    let frames = match matches!(info.chroma, ChromaFormat::Yuv420 | ChromaFormat::Monochrome) {
        true => match tiles.iter().map(built_in).collect() {
            Err(heic_rs::Error::Unsupported(feature)) => decode_with_ffmpeg(tiles, info, feature)?,
            decoded => decoded?,
        },
        false => decode_with_ffmpeg(tiles, info, "4:2:2 or 4:4:4 colour")?,
    };

    // Phones state their range and matrix only in the SPS's VUI, which heic-rs ignores. It guesses limited range,
    // which crushes their shadows and highlights. With no VUI, MIAF's default applies: sRGB, in full-range BT.601.
    let vui = parameter_sets.iter().find_map(|set| SpsNALUnit::parse(*set).ok()?.rbsp.vui_parameters);
    let coding = vui.map(|vui| vui.video_signal_type).map_or(nclx(1, 13, 6, true), |signal| {
        let (primaries, transfer) = (signal.colour_primaries.into(), signal.transfer_characteristics.into());
        nclx(primaries, transfer, signal.matrix_coeffs.into(), signal.video_full_range_flag)
    });
    Ok((frames, coding))
}

/// Has the system's ffmpeg decode the tiles as the frames of one stream, with no conversion.
fn decode_with_ffmpeg(tiles: &[Tile], info: Info, feature: &str) -> Result<Vec<Frame>> {
    let mut stream = tempfile::tempfile()?;
    for (config, data) in tiles {
        for unit in config.parameter_sets().into_iter().chain(config.split_nals(data)?) {
            stream.write_all(&[&[0, 0, 0, 1], unit].concat())?;
        }
    }
    stream.rewind()?;
    let options = "-loglevel error -xerror -err_detect explode -threads 1 -f hevc -i pipe:0 -f rawvideo pipe:1";
    let output = Command::new(ffmpeg_program()).args(options.split(' ')).stdin(stream).output();
    let output = output.ok().context(Unsupported(format!("it has {feature}, for which ffmpeg must be installed")))?;

    let Info { width, height, bit_depth, chroma } = info;
    let (chroma_width, chroma_height) = chroma.chroma_size(width, height);
    let [luma_samples, chroma_samples] = [width * height, chroma_width * chroma_height].map(|count| count as usize);
    let sample_bytes = bit_depth.div_ceil(8) as usize;
    let frame_bytes = (luma_samples + 2 * chroma_samples) * sample_bytes;
    ensure!(output.status.success() && output.stdout.len() == frame_bytes * tiles.len(), "ffmpeg cannot decode it");
    let frame = |bytes: &[u8]| {
        let sample = |bytes: &[u8]| u16::from_le_bytes([bytes[0], bytes.get(1).copied().unwrap_or(0)]);
        let mut samples = bytes.chunks_exact(sample_bytes).map(sample);
        let [y, cb, cr] =
            [luma_samples, chroma_samples, chroma_samples].map(|count| samples.by_ref().take(count).collect());
        Frame { width, height, bit_depth, chroma, y, cb, cr, y_stride: width, c_stride: chroma_width }
    };
    Ok(output.stdout.chunks_exact(frame_bytes).map(frame).collect())
}
