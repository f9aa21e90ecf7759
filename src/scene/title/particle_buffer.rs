//! Particles, packed and ordered for the GPU.
//!
//! They are sorted by birth, so that those in flight are one run of the buffer; then by place, so that neighbours
//! in memory touch the same pixels; then by size, so that threads side by side have the same work to do.

use super::paint::InkColour;
use std::ops::Range;

use anyhow::{Context, Result};
use glam::{FloatExt, Vec2, Vec4};
use rayon::prelude::*;

use crate::core::layout::{self, MorphTarget, Motion, Particle};
use crate::core::math::Rect;
use crate::core::math::packing::{pack_snorm_2x16, pack_unorm_2x16, unpack_snorm_2x16, unpack_unorm_2x16};

/// Births are told apart to this many bits when culling.
const BUCKET_BITS: u32 = 5;
/// How many neighbours are sorted by size among themselves.
const NEIGHBOURHOOD: usize = 1024;

/// What a particle takes while it is sampled, packed and sorted.
const BUILDING_BYTES: usize = 48;

/// One particle, before packing. Lengths are design pixels.
#[derive(Clone, Copy, Debug)]
pub struct UnpackedParticle {
    pub origin: Vec2,
    pub travel: Vec2,
    /// Across [`Motion::births`].
    pub birth: f32,
    /// Across [`Motion::sizes`] and [`Motion::lives`].
    pub rank: f32,
    pub colour: InkColour,
}

impl UnpackedParticle {
    pub fn pack(&self, motion: &Motion) -> Particle {
        Particle {
            origin: pack_unorm_2x16(motion.origin_rect().share_of(self.origin)),
            travel: pack_snorm_2x16(self.travel / motion.longest_travel),
            birth_and_rank: pack_unorm_2x16(Vec2::new(self.birth, self.rank)),
            colour: self.colour.pack(),
        }
    }
}

/// Particles, and all that the simulation needs to move them.
pub struct ParticleBuffer {
    pub particles: Vec<Particle>,
    /// One for each particle, or none.
    pub morph_targets: Vec<MorphTarget>,
    pub motion: Motion,
    /// The simulation's variant bits.
    pub variant: u32,
    buckets: Vec<SpawnBucket>,
}

/// A run of particles that set off at about the same time.
struct SpawnBucket {
    particles: Range<usize>,
    /// The first and the last, across [`Motion::births`].
    births: Vec2,
    /// Where its particles start, and where their travel alone would take them.
    origins: Rect,
    destinations: Rect,
}

impl ParticleBuffer {
    pub fn new(mut particles: Vec<Particle>, motion: Motion, variant: u32) -> Self {
        sort(&mut particles, variant, |particle| particle);
        Self::of_sorted(particles, Vec::new(), motion, variant)
    }

    /// A buffer whose particles turn into other particles.
    pub fn morphing(mut pairs: Vec<(Particle, MorphTarget)>, motion: Motion, variant: u32) -> Self {
        sort(&mut pairs, variant, |(particle, _)| particle);
        let (particles, morph_targets) = pairs.into_iter().unzip();
        Self::of_sorted(particles, morph_targets, motion, variant | layout::MORPHING)
    }

    fn of_sorted(particles: Vec<Particle>, morph_targets: Vec<MorphTarget>, motion: Motion, variant: u32) -> Self {
        let mut first = 0;
        let runs = particles.chunk_by(|a, b| bucket_of(a, variant) == bucket_of(b, variant)).map(|run| {
            first += run.len();
            (first - run.len()..first, run)
        });
        let runs: Vec<_> = runs.collect();
        let buckets = runs.into_par_iter().map(|(range, run)| SpawnBucket::new(range, run, &motion)).collect();
        Self { particles, morph_targets, motion, variant, buckets }
    }

    /// How many particles it has, even after they have been moved to the device.
    pub fn len(&self) -> usize {
        self.buckets.last().map_or(0, |bucket| bucket.particles.end)
    }

    /// The run of particles that holds all those on show at `time`.
    pub fn shown_at(&self, time: f32) -> Range<usize> {
        let runs = self.buckets_during(time, time).map(|bucket| bucket.particles.clone());
        runs.reduce(|all, run| all.start..run.end).unwrap_or_default()
    }

    /// Holds every particle between two times.
    pub fn bounds_during(&self, from: f32, to: f32) -> Rect {
        self.buckets_during(from, to)
            .fold(Rect::EMPTY, |all, bucket| all.union(bucket.bounds_until(to, &self.motion, self.variant)))
    }

    /// Whether no particle is in flight between two times.
    pub fn is_at_rest_during(&self, from: f32, to: f32) -> bool {
        let longest = self.motion.lives.max_element().max(self.motion.shortest_life);
        let mut births = self.buckets.iter().map(|bucket| bucket.birth_times(&self.motion));
        self.variant & layout::REBORN == 0 && births.all(|births| to < births.x || births.y + longest < from)
    }

    fn buckets_during(&self, from: f32, to: f32) -> impl Iterator<Item = &SpawnBucket> {
        let has = |bits| self.variant & bits == bits;
        let (shows_before, shows_after) = (
            has(layout::REBORN) || has(layout::RESTING),
            has(layout::REBORN) || has(layout::RESTING | layout::MORPHING),
        );
        self.buckets.iter().filter(move |bucket| {
            let births = bucket.birth_times(&self.motion);
            (shows_before || births.x <= to) && (shows_after || from <= births.y + self.motion.lives.max_element())
        })
    }
}

