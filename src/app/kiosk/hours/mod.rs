//! Opening and closing: the time, what the hours and OSC make of it, and the displays' sleep.

mod clock;
mod displays;
mod schedule;

pub use self::clock::Clock;
pub use self::displays::SleepingDisplays;
pub use self::schedule::Schedule;
