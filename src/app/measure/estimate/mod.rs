//! Times on a device that is not here: each counted thing has a price there, and a frame costs their sum.

mod calibration;
mod device_file;
mod fit;
mod terms;

pub use self::calibration::calibrate;
pub use self::device_file::DeviceFile;
