//! The library's one error.

use std::fmt;

/// A failure, whose message names the cause and the cure.
pub struct Error(anyhow::Error);

/// Runs work that may fail, for a caller of the library. Under `validate`, any message so far is a failure too.
pub(super) fn attempt<T>(work: impl FnOnce() -> anyhow::Result<T>) -> Result<T, Error> {
    work().and_then(|value| crate::gpu::check_validation().map(|()| value)).map_err(Error)
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:#}", self.0)
    }
}

/// The message, since this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
