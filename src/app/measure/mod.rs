//! The self-test, benchmarks, estimates for devices that are not here, and the search for a profile that fits a budget.
//!
//! Frames are timed one at a time, from the start of their CPU work until the device has finished them, and
//! again with frames in flight. Their work is counted in other frames, so that counting costs the timed ones nothing.

mod bandwidth;
mod baseline;
mod bench_scene;
mod comparison;
mod counted_baseline;
mod estimate;
mod html;
mod look;
mod picture;
mod report;
mod runner;
mod saved;
mod scenes;
mod selftest;
mod side_by_side;
mod spreadsheet;
mod stored;
mod table;
#[cfg(test)]
mod tests;
pub mod trace;
mod tune;
mod work;

pub use self::baseline::Baseline;
#[cfg(test)]
pub use self::estimate::DeviceModel;
pub use self::estimate::{AbsentDevice, ModelList, calibrate};
pub use self::html::Page;
pub use self::report::Report;
pub use self::runner::{BenchRunner, Plan};
pub use self::scenes::{Case, SUITE, Sweep};
pub use self::selftest::Selftest;
pub use self::side_by_side::SideBySide;
pub use self::tune::tune;
#[cfg(windowed)]
pub use self::{html::STYLE, picture::flatten, picture::jpeg_uri, spreadsheet::inert};
