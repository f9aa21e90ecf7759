//! The compose pass: the particles, their trails and their glow, over the background.

use anyhow::Result;
use glam::{UVec2, Vec4};

use super::afterimage::TrailBindings;
use super::glow;
use super::resources::{DrawnParticles, ParticleLayer, ParticleReader};
use super::tiles::{TILE_SIDE, TileDraw};
use crate::core::layout::{self, Compose};
use crate::core::math::{DESIGN_HEIGHT, PixelRect};
use crate::gpu::{Bind, Commands, DrawPass, Image, shaders};
use crate::render::{Blending, FrameParams, Pattern};

static READER: ParticleReader = ParticleReader {
    accumulator: &shaders::COMPOSE_FRAG_ACCUMULATOR,
    accumulator_64: &shaders::COMPOSE_FRAG_ACCUMULATOR_64,
    image: &shaders::COMPOSE_FRAG_IMAGE,
};

const BLOOM: f32 = 3.0;

/// The pass is cleared to the background's colour, so only what differs from that is drawn.
pub fn tiles(commands: &mut Commands, frame: UVec2, layer: ParticleLayer, params: &FrameParams) -> Result<TileDraw> {
    let (scale, shown) =
        (frame.y as f32 / DESIGN_HEIGHT, layout::TILE_PARTICLES | layout::TILE_TRAILS | layout::TILE_GLOW);
    let (within, wanted) = match params.backdrop.pattern {
        Some(_) => (PixelRect::covering(frame), layout::TILE_ANY),
        None if params.glow > 0.0 => (glow::bounds(params).pixels(scale, frame), shown),
        None if frame == layer.size => (layer.touched(params), shown),
        None => (params.bounds.grown(2.0 / layer.scale).pixels(scale, frame), shown),
    };
    TileDraw::new(commands, params, frame, (TILE_SIDE * frame.y) as f32 / layer.size.y as f32, within, wanted)
}

pub fn draw(
    pass: &DrawPass,
    particles: DrawnParticles,
    trails: TrailBindings,
    layer: ParticleLayer,
    glow: &Image,
    params: &FrameParams,
    tiles: TileDraw,
) -> Result<()> {
    let (frame, backdrop) = (pass.frame.size(), params.backdrop);
    let scale = frame.y as f32 / DESIGN_HEIGHT;
    let (pattern, tick) = match backdrop.pattern {
        None => (0, 0),
        Some((Pattern::Radial, _)) => (layout::BREATHING, 0),
        Some((Pattern::Static(tick), _)) => (layout::STATIC, tick),
        Some((Pattern::Checkerboard, _)) => (layout::CHECKERED, 0),
    };
    let effects = layout::variant([
        (params.glow > 0.0, layout::GLOWING),
        (params.glow > 0.0 && params.has_mono_glow(), layout::MONO_GLOW),
        (params.is_overdraw, layout::OVERDRAW),
        (frame != layer.size, layout::RESAMPLED),
        (backdrop.contrast_tint != Vec4::ZERO, layout::CONTRAST_TINTED),
    ]);
    let variant = trails.variant | pattern | effects;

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
    particles.read_with(pass, &READER, variant, [trails.low_words, trails.high_words, Bind::Image(glow)], &push, tiles)
}
