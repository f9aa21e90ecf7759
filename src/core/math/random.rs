//! A particle's random numbers, from a seed and its index alone, so that threads cannot change a picture.
//!
//! Baked titles store where particles are born, and get the rest from here. No library's update may change that.

use std::f32::consts::TAU;

use glam::Vec2;

/// The SplitMix64 sequence.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64, key: u64) -> Self {
        Self(Self(Self(seed).bits() ^ key).bits())
    }

    /// In [0, 1).
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// In [0, 1) on both axes.
    pub fn in_square(&mut self) -> Vec2 {
        Vec2::new(self.unit(), self.unit())
    }

    /// Evenly within the unit disc.
    pub fn in_disc(&mut self) -> Vec2 {
        Vec2::from_angle(TAU * self.unit()) * self.unit().sqrt()
    }

    /// A text's hash, which is the same in every release.
    pub fn hash_of(seed: u64, text: &str) -> u64 {
        text.bytes().fold(Self(seed).bits(), |hash, byte| Self(hash ^ u64::from(byte)).bits())
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }
}
