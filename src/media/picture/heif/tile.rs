//! What the tiles of both codecs have in common.

use heic_rs::props::colr::{MatrixCoefficients, Nclx, Range};

/// A codec's own planes, their copy as a frame, the tile in RGBA, and its place in the band.
pub const TILE_BYTES_PER_PIXEL: u64 = 14;

/// A codec's description of its colours, by their ITU-T H.273 codes.
pub fn nclx(primaries: u16, transfer: u16, matrix_code: u16, full_range: bool) -> Nclx {
    let range = if full_range { Range::Full } else { Range::Limited };
    Nclx { primaries, transfer, matrix: MatrixCoefficients::from_code(matrix_code), matrix_code, range }
}
