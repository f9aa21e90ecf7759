//! Users' files: reading them within a limit, noticing their changes, and writing them whole or not at all.

mod draft;
mod inputs;
mod read;
mod staging;
mod stamp;

mod watch;

use std::path::{Path, PathBuf};

pub use draft::{Draft, cannot_write, follow_links, is_stream, write};
pub use inputs::Inputs;
pub use read::{read, read_stream, read_text, text_of};
pub use staging::remove_abandoned_drafts;
pub use stamp::{Stamp, Stamps, stamp};
pub use watch::Watch;

/// Where a state folder keeps the last good version of a file. The name holds a hash of its whole path, so that one
/// show's file never stands in for another's.
pub fn last_good_copy(state_folder: &Path, file: &Path) -> PathBuf {
    let whole = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let code = crc32fast::hash(whole.as_os_str().as_encoded_bytes());
    let extension = if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv")) { "csv" } else { "toml" };
    state_folder.join(format!("last-good-{code:08x}.{extension}"))
}
