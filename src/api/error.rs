//! The library's one error.

use std::fmt;

use crate::core::error::{Cancelled, DeviceError, OutputError, UsageError};
use crate::gpu::Loss;
use crate::scene::KINDS;
use crate::settings::Settings;
use crate::show::{PlaySettings, StageSettings};

/// A failure, whose message names the cause and the fix.
pub struct Error(anyhow::Error);

/// What a failure is due to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A setting that does not exist, or a value that it cannot take.
    Setting,
    /// A text, logo, font, folder, show file or point cannot be read or drawn.
    Input,
    /// A file cannot be written, or its encoder has failed.
    Output,
    /// There is no Vulkan device that can do the work, or it has failed.
    Device,
    /// The caller has stopped an export.
    Cancelled,
}

impl Error {
    /// What it is due to.
    pub fn kind(&self) -> ErrorKind {
        match &self.0 {
            error if error.is::<Cancelled>() => ErrorKind::Cancelled,
            error if error.is::<UsageError>() => ErrorKind::Setting,
            error if error.is::<OutputError>() => ErrorKind::Output,
            error if error.is::<DeviceError>() || Loss::of(error).is_some() => ErrorKind::Device,
            _ => ErrorKind::Input,
        }
    }
}

/// Runs work that may fail, for a caller of the library. Under `validate`, any message so far is a failure too.
pub(super) fn attempt<T>(work: impl FnOnce() -> anyhow::Result<T>) -> Result<T, Error> {
    work().and_then(|value| crate::gpu::check_validation().map(|()| value)).map_err(Error)
}

/// Messages are written for the command line, so each `--name` of a setting becomes `` `name` `` here.
impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let message = format!("{:#}", self.0);
        let of_scenes = KINDS.iter().flat_map(|kind| (kind.settings)());
        let settings = Vec::from_iter(of_scenes.chain(StageSettings::infos()).chain(PlaySettings::infos()));
        let mut parts = message.split("--");
        let before = parts.next().unwrap_or_default();
        formatter.write_str(before)?;
        for (index, part) in parts.enumerate() {
            let (name, rest) =
                part.split_at(part.find(|it: char| !it.is_alphanumeric() && it != '-').unwrap_or(part.len()));
            // A message about an unknown setting starts with its name.
            let is_setting = index == 0 && before.is_empty() || settings.iter().any(|setting| setting.is_named(name));
            if is_setting { write!(formatter, "`{name}`{rest}") } else { write!(formatter, "--{part}") }?;
        }
        Ok(())
    }
}

/// The message, since this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {
    /// The first cause, such as an [`std::io::Error`], where the message has more to say than that.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.chain().skip(1).last()
    }
}
