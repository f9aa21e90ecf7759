//! Tells a picture's format from its first bytes.

use std::fs::File;
use std::io::Read;

use anyhow::{Result, bail};

/// The formats that are read, as messages name them.
pub const FORMATS: &str = "JPEG, PNG, WebP, TIFF, GIF, HEIC or AVIF";

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Format {
    Jpeg,
    Png,
    #[strum(to_string = "WebP")]
    WebP,
    Tiff,
    Gif,
    Heic,
    Avif,
}

impl Format {
    pub fn of_file(file: &mut File) -> Result<Self> {
        let mut start = Vec::new();
        file.take(12).read_to_end(&mut start)?;
        Self::of(&start)
    }

    pub fn of(bytes: &[u8]) -> Result<Self> {
        Ok(match (bytes.get(..4), bytes.get(4..8), bytes.get(8..12)) {
            (Some([0xff, 0xd8, 0xff, _]), ..) => Self::Jpeg,
            (Some(b"\x89PNG"), ..) => Self::Png,
            (Some(b"GIF8"), ..) => Self::Gif,
            (Some(b"II*\0" | b"MM\0*" | b"II+\0" | b"MM\0+"), ..) => Self::Tiff,
            (Some(b"RIFF"), _, Some(b"WEBP")) => Self::WebP,
            (_, Some(b"ftyp"), Some(b"avif" | b"avis")) => Self::Avif,
            (_, Some(b"ftyp"), Some([b'h', b'e', ..] | b"mif1" | b"mif2" | b"msf1")) => Self::Heic,
            _ if bytes.is_empty() => bail!("the file is empty; copy it again"),
            _ => bail!("it is not a {FORMATS} picture; save it as one of these"),
        })
    }
}
