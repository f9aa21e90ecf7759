//! The constants and structs that Rust and GLSL share, generated from `shaders/lib/layout.glsl`.

include!(concat!(env!("OUT_DIR"), "/layout.rs"));

/// The bits that are wanted, as a shader's specialisation constant.
pub fn variant<const N: usize>(bits: [(bool, u32); N]) -> u32 {
    bits.iter().filter(|(wanted, _)| *wanted).fold(0, |all, (_, bit)| all | bit)
}
