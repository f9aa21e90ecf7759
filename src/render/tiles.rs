//! The tile mask, which lets per-pixel passes skip empty parts of the frame (see `shaders/lib/tile_mask.glsl`).

use anyhow::Result;
use glam::{IVec2, UVec2, Vec2};

use super::FrameParams;

use crate::core::layout::{self, GROUP_SIZE, MOST_TILES_ACROSS, TILE_BITS, TileClassification, TileGrid};
use crate::core::math::{DESIGN_HEIGHT, PixelRect};
use crate::gpu::{Bind, Buffer, Commands, Image, MOST_POINT_SIZE, TileShares, point_viewport, shaders};

pub const TILE_SIDE: u32 = 1 << TILE_BITS;
/// Glow that adds less alpha than this changes under a tenth of the pixels, by one step of 255.
const FAINTEST_GLOW: f32 = 0.15 / 255.0;
/// In design pixels: about the width of the smallest glow.
const GLOW_SAMPLE_SPACING: f32 = 16.0;

/// Only effects make a pixel dear enough to be worth marking tiles for.
pub fn is_masked(params: &FrameParams) -> bool {
    !params.fills_bounds && (params.trailed || params.glow > 0.0)
}

/// `layer` is the size of the particle layer.
pub fn mask_bytes(layer: UVec2) -> usize {
    tile_count(layer).y as usize * MOST_TILES_ACROSS as usize * size_of::<u32>()
}

/// The tiles that one pass draws.
#[derive(Clone, Copy)]
pub struct TileDraw {
    pub grid: Bind<'static>,
    pub within: PixelRect,
    /// How many tiles there are; none if all of `within` is drawn, as one triangle.
    pub points: Option<u32>,
}

impl TileDraw {
    /// Those under `within` that have any of the `wanted` bits. A tile is `side` pixels of the target wide.
    pub fn new(
        commands: &mut Commands,
        params: &FrameParams,
        target: UVec2,
        side: f32,
        within: PixelRect,
        wanted: u32,
    ) -> Result<Self> {
        // By pixels' centres, so that no tile lies beyond the layer.
        let tile_of = |pixel: IVec2| ((pixel.as_vec2() + 0.5) / side).as_ivec2();
        let (first, last) = (tile_of(within.min), tile_of(within.max - 1));
        let count = (last - first + 1).max(IVec2::ONE);
        // Where a tile is not whole pixels, neighbours overlap so as to leave no gap. Such passes have no side effects.
        let point_size = if side.fract() == 0.0 { side } else { side.ceil() + 1.0 };
        let tile_to_clip = 2.0 * side / point_viewport(commands.gpu(), target).as_vec2();
        let grid =
            commands.uniform(&TileGrid { tile_to_clip, first, columns: count.x, wanted, point_size, unused: 0 })?;
        let is_drawn_in_tiles =
            is_masked(params) && point_size <= commands.gpu().adapter.max_point_size.min(MOST_POINT_SIZE as f32);
        Ok(Self { grid, within, points: is_drawn_in_tiles.then_some(count.element_product() as u32) })
    }
}

/// Turns the simulation's marks into what each tile shows. `decay` is that of this frame's trails.
pub fn classify(
    commands: &mut Commands,
    mask: Bind,
    glow: Option<&Image>,
    blank: &Image,
    layer: UVec2,
    params: &FrameParams,
    (kept, subtracted): (f32, f32),
) -> Result<()> {
    let tiles = tile_count(layer);
    let push = TileClassification {
        tiles: tiles.as_ivec2(),
        tile_to_uv: Vec2::splat(TILE_SIDE as f32) / layer.as_vec2(),
        steps: (TILE_SIDE as f32 * DESIGN_HEIGHT / layer.y as f32 / GLOW_SAMPLE_SPACING).ceil() as i32,
        kept,
        subtracted,
        faintest_glow: FAINTEST_GLOW / params.glow.max(f32::EPSILON),
    };
    let variant = layout::variant([
        (glow.is_some(), layout::GLOWING),
        (params.has_mono_glow(), layout::MONO_GLOW),
        (params.trailed, layout::TRAILING),
    ]);
    let (binds, groups) = ([Bind::Image(glow.unwrap_or(blank)), mask], tiles.element_product().div_ceil(GROUP_SIZE));
    commands.pass(c"tiles", |commands| commands.dispatch(&shaders::CLASSIFY_TILES_COMP, variant, &binds, &push, groups))
}

/// How much of the layer a frame's tiles took up, from a copy of the buffer that ends with its mask.
pub fn shares(readback: &Buffer, layer: UVec2) -> TileShares {
    let (words, tiles) = (readback.to_vec::<u32>(), tile_count(layer));
    let share = |bits: u32| {
        let rows = words.rchunks(MOST_TILES_ACROSS as usize).take(tiles.y as usize);
        rows.flatten().filter(|&word| word & bits != 0).count() as f64 / f64::from(tiles.element_product())
    };
    let inked = layout::TILE_PARTICLES | layout::TILE_TRAILS;
    TileShares { inked: share(inked), drawn: share(inked | layout::TILE_GLOW) }
}

fn tile_count(layer: UVec2) -> UVec2 {
    layer.map(|side| side.div_ceil(TILE_SIDE))
}
