//! The compose pass: the grains, their trails and their glow, over the background.

use anyhow::Result;
use glam::Vec4;

use super::afterimage::Trailing;
use super::{Grains, Layer, glow};
use crate::gpu::{Bind, DrawPass, Image, shaders};
use crate::layout::{self, Compose};
use crate::look::{Blending, Look, Pattern};
use crate::math::DESIGN_HEIGHT;

const BLOOM: f32 = 3.0;

/// The pass has been cleared to the background's colour, so only what differs from that is drawn.
pub fn draw(
    pass: &DrawPass,
    grains: Grains,
    trailing: Trailing,
    layer: Layer,
    glow: &Image,
    look: &Look,
) -> Result<()> {
    let (frame, backdrop) = (pass.frame.size(), look.backdrop);
    let scale = frame.y as f32 / DESIGN_HEIGHT;
    let (pattern, tick) = match backdrop.pattern {
        None => (0, 0),
        Some((Pattern::Radial, _)) => (layout::BREATHING, 0),
        Some((Pattern::Static(tick), _)) => (layout::STATIC, tick),
        Some((Pattern::Checkerboard, _)) => (layout::CHECKERED, 0),
    };
    let within = match backdrop.pattern {
        Some(_) => pass.frame,
        None if look.glow > 0.0 => glow::bounds(look).pixels(scale, frame),
        None if frame == layer.size => layer.touched(look),
        None => look.bounds.grown(2.0 / layer.scale).pixels(scale, frame),
    };
    let effects = layout::variant([
        (look.glow > 0.0, layout::GLOWING),
        (look.is_overdraw, layout::OVERDRAW),
        (frame != layer.size, layout::RESAMPLED),
        (backdrop.lift != Vec4::ZERO, layout::LIFTED),
    ]);
    let variant = trailing.variant | pattern | effects;
    let program = grains.reader(&shaders::COMPOSE_FRAG_ACCUMULATOR, &shaders::COMPOSE_FRAG_IMAGE, variant);
    let push = Compose {
        afterimage: trailing.of(grains),
        background: backdrop.colour.into(),
        swing: backdrop.pattern.map_or(backdrop.colour, |(_, swing)| swing).into(),
        lift: backdrop.lift.into(),
        pixel_to_uv: 1.0 / frame.as_vec2(),
        pixel_to_layer: layer.scale / scale / layer.size.as_vec2(),
        aspect: frame.x as f32 / frame.y as f32,
        glow: look.glow,
        // Where added light is dense it flares, so ridges and cores glow more than thin dust does.
        bloom: if look.blending == Blending::Add { BLOOM * look.glow } else { 0.0 },
        tick,
    };
    let ([first, second], [third, fourth]) = (grains.binds, trailing.binds);
    pass.draw(&program, &[first, second, third, fourth, Bind::Image(glow)], &push, within, 1)
}
