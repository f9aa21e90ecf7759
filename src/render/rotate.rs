//! The rotate pass: copies a part of an upright frame to a window, which may show it on its side or on its head.

use anyhow::Result;
use glam::{Vec2, Vec4};

use crate::core::math::{PixelRect, Rotation};
use crate::gpu::{Bind, Blend, Commands, Image, Program, shaders};

/// A `target` that has another size than `part`, once that is turned, gets the nearest pixels.
pub fn copy_rotated(
    commands: &mut Commands,
    frame: &Image,
    part: PixelRect,
    rotation: Rotation,
    target: &Image,
) -> Result<()> {
    let texel = |uv: Vec2| rotation.window_to_image_uv(uv) * part.size().as_vec2();
    let (corner, size) = (texel(Vec2::ZERO), target.size.as_vec2());
    let push = [corner + part.min.as_vec2(), (texel(Vec2::X) - corner) / size.x, (texel(Vec2::Y) - corner) / size.y];
    let program = Program::fullscreen(&shaders::ROTATE_FRAG, 0, Blend::Replace);
    commands.pass(c"rotate", |commands| {
        commands.render(target, Vec4::W, |pass| pass.draw(&program, &[Bind::Texels(frame)], &push, pass.frame, 1))
    })
}
