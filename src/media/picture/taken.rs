//! When a photo was taken, from its header alone.

use std::fs::File;
use std::io::{BufReader, Seek};
use std::path::Path;

use exif::{In, Value};
use tiff::tags::Tag;

use super::{Format, failure};

/// Exif's `DateTimeOriginal`, such as `2018:06:12 10:30:00`.
pub fn time_taken(path: &Path) -> Option<String> {
    let read = || {
        let mut file = File::open(path)?;
        let format = Format::of_file(&mut file)?;
        file.rewind()?;
        let mut file = BufReader::new(file);
        // The Exif reader would take in the whole of a TIFF.
        if matches!(format, Format::Tiff) {
            let mut decoder = tiff::decoder::Decoder::new(file)?;
            let pointer = decoder.get_tag(Tag::ExifDirectory)?.into_ifd_pointer()?;
            let (directory, tag) = (decoder.read_directory(pointer)?, exif::Tag::DateTimeOriginal.number());
            return Ok(decoder.read_directory_tags(&directory).get_tag_ascii_string(Tag::Unknown(tag)).ok());
        }
        let parsed = exif::Reader::new().continue_on_error(true).read_from_container(&mut file);
        let exif = parsed.or_else(|error| error.distill_partial_result(drop))?;
        Ok(match exif.get_field(exif::Tag::DateTimeOriginal, In::PRIMARY).map(|field| &field.value) {
            Some(Value::Ascii(strings)) => strings.first().cloned().map(String::from_utf8_lossy_owned),
            _ => None,
        })
    };
    failure::catch_panic(read).ok()?
}
