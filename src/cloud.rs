//! Grains, packed and ordered for the GPU.
//!
//! They are sorted by birth, so that those in flight are one run of the buffer; then by place, so that neighbours
//! in memory touch the same pixels; then by size, so that threads side by side have the same work to do.

use std::ops::Range;

use anyhow::{Context, Result};
use glam::{FloatExt, Vec2, Vec4};
use rayon::prelude::*;

use crate::layout::{self, Landing, Motion, Particle};
use crate::math::Rect;
use crate::math::packing::{pack_snorm_2x16, pack_unorm_2x16, pack_unorm_4x8, unpack_snorm_2x16, unpack_unorm_2x16};

/// Births are told apart to this many bits when culling.
const WAVE_BITS: u32 = 5;
/// How many neighbours are sorted by size among themselves.
const NEIGHBOURHOOD: usize = 1024;

/// What a grain takes while it is sampled, packed and sorted.
const BUILDING_BYTES: usize = 48;

/// One grain, before packing. Lengths are design pixels.
#[derive(Clone, Copy, Debug)]
pub struct Grain {
    pub origin: Vec2,
    pub travel: Vec2,
    /// Across [`Motion::births`].
    pub birth: f32,
    /// Across [`Motion::sizes`] and [`Motion::lives`].
    pub rank: f32,
    pub colour: Vec4,
}

impl Grain {
    pub fn pack(&self, motion: &Motion) -> Particle {
        Particle {
            origin: pack_unorm_2x16(motion.origin_rect().share_of(self.origin)),
            travel: pack_snorm_2x16(self.travel / motion.longest_travel),
            birth_and_rank: pack_unorm_2x16(Vec2::new(self.birth, self.rank)),
            colour: pack_unorm_4x8(self.colour),
        }
    }
}

/// Grains, and all that the simulation needs to move them.
pub struct Cloud {
    pub particles: Vec<Particle>,
    /// One for each particle, or none.
    pub landings: Vec<Landing>,
    pub motion: Motion,
    /// The simulation's variant bits.
    pub variant: u32,
    waves: Vec<Wave>,
}

/// A run of grains that set off at about the same time.
struct Wave {
    particles: Range<usize>,
    shown: Range<f32>,
    first_birth: f32,
    /// Where its grains start, and where their travel alone would take them.
    origins: Rect,
    destinations: Rect,
}

impl Cloud {
    pub fn new(mut particles: Vec<Particle>, motion: Motion, variant: u32) -> Self {
        sort(&mut particles, variant, |particle| particle);
        Self::of_sorted(particles, Vec::new(), motion, variant)
    }

    /// A cloud whose grains turn into other grains.
    pub fn landing(mut pairs: Vec<(Particle, Landing)>, motion: Motion, variant: u32) -> Self {
        sort(&mut pairs, variant, |(particle, _)| particle);
        let (particles, landings) = pairs.into_iter().unzip();
        Self::of_sorted(particles, landings, motion, variant | layout::LANDING)
    }

    fn of_sorted(particles: Vec<Particle>, landings: Vec<Landing>, motion: Motion, variant: u32) -> Self {
        let mut first = 0;
        let runs = particles.chunk_by(|a, b| wave_of(a, variant) == wave_of(b, variant)).map(|run| {
            first += run.len();
            (first - run.len()..first, run)
        });
        let runs: Vec<_> = runs.collect();
        let waves = runs.into_par_iter().map(|(range, run)| Wave::new(range, run, &motion, variant)).collect();
        Self { particles, landings, motion, variant, waves }
    }

    /// How many grains it has, even after they have been moved to the device.
    pub fn len(&self) -> usize {
        self.waves.last().map_or(0, |wave| wave.particles.end)
    }

    /// The run of particles that holds all those on show at `time`.
    pub fn shown_at(&self, time: f32) -> Range<usize> {
        let runs = self.waves_during(time, time).map(|wave| wave.particles.clone());
        runs.reduce(|all, run| all.start..run.end).unwrap_or_default()
    }

    /// Holds every grain between two times.
    pub fn bounds_during(&self, from: f32, to: f32) -> Rect {
        self.waves_during(from, to).fold(Rect::EMPTY, |all, wave| all.union(wave.bounds_until(to, &self.motion)))
    }

    fn waves_during(&self, from: f32, to: f32) -> impl Iterator<Item = &Wave> {
        self.waves.iter().filter(move |wave| wave.shown.start <= to && from <= wave.shown.end)
    }
}

