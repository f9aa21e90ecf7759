//! The rotate pass: copies a part of an upright frame to a window, which may show it on its side or on its head.

use anyhow::Result;
use glam::{Vec2, Vec4};

use crate::core::math::{PixelRect, Rotation};
use crate::gpu::{Bind, Blend, Commands, Image, Program, shaders};

/// `target` has the size of `part`, once that is turned.
pub fn copy_rotated(
    commands: &mut Commands,
    frame: &Image,
    part: PixelRect,
    rotation: Rotation,
    target: &Image,
) -> Result<()> {
    let texel =
        |pixel: Vec2| (rotation.window_to_image_uv(pixel / target.size.as_vec2()) * part.size().as_vec2()).round();
    let corner = texel(Vec2::ZERO);
    let push = [corner + part.min.as_vec2(), texel(Vec2::X) - corner, texel(Vec2::Y) - corner];
    let program = Program::fullscreen(&shaders::ROTATE_FRAG, 0, Blend::Replace);
    commands.pass(c"rotate", |commands| {
        commands.render(target, Vec4::W, |pass| pass.draw(&program, &[Bind::Texels(frame)], &push, pass.frame, 1))
    })
}
