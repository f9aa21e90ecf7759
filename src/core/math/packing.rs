//! The CPU's side of GLSL's packed formats.

use glam::{UVec2, Vec2, Vec4};

pub fn pack_unorm_2x16(value: Vec2) -> u32 {
    let steps = (value.clamp(Vec2::ZERO, Vec2::ONE) * 65535.0 + 0.5).as_uvec2();
    steps.x | steps.y << 16
}

pub fn unpack_unorm_2x16(word: u32) -> Vec2 {
    UVec2::new(word & 0xffff, word >> 16).as_vec2() / 65535.0
}

pub fn pack_snorm_2x16(value: Vec2) -> u32 {
    let steps = (value.clamp(Vec2::NEG_ONE, Vec2::ONE) * 32767.0).round().as_ivec2().as_uvec2();
    steps.x & 0xffff | steps.y << 16
}

pub fn unpack_snorm_2x16(word: u32) -> Vec2 {
    Vec2::new(f32::from(word as i16), f32::from((word >> 16) as i16)) / 32767.0
}

pub fn pack_unorm_4x8(value: Vec4) -> u32 {
    u32::from_le_bytes((value * 255.0 + 0.5).to_array().map(|channel| channel as u8))
}

#[cfg(test)]
pub fn unpack_unorm_4x8(word: u32) -> Vec4 {
    Vec4::from_array(word.to_le_bytes().map(f32::from)) / 255.0
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::core::testing::seeded(256))]

        #[test]
        fn values_come_back_within_half_a_step(x in -1f32..=1.0, y in -1f32..=1.0) {
            let (signed, unsigned) = (Vec2::new(x, y), Vec2::new(x, y).abs());
            prop_assert!(unpack_snorm_2x16(pack_snorm_2x16(signed)).abs_diff_eq(signed, 0.51 / 32767.0));
            prop_assert!(unpack_unorm_2x16(pack_unorm_2x16(unsigned)).abs_diff_eq(unsigned, 0.51 / 65535.0));
            let colour = Vec4::new(unsigned.x, unsigned.y, 0.0, 1.0);
            prop_assert!(unpack_unorm_4x8(pack_unorm_4x8(colour)).abs_diff_eq(colour, 0.51 / 255.0));
        }
    }
}
