//! Says truly why a photo was not decoded: it is too large, of a kind that is not read, or damaged.

use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Error, Result, anyhow};

use super::limits::TooLarge;

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// A sound file uses a feature that no decoder here has.
#[derive(Debug)]
pub struct Unsupported(pub String);

impl fmt::Display for Unsupported {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Keeps a decoder's panic, which becomes an ordinary error, off standard error. Other panics print as before.
pub fn silence_decoder_panics() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_DECODING.get() {
            print(panic);
        }
    }));
}

/// Runs a decoder, and turns its panic into an error.
pub fn catch_panic<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    let was_decoding = IS_DECODING.replace(true);
    let decoded = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(was_decoding);
    decoded.unwrap_or_else(|_| Err(Error::msg(Unsupported("the decoder fails on it, or it is damaged".into()))))
}

/// A decoder's error, with what to do about it.
pub fn explain(format: impl fmt::Display, error: Error) -> Error {
    let cause = error.to_string().replace(char::is_control, " ");
    let cause = cause.trim();
    if error.is::<TooLarge>() {
        error
    } else if is_unsupported(&error) {
        anyhow!("this kind of {format} cannot be read ({cause}); save it as an ordinary JPEG or PNG")
    } else {
        anyhow!("this {format} is incomplete or damaged ({cause}); copy or export it again")
    }
}

fn is_unsupported(error: &Error) -> bool {
    error.is::<Unsupported>()
        || matches!(error.downcast_ref(), Some(heic_rs::Error::Unsupported(_)))
        || matches!(error.downcast_ref(), Some(tiff::TiffError::UnsupportedError(_)))
        || matches!(error.downcast_ref(), Some(image::ImageError::Unsupported(_)))
}
