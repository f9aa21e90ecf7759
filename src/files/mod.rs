//! Users' files: reading them within a limit, noticing their changes, and writing them whole or not at all.

mod read;
mod staging;
mod stamp;
mod watch;

pub use read::{read, read_stream, read_text, text_of};
pub use staging::{Staging, ensure_spared, write_whole};
pub use stamp::{Stamp, Stamps, stamp};
pub use watch::Watch;
