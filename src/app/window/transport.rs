//! The preview's clock: playing, looping, pausing, stepping and scrubbing.

use crate::core::math::FrameRate;

pub struct Transport {
    time: f64,
    pub rate: FrameRate,
    /// None if the show never ends.
    pub length: Option<f64>,
    pub loops: bool,
    pub paused: bool,
}

impl Transport {
    pub fn new(time: f64, rate: FrameRate, length: Option<f64>, loops: bool) -> Self {
        Self { time, rate, length, loops, paused: false }
    }

    /// Lets real time pass. Returns false once a show that does not loop has ended.
    pub fn run(&mut self, seconds: f64) -> bool {
        if !self.paused {
            self.time += seconds;
        }
        match self.length.filter(|&length| self.time >= length) {
            Some(length) if self.loops => self.time %= length,
            Some(_) => {
                self.go_to(u64::MAX);
                return false;
            }
            None => {}
        }
        true
    }

    /// The frame of an export that is nearest to now.
    pub fn frame(&self) -> u64 {
        ((self.time * self.rate.per_second()).round() as u64).min(self.last_frame())
    }

    pub fn last_frame(&self) -> u64 {
        self.length.map_or(u64::MAX, |length| self.rate.frames_in(length).saturating_sub(1))
    }

    pub fn step(&mut self, frames: i64) {
        self.paused = true;
        self.go_to(self.frame().saturating_add_signed(frames));
    }

    /// Pauses at a share of the length.
    pub fn scrub(&mut self, share: f64) {
        self.paused = true;
        self.go_to((share.clamp(0.0, 1.0) * self.last_frame() as f64).round() as u64);
    }

    pub fn toggle_pause(&mut self) {
        self.paused = !self.paused;
        if !self.paused && self.frame() == self.last_frame() {
            self.go_to(0);
        }
    }

    fn go_to(&mut self, frame: u64) {
        self.time = self.rate.time_of(frame.min(self.last_frame()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn four_seconds(loops: bool) -> Transport {
        Transport::new(0.0, FrameRate::from(60), Some(4.0), loops)
    }

    #[test]
    fn it_loops_or_stops_on_the_last_frame() {
        for (loops, frame) in [(true, 5), (false, 239)] {
            let mut transport = four_seconds(loops);
            transport.scrub(1.0);
            transport.paused = false;
            assert_eq!((transport.run(0.1), transport.frame()), (loops, frame));
        }
    }

    #[test]
    fn steps_pause_and_stay_inside() {
        let mut transport = four_seconds(true);
        transport.step(-1);
        transport.step(3);
        transport.run(0.1);
        assert_eq!(transport.frame(), 3);
        transport.step(1000);
        assert_eq!(transport.frame(), 239);
    }
}
