//! How fast the device moves bytes. A frame's counted bytes at that rate are a time that it cannot beat.

use std::time::Instant;

use anyhow::Result;

use crate::gpu::{Buffer, Memory, Queue};

/// The most that every device allows in one buffer, and more than its caches hold.
const BUFFER_BYTES: usize = 128 << 20;
const COPIES: usize = 4;
const TRIALS: usize = 3;

/// Gigabytes read plus gigabytes written, in a second of copying one buffer to another.
pub fn measure(queue: &mut Queue) -> Result<f64> {
    let buffer = || Buffer::new(queue.gpu(), "bandwidth", BUFFER_BYTES, Memory::Device);
    let (from, to) = (buffer()?, buffer()?);
    queue.submit(|commands| {
        commands.zero(&[&from, &to], BUFFER_BYTES);
        Ok(())
    })?;
    let mut quickest = f64::MAX;
    for _ in 0..TRIALS {
        let start = Instant::now();
        let ((), submission) = queue.submit(|commands| {
            (0..COPIES).for_each(|_| commands.copy(&from, &to));
            Ok(())
        })?;
        queue.wait(submission)?;
        quickest = quickest.min(start.elapsed().as_secs_f64());
    }
    Ok((2 * COPIES * BUFFER_BYTES) as f64 / quickest / 1e9)
}
