//! What an output path asks for.

use crate::core::error::OutputError;
use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use crate::core::math::FrameRate;

/// A PNG still, a numbered sequence of PNGs, or a video, told apart by the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    path: PathBuf,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Still,
    Sequence { prefix: String, digits: usize, suffix: String },
    Video(VideoFormat),
}

impl Destination {
    /// Reads the name alone; nothing on disk is touched.
    pub fn new(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let extension = path.extension().filter(|_| !is_folder).unwrap_or_default().to_string_lossy().to_lowercase();
        let kind = if extension == "png" {
            Kind::of_png(&path.file_name().unwrap_or_default().to_string_lossy())?
        } else if let Ok(format) = extension.parse() {
            Kind::Video(format)
        } else {
            bail!(
                "cannot tell the format of `{}`; name a still (x.png), a sequence (dir/%04d.png) or a video \
                 (.mp4, .mov, .webm, .gif)",
                path.display()
            );
        };
        Ok(Self { path, kind })
    }

    /// Whether it holds exactly one frame.
    pub fn is_still(&self) -> bool {
        self.kind == Kind::Still
    }

    /// The rate at which to time the frames: `asked`, unless a GIF cannot hold it, in which case the user is told.
    pub fn rate_for(&self, asked: FrameRate) -> FrameRate {
        let rate = if self.kind == Kind::Video(VideoFormat::Gif) { asked.for_gif() } else { asked };
        if rate != asked {
            log::warn!("{self} gets {rate} frames a second, not {asked}: a GIF times frames in hundredths of a second");
        }
        rate
    }

    /// The file that holds `frame`.
    pub fn file_of(&self, frame: u64) -> PathBuf {
        match &self.kind {
            Kind::Sequence { prefix, digits, suffix } => {
                self.path.with_file_name(format!("{prefix}{frame:0digits$}{suffix}"))
            }
            Kind::Still | Kind::Video(_) => self.path.clone(),
        }
    }

    /// How every error about this destination begins.
    pub(super) fn failure(&self) -> OutputError {
        crate::core::files::cannot_write(&self.path)
    }
}

impl Kind {
    /// A frame number is `%d`, `%4d`, `%04d` or `####`. Any other `%` is text, as in `100%.png` and `my%20dog.png`.
    fn of_png(name: &str) -> Result<Self> {
        let mut sequences = name.match_indices('%').filter_map(|(at, _)| {
            let (width, suffix) = name[at + 1..].split_once('d')?;
            let digits = match width.trim_start_matches('0').as_bytes() {
                [] => 0,
                [digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
                [b'1', digit @ b'0'..=b'9'] if width.starts_with('0') => 10 + usize::from(digit - b'0'),
                _ => return None,
            };
            Some(Self::Sequence { prefix: name[..at].into(), digits, suffix: suffix.into() })
        });
        let hashes = name.find("###").map(|at| {
            let suffix = name[at..].trim_start_matches('#');
            Self::Sequence { prefix: name[..at].into(), digits: name.len() - at - suffix.len(), suffix: suffix.into() }
        });
        let kind = sequences.next().or(hashes).unwrap_or(Self::Still);
        ensure!(sequences.next().is_none(), "`{name}` has more than one place for the frame number; keep one %d");
        Ok(kind)
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.path.display().fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_name_of_a_png_takes_a_frame_number() {
        for (path, file, is_still) in [
            ("x.png", "x.png", true),
            ("100%.PNG", "100%.PNG", true),
            ("my%20dog.png", "my%20dog.png", true),
            ("50%done/x.png", "50%done/x.png", true),
            ("dir/%04d.png", "dir/0012.png", false),
            ("%4d.png", "0012.png", false),
            ("take#2_####.png", "take#2_0012.png", false),
            ("%010d.png", "0000000012.png", false),
            ("5% 记忆-%d-end.Png", "5% 记忆-12-end.Png", false),
            ("50%d.WebM", "50%d.WebM", false),
        ] {
            let destination = Destination::new(path).unwrap();
            assert_eq!((destination.file_of(12), destination.is_still()), (file.into(), is_still), "{path}");
        }
    }

    #[test]
    fn other_names_are_refused_with_the_choices() {
        for path in ["x.avi", "x", "", "frames/", "x.png/", "%04d.jpg"] {
            assert!(Destination::new(path).unwrap_err().to_string().contains(".mp4, .mov, .webm, .gif"), "{path}");
        }
        assert!(Destination::new("%d-%02d.png").unwrap_err().to_string().contains("more than one"));
    }

    proptest::proptest! {
        #![proptest_config(crate::core::testing::seeded(500))]

        #[test]
        fn each_frame_of_a_sequence_has_its_own_file_in_the_named_folder(name in "(%|%d|%0[0-9]d|[0-9d记 .]){1,5}") {
            let path = PathBuf::from(format!("%d/x{name}.png"));
            if let Ok(destination) = Destination::new(&path) {
                let [first, second] = [1, 10].map(|frame| destination.file_of(frame));
                assert_eq!((first.parent(), first.extension()), (path.parent(), path.extension()));
                assert_eq!((first == path, first == second), (destination.is_still(), destination.is_still()));
            }
        }
    }
}

/// Named by its extension, which is also the name of ffmpeg's muxer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum VideoFormat {
    Mp4,
    Mov,
    Webm,
    Gif,
}
