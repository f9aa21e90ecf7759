//! How large a photo may be, and how much memory all decodes together may take.

use std::fmt;

use anyhow::{Result, ensure};
use glam::UVec2;
use parking_lot::{Mutex, MutexGuard};

const MAX_SIDE: u32 = 65_535;
const MAX_MEGAPIXELS: u64 = 256;
const MAX_FILE_BYTES: u64 = 512 << 20;
/// The most that a decoder may hold beside the file.
pub const MAX_WORKING_BYTES: u64 = 1024 << 20;
/// Decodes that need more than this run one at a time.
const BIG_BYTES: u64 = 32 << 20;

static BIG_DECODE: Mutex<()> = Mutex::new(());

/// A photo is past a limit, and may well be sound.
#[derive(Debug)]
pub struct TooLarge(String);

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}; save a smaller copy", self.0)
    }
}

/// Counts the pixels of a size that is within the limits.
pub fn pixel_count(size: UVec2) -> Result<u64> {
    let (UVec2 { x, y }, count) = (size, u64::from(size.x) * u64::from(size.y));
    ensure!(count > 0, "it has no pixels");
    ensure!(
        size.max_element() <= MAX_SIDE && count <= MAX_MEGAPIXELS * 1_000_000,
        TooLarge(format!("{x}×{y} is past the limit of {MAX_MEGAPIXELS} megapixels and {MAX_SIDE} pixels a side"))
    );
    Ok(count)
}

/// One decode's right to memory. A big claim waits until no other decode holds one.
#[derive(Default)]
pub struct MemoryPermit {
    turn: Option<MutexGuard<'static, ()>>,
}

impl MemoryPermit {
    /// Asks to hold a file of this length.
    pub fn claim_file(&mut self, bytes: u64) -> Result<()> {
        self.claim("the file takes", bytes, MAX_FILE_BYTES)
    }

    /// Asks to hold this many bytes for each pixel of `size`.
    pub fn claim_pixels(&mut self, size: UVec2, bytes_per_pixel: u64) -> Result<()> {
        self.claim("decoding it takes", pixel_count(size)? * bytes_per_pixel, MAX_WORKING_BYTES)
    }

    fn claim(&mut self, what: &str, bytes: u64, limit: u64) -> Result<()> {
        let (needed_mib, limit_mib) = (bytes.div_ceil(1 << 20), limit >> 20);
        ensure!(bytes <= limit, TooLarge(format!("{what} {needed_mib} MiB, past the limit of {limit_mib} MiB")));
        if bytes > BIG_BYTES {
            self.turn.get_or_insert_with(|| BIG_DECODE.lock());
        }
        Ok(())
    }
}