impl Wave {
    fn new(particles: Range<usize>, run: &[Particle], motion: &Motion, variant: u32) -> Self {
        let has = |bits| variant & bits == bits;
        let (origins, life) = (motion.origin_rect(), motion.lives.max_element());
        let (mut starts, mut destinations, mut births) = (Rect::EMPTY, Rect::EMPTY, Vec2::new(1.0, 0.0));
        for particle in run {
            let origin = origins.min + origins.size() * unpack_unorm_2x16(particle.origin);
            let travel = unpack_snorm_2x16(particle.travel) * motion.longest_travel;
            (starts, destinations) = (starts.including(origin), destinations.including(origin + travel));
            let birth = unpack_unorm_2x16(particle.birth_and_rank).x;
            births = Vec2::new(births.x.min(birth), births.y.max(birth));
        }
        let births = births.map(|share| motion.births.x.lerp(motion.births.y, share));
        let lasts = has(layout::REBORN) || has(layout::RESTING | layout::LANDING);
        let start = if has(layout::REBORN) || has(layout::RESTING) { f32::NEG_INFINITY } else { births.x };
        Self {
            particles,
            shown: start..if lasts { f32::INFINITY } else { births.y + life },
            first_birth: if has(layout::REBORN) { f32::NEG_INFINITY } else { births.x },
            origins: starts,
            destinations,
        }
    }

    /// Holds everywhere that its grains have been by a time.
    fn bounds_until(&self, time: f32, motion: &Motion) -> Rect {
        let (shortest, longest) = (motion.lives.min_element(), motion.lives.max_element());
        let age = (time - self.first_birth).clamp(0.0, longest);
        let reached = |life: f32| {
            let points = motion.curves.iter().take((age / life * layout::CURVE_STEPS as f32).min(1e3) as usize + 2);
            points.fold(0f32, |furthest, point| furthest.max(point[0]))
        };
        // An overshoot may carry any grain, wherever it started, past its destination by a share of the longest way.
        let overshoot = (reached(shortest) - 1.0).max(0.0) * motion.longest_travel;
        let (share, Self { origins, destinations, .. }) = (reached(shortest).min(1.0), self);
        let way = origins
            .including(origins.min.lerp(destinations.min, share))
            .including(origins.max.lerp(destinations.max, share));
        let fall = motion.gravity * (0.5 * age * age);
        let swirled =
            [shortest, longest, age.max(shortest)].map(|life| life * reached(life)).into_iter().fold(0.0, f32::max);
        let streak = if motion.shutter > 0.0 { layout::LONGEST_STREAK } else { 0.0 };
        let margin = overshoot + motion.swirl_speed * swirled + (motion.widest_grain() + streak) / 2.0;
        way.including(way.min + fall).including(way.max + fall).grown(margin)
    }
}

impl Motion {
    pub fn origin_rect(&self) -> Rect {
        Rect { min: Vec2::from_slice(&self.origins), max: Vec2::from_slice(&self.origins[2..]) }
    }

    pub fn widest_grain(&self) -> f32 {
        self.sizes.max_element() + 1.2 * self.defocus
    }

    /// Grains that never move or change, with origins inside `origins`; a base to build on.
    pub fn still(origins: Rect) -> Self {
        Self {
            origins: [origins.min.x, origins.min.y, origins.max.x, origins.max.y],
            lives: Vec2::ONE,
            sizes: Vec2::ONE,
            longest_travel: 1.0,
            flow_size: 1.0,
            opacity: 1.0,
            curves: over_life(|_| Vec4::new(0.0, 1.0, 1.0, 1.0)),
            ..bytemuck::Zeroable::zeroed()
        }
    }
}

/// Asks the system for the memory beforehand, since being refused it half way would abort the process.
pub fn ensure_room_for(grains: usize) -> Result<()> {
    let (bytes, mut trial) = (grains.saturating_mul(BUILDING_BYTES), Vec::<u8>::new());
    let granted = std::hint::black_box(&mut trial).try_reserve_exact(bytes).ok();
    granted.with_context(|| {
        format!("{grains} grains need {} MB of memory, which is not free: use fewer", bytes / 1_000_000)
    })
}

/// A function of a grain's age, from 0 to 1, as the table that the simulation reads.
pub fn over_life(value_at: impl Fn(f32) -> Vec4) -> [[f32; 4]; layout::CURVE_POINTS as usize] {
    std::array::from_fn(|point| value_at(point as f32 / layout::CURVE_STEPS as f32).into())
}

fn sort<T: Send>(items: &mut [T], variant: u32, particle: impl Fn(&T) -> &Particle + Sync) {
    // Stable sorts, so that the order depends on nothing but the grains.
    items.par_sort_by_key(|item| (wave_of(particle(item), variant), tile_of(particle(item))));
    items.par_chunks_mut(NEIGHBOURHOOD).for_each(|neighbours| {
        neighbours.sort_by_key(|item| {
            let (birth, rank) = (particle(item).birth_and_rank as u16, particle(item).birth_and_rank >> 16);
            (birth >> if variant & layout::REBORN == 0 { 16 - WAVE_BITS } else { 12 }, rank)
        });
    });
}

/// Grains that are reborn are always on show, so they form one wave.
fn wave_of(particle: &Particle, variant: u32) -> u32 {
    if variant & layout::REBORN == 0 { (particle.birth_and_rank & 0xffff) >> (16 - WAVE_BITS) } else { 0 }
}

/// Bands of rows, each read from left to right.
fn tile_of(particle: &Particle) -> u32 {
    (particle.origin >> 28) << 16 | particle.origin & 0xffff
}