impl SpawnBucket {
    fn new(particles: Range<usize>, run: &[Particle], motion: &Motion) -> Self {
        let origins = motion.origin_rect();
        let (mut starts, mut destinations, mut births) = (Rect::EMPTY, Rect::EMPTY, Vec2::new(1.0, 0.0));
        for particle in run {
            let origin = origins.min + origins.size() * unpack_unorm_2x16(particle.origin);
            let travel = unpack_snorm_2x16(particle.travel) * motion.longest_travel;
            (starts, destinations) = (starts.including(origin), destinations.including(origin + travel));
            let birth = unpack_unorm_2x16(particle.birth_and_rank).x;
            births = Vec2::new(births.x.min(birth), births.y.max(birth));
        }
        Self { particles, births, origins: starts, destinations }
    }

    fn birth_times(&self, motion: &Motion) -> Vec2 {
        self.births.map(|share| motion.births.x.lerp(motion.births.y, share))
    }

    /// Holds everywhere that its particles have been by a time.
    fn bounds_until(&self, time: f32, motion: &Motion, variant: u32) -> Rect {
        let (shortest, longest) = (motion.lives.min_element().max(motion.shortest_life), motion.lives.max_element());
        let age = if variant & layout::REBORN != 0 {
            longest
        } else {
            (time - self.birth_times(motion).x).clamp(0.0, longest)
        };
        let travel_scale =
            if variant & layout::MORPHING != 0 { 1.0 } else { (motion.lives / motion.packed_lives).max_element() };
        let reached = |life: f32| {
            let points = motion.curves.iter().take((age / life * layout::CURVE_STEPS as f32).min(1e3) as usize + 2);
            points.fold(0f32, |furthest, point| furthest.max(point[0]))
        };
        // An overshoot may carry any particle, wherever it started, past its destination by a share of the longest way.
        let overshoot = (reached(shortest) * travel_scale - 1.0).max(0.0) * motion.longest_travel;
        let (share, Self { origins, destinations, .. }) = ((reached(shortest) * travel_scale).min(1.0), self);
        let way = origins
            .including(origins.min.lerp(destinations.min, share))
            .including(origins.max.lerp(destinations.max, share));
        let fall = motion.gravity * (0.5 * age * age);
        let swirled =
            [shortest, longest, age.max(shortest)].map(|life| life * reached(life)).into_iter().fold(0.0, f32::max);
        let streak = if motion.shutter > 0.0 { layout::LONGEST_STREAK } else { 0.0 };
        let margin = overshoot + motion.swirl_speed * swirled + (motion.widest_particle() + streak) / 2.0;
        way.including(way.min + fall).including(way.max + fall).grown(margin)
    }
}

impl Motion {
    pub fn origin_rect(&self) -> Rect {
        Rect { min: Vec2::from_slice(&self.origins), max: Vec2::from_slice(&self.origins[2..]) }
    }

    pub fn widest_particle(&self) -> f32 {
        self.sizes.max_element() + 1.2 * self.defocus
    }

    /// Particles that never move or change, with origins inside `origins`; a base to build on.
    pub fn still(origins: Rect) -> Self {
        Self {
            origins: [origins.min.x, origins.min.y, origins.max.x, origins.max.y],
            lives: Vec2::ONE,
            packed_lives: Vec2::ONE,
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
pub fn ensure_room_for(particles: usize) -> Result<()> {
    let (bytes, mut trial) = (particles.saturating_mul(BUILDING_BYTES), Vec::<u8>::new());
    let granted = std::hint::black_box(&mut trial).try_reserve_exact(bytes).ok();
    granted.with_context(|| {
        format!("{particles} particles need {} MB of memory, which is not free: use fewer", bytes / 1_000_000)
    })
}

/// A function of a particle's age, from 0 to 1, as the table that the simulation reads.
pub fn over_life(value_at: impl Fn(f32) -> Vec4) -> [[f32; 4]; layout::CURVE_POINTS as usize] {
    std::array::from_fn(|point| value_at(point as f32 / layout::CURVE_STEPS as f32).into())
}

fn sort<T: Send>(items: &mut [T], variant: u32, particle: impl Fn(&T) -> &Particle + Sync) {
    // Stable sorts, so that the order depends on nothing but the particles.
    items.par_sort_by_key(|item| (bucket_of(particle(item), variant), tile_of(particle(item))));
    items.par_chunks_mut(NEIGHBOURHOOD).for_each(|neighbours| {
        neighbours.sort_by_key(|item| {
            let (birth, rank) = (particle(item).birth_and_rank as u16, particle(item).birth_and_rank >> 16);
            (birth >> if variant & layout::REBORN == 0 { 16 - BUCKET_BITS } else { 12 }, rank)
        });
    });
}

/// Particles that are reborn are always on show, so they form one bucket.
fn bucket_of(particle: &Particle, variant: u32) -> u32 {
    if variant & layout::REBORN == 0 { (particle.birth_and_rank & 0xffff) >> (16 - BUCKET_BITS) } else { 0 }
}

/// Bands of rows, each read from left to right.
fn tile_of(particle: &Particle) -> u32 {
    (particle.origin >> 28) << 16 | particle.origin & 0xffff
}
