//! PNG stills and sequences.

use std::fs;
use std::num::NonZero;
use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result};

use super::worker::Worker;
use super::{Alpha, Job, alpha};
use crate::core::files::Draft;

/// Each holds one frame and its PNG, so this bounds memory on machines with many cores.
const MAX_WRITERS: usize = 8;

/// Starts threads that each compress one frame at a time. Frames of a sequence are published as they become whole.
pub fn start_writers(job: &Job, first: &Arc<Draft>) -> Result<Vec<Worker>> {
    // One more than there are cores, so that a frame can be handed over while every core compresses.
    let writers = (thread::available_parallelism().map_or(1, NonZero::get) + 1).min(MAX_WRITERS);
    let start_writer = |_| {
        let (job, first, mut png) = (job.clone(), Arc::clone(first), Vec::new());
        Worker::spawn(1, move |frame, pixels| {
            compress(pixels, &job, &mut png)?;
            if job.destination.is_still() {
                return Ok(fs::write(first.path(), &png)?);
            }
            let draft = first.sibling(&job.destination.file_of(frame), &job.inputs);
            draft.and_then(|draft| draft.write(&png)).with_context(|| format!("frame {frame}"))
        })
    };
    job.frames.clone().take(writers).map(start_writer).collect()
}

/// Replaces the contents of `png`, using `pixels` as scratch space.
fn compress(pixels: &mut [[u8; 4]], job: &Job, png: &mut Vec<u8>) -> Result<()> {
    if job.transparent && job.alpha == Alpha::Straight {
        alpha::unpremultiply(pixels);
    }
    let (color, bytes) = if job.transparent {
        (png::ColorType::Rgba, pixels.as_flattened())
    } else {
        (png::ColorType::Rgb, alpha::discard(pixels))
    };
    png.clear();
    let mut encoder = png::Encoder::new(png, job.size.x, job.size.y);
    encoder.set_color(color);
    encoder.set_compression(png::Compression::Fastest);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    Ok(writer.finish()?)
}
