//! Reading a file that a user names. Errors give the cause, and leave naming the file to the caller.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};

/// Refuses a file past the limit before reading any of it, and a pipe once it has given that much.
pub fn read(path: &Path, max_mib: u64) -> Result<Vec<u8>> {
    ensure!(!path.is_dir(), "it is a folder, not a file");
    let (file, limit, mut bytes) = (File::open(path)?, max_mib << 20, Vec::new());
    let fits = file.metadata()?.len() <= limit && (&file).take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit;
    ensure!(fits, "it is larger than the limit of {max_mib} MiB");
    Ok(bytes)
}

pub fn read_text(path: &Path, max_mib: u64) -> Result<String> {
    text_of(&read(path, max_mib)?)
}

/// UTF-8, or whatever a byte order mark says.
pub fn text_of(bytes: &[u8]) -> Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_malformed && !text.contains('\0'), "it is not UTF-8 text: save it as UTF-8");
    Ok(text.into_owned())
}
