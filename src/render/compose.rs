//! The compose pass: the particles, their trails and their glow, over the background.

use anyhow::Result;
use glam::Vec4;

use super::afterimage::TrailBindings;
use super::glow;
use super::resources::{DrawnParticles, ParticleLayer};
use crate::core::layout::{self, Compose};
use crate::core::math::DESIGN_HEIGHT;
use crate::gpu::{Bind, DrawPass, Image, shaders};
use crate::render::{Blending, FrameParams, Pattern};

const BLOOM: f32 = 3.0;

/// The pass has been cleared to the background's colour, so only what differs from that is drawn.
pub fn draw(
    pass: &DrawPass,
    particles: DrawnParticles,
    trails: TrailBindings,
    layer: ParticleLayer,
    glow: &Image,
    params: &FrameParams,
) -> Result<()> {
    let (frame, backdrop) = (pass.frame.size(), params.backdrop);
    let scale = frame.y as f32 / DESIGN_HEIGHT;
    let (pattern, tick) = match backdrop.pattern {
        None => (0, 0),
        Some((Pattern::Radial, _)) => (layout::BREATHING, 0),
        Some((Pattern::Static(tick), _)) => (layout::STATIC, tick),
        Some((Pattern::Checkerboard, _)) => (layout::CHECKERED, 0),
    };
    let within = match backdrop.pattern {
        Some(_) => pass.frame,
        None if params.glow > 0.0 => glow::bounds(params).pixels(scale, frame),
        None if frame == layer.size => layer.touched(params),
        None => params.bounds.grown(2.0 / layer.scale).pixels(scale, frame),
    };
    let effects = layout::variant([
        (params.glow > 0.0, layout::GLOWING),
        (params.is_overdraw, layout::OVERDRAW),
        (frame != layer.size, layout::RESAMPLED),
        (backdrop.contrast_tint != Vec4::ZERO, layout::CONTRAST_TINTED),
    ]);
    let variant = trails.variant | pattern | effects;
    let program = particles.reader(&shaders::COMPOSE_FRAG_ACCUMULATOR, &shaders::COMPOSE_FRAG_IMAGE, variant);
    let push = Compose {
        afterimage: trails.of(particles),
        background: backdrop.colour.into(),
        pattern_colour: backdrop.pattern.map_or(backdrop.colour, |(_, pattern_colour)| pattern_colour).into(),
        contrast_tint: backdrop.contrast_tint.into(),
        pixel_to_uv: 1.0 / frame.as_vec2(),
        pixel_to_layer: layer.scale / scale / layer.size.as_vec2(),
        aspect: frame.x as f32 / frame.y as f32,
        glow: params.glow,
        // Where added light is dense it flares, so ridges and cores glow more than thin dust does.
        bloom: if params.blending == Blending::Add { BLOOM * params.glow } else { 0.0 },
        tick,
    };
    let binds = [particles.pixels, particles.carries, trails.low_words, trails.high_words, Bind::Image(glow)];
    pass.draw(&program, &binds, &push, within, 1)
}
