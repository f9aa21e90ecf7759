//! The few shapes that nodes, photos and controls are drawn with. Lengths are pixels.

use anyhow::Result;
use bytemuck::Pod;
use glam::{Vec2, Vec3, Vec4};

use crate::core::layout::{HaloSprite, PlateSprite, TextSprite};
use crate::core::math::Rect;
use crate::gpu::{Bind, Blend, DrawPass, Image, Program, Shader, shaders};

pub fn draw(pass: &DrawPass, shader: &'static Shader, binds: &[Bind], sprite: &impl Pod, area: Rect) -> Result<()> {
    pass.draw(&Program::fullscreen(shader, 0, Blend::Over), binds, sprite, area.pixels(1.0, pass.frame.size()), 1)
}

/// A soft ellipse of a premultiplied colour. With no alpha, it adds light.
pub fn halo(pass: &DrawPass, area: Rect, colour: Vec4) -> Result<()> {
    let sprite = HaloSprite { colour: colour.into(), centre: area.centre(), half_size: area.size() / 2.0 };
    if colour == Vec4::ZERO && !pass.is_dry_run() {
        Ok(())
    } else {
        draw(pass, &shaders::HALO_FRAG, &[], &sprite, area)
    }
}

pub fn text(pass: &DrawPass, image: &Image, area: Rect, opacity: f32) -> Result<()> {
    let sprite = TextSprite { corner: area.min, size: area.size(), opacity };
    draw(pass, &shaders::TEXT_FRAG, &[Bind::Image(image)], &sprite, area)
}

/// A rounded rectangle. Its colours are premultiplied.
pub fn plate(pass: &DrawPass, area: Rect, corner_radius: f32, fill: Vec4, (outline, width): (Vec4, f32)) -> Result<()> {
    let (centre, half_size) = (area.centre(), area.size() / 2.0);
    let sprite = PlateSprite {
        fill: fill.into(),
        outline: outline.into(),
        centre,
        half_size,
        axis: Vec2::X,
        corner_radius,
        width,
    };
    draw(pass, &shaders::PLATE_FRAG, &[], &sprite, area.grown(1.0))
}

/// A line with round ends.
pub fn stroke(pass: &DrawPass, [from, to]: [Vec2; 2], width: f32, colour: Vec4) -> Result<()> {
    let sprite = PlateSprite {
        fill: colour.into(),
        outline: colour.into(),
        centre: from.midpoint(to),
        half_size: Vec2::new(from.distance(to) + width, width) / 2.0,
        axis: (to - from).normalize(),
        corner_radius: width / 2.0,
        width: 0.0,
    };
    draw(pass, &shaders::PLATE_FRAG, &[], &sprite, Rect::EMPTY.including(from).including(to).grown(width))
}

pub fn premultiplied(colour: Vec3, alpha: f32) -> Vec4 {
    colour.extend(1.0) * alpha
}
