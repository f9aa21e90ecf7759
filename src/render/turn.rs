//! The turn pass: a frame is drawn upright, then copied to a window that shows it on its side or on its head.

use anyhow::Result;
use glam::{Vec2, Vec4};

use super::get_or_try_init;
use crate::core::math::Rotation;
use crate::gpu::{Bind, Blend, Commands, Format, Image, ImageUse, Program, shaders};

#[derive(Default)]
pub struct RotatePass {
    upright: Option<Image>,
}

impl RotatePass {
    /// Has `draw` fill an upright image. Without a rotation that is the window's own, and nothing is copied.
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        window: &Image,
        rotation: Rotation,
        draw: impl FnOnce(&mut Commands, &Image) -> Result<()>,
    ) -> Result<()> {
        if rotation == Rotation::None {
            return draw(commands, window);
        }
        let size = rotation.turn(window.size);
        self.upright.take_if(|upright| upright.size != size);
        let make = || Image::new(commands.gpu(), "upright frame", size, Format::R8G8B8A8_UNORM, ImageUse::Layer);
        let upright = &*get_or_try_init(&mut self.upright, make)?;
        draw(commands, upright)?;
        let texel = |pixel: Vec2| (rotation.upright(pixel / window.size.as_vec2()) * size.as_vec2()).round();
        let corner = texel(Vec2::ZERO);
        let push = [corner, texel(Vec2::X) - corner, texel(Vec2::Y) - corner];
        let program = Program::fullscreen(&shaders::TURN_FRAG, 0, Blend::Replace);
        commands.pass(c"turn", |commands| {
            commands.render(window, Vec4::W, |pass| pass.draw(&program, &[Bind::Texels(upright)], &push, pass.frame, 1))
        })
    }
}
