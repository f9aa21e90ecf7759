//! The video formats: what each can hold, and how ffmpeg is asked to write it.

use super::VideoQuality;
use super::destination::VideoFormat;
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::UVec2;

use super::alpha::{self, ColourExtender};
use super::ffmpeg::Ffmpeg;
use super::worker::Worker;
use super::{Alpha, Job, prores};

/// One frame being written to ffmpeg, and two that even out the renderer's pace.
pub const QUEUED_FRAMES: usize = 3;

impl VideoFormat {
    /// The name of ffmpeg's encoder.
    pub fn codec(self) -> &'static str {
        match self {
            Self::Mp4 => "libx264",
            Self::Mov => "prores_ks",
            Self::Webm => "libvpx-vp9",
            Self::Gif => "gif",
        }
    }

    /// Refuses what the format cannot hold, and warns of what it holds badly.
    pub fn check(self, job: &Job) -> Result<()> {
        let Job { size, rate, .. } = *job;
        if self == Self::Mp4 {
            ensure!(!job.transparent, "MP4 holds no transparency; use .mov, .webm or .png, or a background colour");
            let even = size + size % 2;
            ensure!(
                size == even,
                "MP4 needs an even width and height, not {}x{}; use {}x{}, or .mov or .webm",
                size.x,
                size.y,
                even.x,
                even.y
            );
        }
        if self == Self::Gif {
            ensure!(rate == rate.for_gif(), "a GIF cannot play {rate} frames a second; use {}", rate.for_gif());
            if job.transparent {
                log::warn!("a GIF's pixels are either opaque or clear; use .webm or .mov to keep fades and soft edges");
            }
        }
        Ok(())
    }

    /// Starts ffmpeg writing to `file`, and the thread that feeds it.
    pub fn start(self, job: &Job, program: &OsStr, file: &Path) -> Result<(Ffmpeg, Worker)> {
        // The protocol keeps ffmpeg from reading anything into the name.
        let mut url = OsString::from("file:");
        url.push(file);
        let options = self.options(job);
        let (ffmpeg, mut input) = Ffmpeg::spawn(program, options.split(' ').map(OsString::from).chain([url]))?;

        let straighten = job.transparent && (job.alpha == Alpha::Straight || self == Self::Gif);
        let mut extender = (straighten && self == Self::Webm).then(|| ColourExtender::new(job.size));
        let feeder = Worker::spawn(QUEUED_FRAMES, move |frame, pixels| {
            if let Some(extender) = &mut extender {
                extender.apply(pixels);
            } else if straighten {
                alpha::unpremultiply(pixels);
            }
            input.write_all(pixels.as_flattened()).with_context(|| format!("ffmpeg stopped reading at frame {frame}"))
        })?;
        Ok((ffmpeg, feeder))
    }

    /// Checks and corrects what ffmpeg has written.
    pub fn finish(self, file: &Path) -> Result<()> {
        ensure!(file.metadata()?.len() > 0, "the encoder wrote nothing");
        if self == Self::Mov {
            prores::correct_frame_headers(file)?;
        }
        Ok(())
    }

    /// Everything but the file's name, separated by spaces.
    fn options(self, job: &Job) -> String {
        let Job { size: UVec2 { x: width, y: height }, rate, transparent, .. } = *job;
        let yuv = if transparent { "yuva" } else { "yuv" };
        let (x264, vp9) = match job.quality {
            VideoQuality::Draft => ("-crf 31", 46),
            VideoQuality::Share => ("-crf 25", 36),
            VideoQuality::Master => ("-tune grain -crf 14", 12),
        };
        let encoding = match self {
            Self::Mp4 => bt709("yuv420p") + &format!(" -preset veryfast {x264} -movflags +faststart"),
            // Single-pixel specks need the finest quantiser, and fixing it is three times as fast as rate control.
            Self::Mov => bt709(&format!("{yuv}444p10le")) + " -profile:v 4444 -qscale:v 1",
            // On particles, the slower deadline takes over twice as long for much the same size and error.
            Self::Webm => {
                bt709(&format!("{yuv}420p"))
                    + &format!(" -crf {vp9} -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1 -lag-in-frames 0")
            }
            // A palette for each frame, since one for the whole clip would hold every frame in memory. That rules
            // out storing differences, which ffmpeg finds by comparing palette indices.
            Self::Gif => {
                "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1 -gifflags 0".to_owned()
            }
        };
        // Without -xerror, ffmpeg 5 reports success when the disk fills while it closes the file.
        format!(
            "-xerror -f rawvideo -pixel_format rgba -video_size {width}x{height} -framerate {rate} -i pipe:0 \
             -c:v {} {encoding} -f {self} -y",
            self.codec()
        )
    }
}

/// Converts with the BT.709 matrix, and says so on the frames (which ProRes reads) and on the stream.
fn bt709(pixel_format: &str) -> String {
    format!(
        "-vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,\
         format={pixel_format},setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv \
         -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv"
    )
}
