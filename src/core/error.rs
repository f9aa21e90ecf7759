//! Marks on an error that say whose fault it is. The program's exit status and the library's `ErrorKind` follow them.

use std::fmt;

macro_rules! messages {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name(pub String);

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str(&self.0)
            }
        }

        impl std::error::Error for $name {}
    )*};
}

messages! {
    /// A wrong flag or value from the caller, as opposed to a failure while working.
    UsageError;
    /// A file cannot be written.
    OutputError;
    /// No Vulkan device can do the work.
    DeviceError;
    /// The caller has stopped the work.
    Cancelled;
}
