//! The compose pass: the particle layer and its glow, over the background.

use anyhow::Result;

use super::{Grains, Layer, glow};
use crate::gpu::{Bind, Blend, DrawPass, Image, Program, shaders};
use crate::layout::{self, Compose};
use crate::look::{Look, Pattern};
use crate::math::DESIGN_HEIGHT;

/// The pass has been cleared to the background's colour, so only what differs from that is drawn.
pub fn draw(pass: &DrawPass, grains: Grains, layer: Layer, glow: &Image, look: &Look) -> Result<()> {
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
        None => look.bounds.grown(2.0 / layer.scale).pixels(scale, frame),
    };
    let effects = layout::variant([(look.glow > 0.0, layout::GLOWING), (frame != layer.size, layout::RESAMPLED)]);
    let shader = if grains.in_accumulator { &shaders::COMPOSE_FRAG_ACCUMULATOR } else { &shaders::COMPOSE_FRAG_IMAGE };
    let program = Program::covering(shader, grains.variant | pattern | effects, Blend::Replace);
    let push = Compose {
        resolve: grains.resolve,
        background: backdrop.colour.into(),
        swing: backdrop.pattern.map_or(backdrop.colour, |(_, swing)| swing).into(),
        lift: backdrop.lift.into(),
        frame_size: frame.as_vec2(),
        pixel_to_layer: layer.scale / scale / layer.size.as_vec2(),
        glow: look.glow,
        tick,
    };
    pass.draw(&program, &[grains.binds[0], grains.binds[1], Bind::Image(glow)], &push, within, 1)
}
