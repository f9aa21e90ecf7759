//! Reading a file that a user names. Errors give the cause, and leave naming the file to the caller.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};

/// Refuses a file past the limit before reading any of it.
pub fn read(path: &Path, max_mib: u64) -> Result<Vec<u8>> {
    ensure!(!path.is_dir(), "it is a folder, not a file");
    let file = File::open(path)?;
    check_length(file.metadata()?.len(), max_mib)?;
    read_stream(file, max_mib)
}

/// Gives up as soon as the stream has passed the limit.
pub fn read_stream(stream: impl Read, max_mib: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take((max_mib << 20) + 1).read_to_end(&mut bytes)?;
    check_length(bytes.len() as u64, max_mib).map(|()| bytes)
}

pub fn read_text(path: &Path, max_mib: u64) -> Result<String> {
    text_of(&read(path, max_mib)?)
}

/// From UTF-8, or whatever a byte order mark says. Every line ends with `\n`.
pub fn text_of(bytes: &[u8]) -> Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_malformed && !text.contains('\0'), "it is not UTF-8 text: save it as UTF-8");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn check_length(bytes: u64, max_mib: u64) -> Result<()> {
    ensure!(bytes <= max_mib << 20, "it is larger than the limit of {max_mib} MiB");
    Ok(())
}
