//! Corrects the ProRes 4444 frame headers of ffmpeg before 7.0.
//!
//! It marks frames as bitstream version 0, which has neither alpha nor 4:4:4 (SMPTE RDD 36). Apple's hardware decoder
//! takes that at its word and shows the picture opaque.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// From the start of a frame, which has a size and a type as a QuickTime atom does.
const VERSION_OFFSET: usize = 11;
/// The upper four bits of this byte are reserved, and old versions set one.
const ALPHA_TYPE_OFFSET: usize = 25;

/// Edits a QuickTime file in place.
pub fn correct_frame_headers(movie: &Path) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(movie)?;
    let (mut offset, mut header) = (0, [0; ALPHA_TYPE_OFFSET + 1]);
    loop {
        file.seek(SeekFrom::Start(offset))?;
        match file.read_exact(&mut header) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(()),
            outcome => outcome?,
        }
        let size = u32::from_be_bytes([header[0], header[1], header[2], header[3]]);
        if &header[4..8] == b"icpf" {
            header[VERSION_OFFSET] = header[VERSION_OFFSET].max(1);
            header[ALPHA_TYPE_OFFSET] &= 0x0f;
            file.seek(SeekFrom::Start(offset))?;
            file.write_all(&header)?;
        }
        // The frames lie one after another inside `mdat`, whose size field is 1 where a 64-bit one follows.
        offset += match (&header[4..8], size) {
            (b"mdat", 1) => 16,
            (b"mdat", _) => 8,
            (_, 8..) => size.into(),
            _ => return Ok(()),
        };
    }
}
