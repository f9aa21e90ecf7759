//! Which chunks of the terrain are in view, and how many particles each deserves.
//!
//! Slots are laid over the land like tiles of wallpaper: a chunk's slot follows from its place, and a chunk that
//! comes into view takes over from one that is out of reach.

use glam::{DVec2, IVec2, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::GalleryView;
use super::terrain::{CELL_SIZE, smooth_height};
use crate::core::layout::{CHUNK_CELLS, CHUNK_SIDE, ChunkFill, ChunkInstance, FULL_DETAIL_DEPTH, RISE, Region};
use crate::render::MOST_SPRITES_PER_THREAD;
use crate::scene::Profile;

const CHUNK_SIZE: f64 = CELL_SIZE * CHUNK_SIDE as f64;
/// Holds a chunk's particles around its middle: its own extent and slopes, the jitter, the scatter and a particle's size.
const HALF_EXTENT: Vec3 = Vec3::new(CHUNK_SIZE as f32 / 2.0 + 26.0, 62.0, CHUNK_SIZE as f32 / 2.0 + 26.0);
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
/// From the hills at a chunk's corners and middle up to its highest ember.
const HEADROOM: f64 = 12.0 + RISE as f64;
/// For a particle's own width, as a share of the frame.
const SKYLINE_MARGIN: f32 = 0.008;
/// The corners of a wide frame see this much further than its middle, at the same view depth.
const SIDEWAYS_REACH: f32 = 1.8;

/// The count that the look was designed at.
const USUAL_PER_CELL: f32 = 96.0;
/// The ground that the widest view takes in, over the square of its depth.
const VIEW_AREA: f32 = 1.7;
/// A frame that is wider than so many of 16:9 gets no more particles.
const WIDEST: f32 = 3.0;
/// How many chunks lie within [`FULL_DETAIL_DEPTH`] at most.
const NEAREST_CHUNKS: f32 = 16.0;

/// A cell's particles are simulated in runs of these lengths.
pub const RUN_LENGTHS: [usize; 5] = [MOST_SPRITES_PER_THREAD, 8, 4, 2, 1];

/// How much terrain is drawn.
#[derive(Clone, Copy, Debug)]
pub struct TerrainLod {
    /// The greatest view depth.
    pub reach: f32,
    /// The most particles around one cell.
    pub per_cell: u32,
    /// The size of a cell's first particle, over two to five units.
    pub particle_scale: f32,
    /// What the light of all but distant particles is multiplied by.
    pub exposure: f32,
    /// How many times wider the frame is than 16:9, and at least 1.
    pub width: f32,
    /// The cells that exist.
    pub land: Region,
}

impl TerrainLod {
    /// An endless terrain, within a profile or else within a number of particles.
    pub fn endless(profile: &Profile, particles: Option<usize>, frame: UVec2) -> Self {
        let land = Region { corner: IVec2::splat(-(1 << 30)), size: IVec2::MAX };
        let lod = Self {
            reach: profile.terrain_reach,
            per_cell: profile.terrain_grains,
            particle_scale: 0.4,
            exposure: 1.0,
            width: (frame.x as f32 / frame.y as f32 * 9.0 / 16.0).clamp(1.0, WIDEST),
            land,
        };
        let Some(particles) = particles else { return lod };
        let scaled = |share: f32| Self {
            reach: (lod.reach * share.powf(0.35)).min(4000.0),
            per_cell: ((lod.per_cell as f32 * share) as u32).max(1),
            ..lod
        };
        let shares = (-160..=160).rev().map(|step| 1.05f32.powi(step));
        shares.map(scaled).find(|lod| lod.capacity() <= particles).unwrap_or(scaled(1e-3))
    }

    /// A square of about this many cells around the origin, with one full-sized particle each.
    pub fn square(cells: usize) -> Self {
        let side = (cells as f64).sqrt().round() as i32;
        let land = Region { corner: IVec2::splat(-(side / 2)), size: IVec2::splat(side) };
        Self { reach: 4000.0, per_cell: 1, particle_scale: 1.0, exposure: 1.0, width: 1.0, land }
    }

    /// The view depth at which a cell's second particle appears. Particle n appears at this over √n.
    pub fn detail_reach(&self) -> f32 {
        FULL_DETAIL_DEPTH * (self.per_cell as f32).sqrt()
    }

    /// The size of that particle, over the first's. Fewer particles are larger, so that the ground is as bright.
    pub fn detail_size(&self) -> f32 {
        3.25 / (self.per_cell as f32).powf(0.25)
    }

    /// Where near particles grow more slowly than perspective has it, size alone does not make up for fewer of them.
    pub fn detail_gain(&self) -> f32 {
        (USUAL_PER_CELL / self.per_cell as f32).powf(0.24)
    }

    /// The depth by which a cell's first particle has its full size. It follows the count only so far that brightness holds.
    pub fn stand_in_reach(&self) -> f32 {
        1.28 * self.detail_reach() * (USUAL_PER_CELL / self.per_cell as f32).powf(0.35)
    }

    /// The most particles that one frame simulates.
    pub fn capacity(&self) -> usize {
        let chunks_within = |depth: f32| VIEW_AREA * (depth / CHUNK_SIZE as f32 + 1.5).powi(2);
        let depths = (1..self.per_cell).map(|detail| (self.detail_reach() / (detail as f32).sqrt()).min(self.reach));
        let instances =
            chunks_within(self.reach) + depths.map(|depth| chunks_within(depth).max(NEAREST_CHUNKS)).sum::<f32>();
        (instances * self.width) as usize * CHUNK_CELLS as usize
    }
}

pub struct Chunks {
    pub lod: TerrainLod,
    /// Chunks that must be filled before the instances are drawn. Whoever fills them empties this.
    pub fills: Vec<ChunkFill>,
    /// For each of [`RUN_LENGTHS`], the runs of particles that are that long.
    pub instances: [Vec<ChunkInstance>; RUN_LENGTHS.len()],
    /// The most particles of one cell each that there is room for.
    capacity: usize,
    /// The most particles of one cell in this frame.
    pub per_cell: u32,
    /// No particle lies above this share of the frame, from its top.
    pub skyline: f32,
    /// Slots along each axis.
    side: i32,
    cache: Vec<Option<CacheSlot>>,
    /// The chunks in view, each with the number of its particles.
    in_view: Vec<ChunkInstance>,
}

#[derive(Clone, Copy)]
struct CacheSlot {
    chunk: IVec2,
    /// Of the hills in its middle.
    height: f64,
    /// Nothing of it reaches higher.
    top: f64,
    is_filled: bool,
}

impl Chunks {
    pub fn new(lod: TerrainLod) -> Self {
        let side = 2 * (f64::from(lod.reach * SIDEWAYS_REACH) / CHUNK_SIZE).ceil() as i32 + 3;
        let (slots, instances) = (side.pow(2) as usize, lod.capacity() / CHUNK_CELLS as usize);
        let (fills, in_view) = (Vec::with_capacity(slots), Vec::with_capacity(slots));
        Self {
            lod,
            fills,
            instances: RUN_LENGTHS.map(|length| Vec::with_capacity(instances / length)),
            capacity: instances,
            per_cell: lod.per_cell,
            skyline: 0.0,
            side,
            cache: vec![None; slots],
            in_view,
        }
    }

    pub fn slots(&self) -> usize {
        self.cache.len()
    }

    /// Finds the chunks that a view must fill, and those that it draws.
    pub fn cull(&mut self, view: &GalleryView) {
        let rows = view.eye_relative_to_clip.transpose();
        let depth = rows.w_axis;
        let far = Vec4::W * self.lod.reach - depth;
        let planes = [far, depth + rows.x_axis, depth - rows.x_axis, depth + rows.y_axis, depth - rows.y_axis];
        let slack = |plane: Vec4| plane.truncate().abs().dot(HALF_EXTENT);
        let (first, last) = self.within_reach(view.eye.xz());
        self.in_view.clear();
        self.skyline = 1.0;
        for chunk in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z))) {
            let wrapped = chunk.rem_euclid(IVec2::splat(self.side));
            let (slot, corner) = ((wrapped.y * self.side + wrapped.x) as u32, chunk.as_dvec2() * CHUNK_SIZE);
            let cached = &mut self.cache[slot as usize];
            cached.take_if(|cached| cached.chunk != chunk);
            let cached = cached.get_or_insert_with(|| {
                let height = smooth_height(corner + CHUNK_SIZE / 2.0);
                let highest = CORNERS
                    .map(|it| smooth_height(corner + it.as_dvec2() * CHUNK_SIZE))
                    .into_iter()
                    .fold(height, f64::max);
                CacheSlot { chunk, height, top: highest + HEADROOM, is_filled: false }
            });
            let corner = (corner - view.eye.xz()).as_vec2();
            let middle = (corner + Vec2::splat(CHUNK_SIZE as f32 / 2.0))
                .extend((cached.height - view.eye.y) as f32)
                .xzy()
                .extend(1.0);
            if planes.iter().any(|&plane| plane.dot(middle) + slack(plane) < 0.0) {
                continue;
            }
            if !std::mem::replace(&mut cached.is_filled, true) {
                self.fills.push(ChunkFill { chunk, slot, unused: 0 });
            }
            let nearest = (depth.dot(middle) - slack(depth)).max(1.0);
            for corner in CORNERS.map(|it| (2.0 * it - 1.0) * HALF_EXTENT.xz()) {
                let top = middle + Vec4::new(corner.x, (cached.top - cached.height) as f32, corner.y, 0.0);
                self.skyline =
                    self.skyline.min(0.5 + 0.5 * rows.y_axis.dot(top) / depth.dot(top).max(1.0) - SKYLINE_MARGIN);
            }
            let per_cell =
                ((self.lod.detail_reach() / nearest).powi(2) as u32).saturating_add(1).min(self.lod.per_cell);
            self.in_view.push(ChunkInstance { corner, slot, detail: per_cell });
        }
        self.build_instances();
    }

    /// The first and last chunk that are both on land and near enough to have a slot.
    fn within_reach(&self, eye: DVec2) -> (IVec2, IVec2) {
        let (own, Region { corner, size }) = ((eye / CHUNK_SIZE).floor().as_ivec2(), self.lod.land);
        let chunk_of = |cell: IVec2| cell.div_euclid(IVec2::splat(CHUNK_SIDE as i32));
        ((own - self.side / 2).max(chunk_of(corner)), (own + self.side / 2).min(chunk_of(corner + (size - 1))))
    }

    fn build_instances(&mut self) {
        // A very wide frame may run out of room, and then loses only the finest particles.
        let needed =
            |per_cell: u32| self.in_view.iter().map(|it| slots_for(it.detail.min(per_cell))).sum::<u32>() as usize;
        self.per_cell = (1..=self.lod.per_cell).rev().find(|&per_cell| needed(per_cell) <= self.capacity).unwrap_or(1);
        self.instances.iter_mut().for_each(Vec::clear);
        for &chunk in self.in_view.iter().take(self.capacity) {
            let (mut detail, end) = (0, slots_for(chunk.detail.min(self.per_cell)));
            for (runs, length) in self.instances.iter_mut().zip(RUN_LENGTHS) {
                while detail + length as u32 <= end {
                    runs.push(ChunkInstance { detail, ..chunk });
                    detail += length as u32;
                }
            }
        }
    }
}

/// Room for a cell's particles. The last run is rounded up, since each run reads and culls the cell again.
fn slots_for(details: u32) -> u32 {
    let rest = details % MOST_SPRITES_PER_THREAD as u32;
    details - rest + if rest == 0 { 0 } else { rest.next_power_of_two() }
}
