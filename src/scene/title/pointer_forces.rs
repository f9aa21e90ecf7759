//! Pointers that stir a title: where they are at each tick, and which parts of the solid letters they have loosened.
//!
//! Particles are integrated on the device, on the same fixed ticks, so they move alike at any frame rate.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use glam::{FloatExt, UVec2, Vec2};

use crate::core::input::{Event, Presence};
use crate::core::layout::{MOST_STIR_ENTRIES, PointerSample, STIR_TICK, Stir};
use crate::core::math::Rect;

const TICK_SECONDS: f64 = STIR_TICK as f64;
const MOST_POINTERS: usize = 4;
/// A frame that is later than this loses its last ticks.
const MOST_TICKS: usize = MOST_STIR_ENTRIES as usize / MOST_POINTERS;
/// A pointer follows its events this closely, which evens out the steps between them.
const FOLLOWING_SECONDS: f32 = 0.03;
/// In design pixels a second.
const FASTEST_SPEED: f32 = 3000.0;
/// A pointer that is slower than this stirs nothing, so a parked pointer leaves no hole.
const SLOWEST_SPEED: f32 = 20.0;
/// A pointer this fast loosens the letters fully.
const BRISK_SPEED: f32 = 150.0;
/// A tap stirs like a pointer at this speed, for about this long.
const TAP_VIGOUR: f32 = 1500.0;
const TAP_SECONDS: f32 = 0.1;
/// From the last stroke until the letters are whole again, and until every particle is home.
const REFORMING_SECONDS: f64 = 2.0;
const SETTLING_SECONDS: f64 = 3.0;
/// Pointers stir only this soon after a sign of a visitor, so a fault of the screen does not.
const HEEDED_SECONDS: f64 = 1.0;
/// The side of a cell of the dissolve mask, in design pixels.
const CELL_SIDE: f32 = 12.0;
/// Every device has images this wide. A ribbon of a frame gets larger cells.
const MOST_COLUMNS: f32 = 4000.0;

pub struct PointerForces {
    /// In design pixels.
    frame: Vec2,
    pub radius: f32,
    presence: Presence,
    pointers: ArrayVec<Pointer, MOST_POINTERS>,
    /// Its own clock, which runs on when the title loops.
    ticks: u64,
    seconds_since_tick: f64,
    disturbance: Option<Disturbance>,
}

struct Pointer {
    /// None is the pointer.
    finger: Option<u64>,
    at: Vec2,
    goal: Vec2,
    tap_vigour: f32,
    is_lifted: bool,
}

/// What pointers have left behind. It exists only from the first stroke until all is at rest again.
struct Disturbance {
    /// The ticks that the device has yet to take.
    pending: Vec<PointerSample>,
    /// For each cell, the time at which it is whole again.
    whole_at: Vec<f64>,
    rests_at: f64,
}

impl PointerForces {
    /// Lengths are design pixels.
    pub fn new(frame: Vec2, radius: f32) -> Self {
        let (presence, pointers) = Default::default();
        Self { frame, radius, presence, pointers, ticks: 0, seconds_since_tick: 0.0, disturbance: None }
    }

    pub fn is_in_use(&self) -> bool {
        self.disturbance.is_some()
    }

    pub fn handle(&mut self, event: Event) {
        self.presence.notice(event);
        let (finger, at) = match event {
            Event::PointerMove { at } => (None, Some(at)),
            Event::TouchStart { id, at } | Event::TouchMove { id, at } => (Some(id), Some(at)),
            Event::TouchEnd { id } | Event::TouchCancel { id } => (Some(id), None),
            Event::Press { .. } | Event::PointerLeave => (None, None),
            _ => return,
        };
        let at = at.map(|at| at.clamp(Vec2::NEG_ONE, Vec2::splat(2.0)) * self.frame);
        let is_landing = matches!(event, Event::TouchStart { .. });
        self.pointers
            .retain(|pointer| pointer.finger != finger || !(is_landing || (pointer.is_lifted && at.is_some())));
        if let Some(at) = at.filter(|_| self.pointers.iter().all(|pointer| pointer.finger != finger)) {
            if self.pointers.is_full() {
                self.pointers.remove(0);
            }
            self.pointers.push(Pointer { finger, at, goal: at, tap_vigour: 0.0, is_lifted: false });
        }
        let Some(pointer) = self.pointers.iter_mut().find(|pointer| pointer.finger == finger) else { return };
        pointer.goal = at.unwrap_or(pointer.goal);
        match event {
            Event::Press { .. } | Event::TouchStart { .. } => pointer.tap_vigour = TAP_VIGOUR,
            _ => pointer.is_lifted = at.is_none(),
        }
    }

    pub fn advance(&mut self, seconds: f64) {
        self.seconds_since_tick += seconds.clamp(0.0, SETTLING_SECONDS + 1.0);
        // Times that are a rounding short of a tick count as on it.
        while self.seconds_since_tick > TICK_SECONDS * 0.999 {
            self.seconds_since_tick -= TICK_SECONDS;
            self.tick();
        }
    }

    /// The ticks since this was last asked; none while nothing is stirred.
    pub fn take_ticks(&mut self) -> Option<Stir> {
        let (extent, pending) = (self.grid().as_vec2() * self.cell_side(), &mut self.disturbance.as_mut()?.pending);
        let mut stir =
            Stir { extent, radius: self.radius, since_tick: self.seconds_since_tick as f32, ..Stir::zeroed() };
        pending.last_mut().into_iter().for_each(|last| last.is_followed = 0);
        stir.pointers[..pending.len()].copy_from_slice(pending);
        pending.clear();
        Some(stir)
    }

    /// The cells of [`Self::dissolve_mask`].
    pub fn grid(&self) -> UVec2 {
        (self.frame / self.cell_side()).ceil().as_uvec2()
    }

    /// For each cell, row by row: the share of the time that is left until it is whole.
    pub fn dissolve_mask(&self) -> Vec<u8> {
        let now = self.time() + self.seconds_since_tick;
        let cells = self.disturbance.iter().flat_map(|disturbance| &disturbance.whole_at);
        cells.map(|whole_at| (255.0 * (whole_at - now) / REFORMING_SECONDS) as u8).collect()
    }

    /// Makes the letters whole at once.
    pub fn reset(&mut self) {
        self.disturbance.iter_mut().for_each(|disturbance| disturbance.whole_at.fill(0.0));
    }

    fn cell_side(&self) -> f32 {
        CELL_SIDE.max(self.frame.x / MOST_COLUMNS)
    }

    fn time(&self) -> f64 {
        self.ticks as f64 * TICK_SECONDS
    }

    fn tick(&mut self) {
        self.ticks += 1;
        self.presence.pass(TICK_SECONDS);
        let (now, is_heeded) = (self.time(), self.presence.is_within(HEEDED_SECONDS));
        let (grid, cell_side) = (self.grid(), self.cell_side());
        let moved = self.pointers.iter_mut().map(Pointer::tick);
        let stirring: ArrayVec<_, MOST_POINTERS> =
            moved.filter(|pointer| is_heeded && pointer.strength > SLOWEST_SPEED).collect();
        self.pointers.retain(|pointer| !pointer.is_lifted || !stirring.is_empty());
        self.disturbance.take_if(|disturbance| disturbance.rests_at < now);
        for pointer in &stirring {
            let whole_at = || vec![0.0; grid.element_product() as usize];
            let disturbance = self.disturbance.get_or_insert_with(|| Disturbance {
                pending: Vec::with_capacity(MOST_STIR_ENTRIES as usize),
                whole_at: whole_at(),
                rests_at: 0.0,
            });
            disturbance.loosen(pointer, self.radius, grid, cell_side, now);
        }
        self.disturbance.iter_mut().for_each(|disturbance| disturbance.queue(&stirring));
    }
}

impl Pointer {
    fn tick(&mut self) -> PointerSample {
        let step = (self.goal - self.at) * (1.0 - (-STIR_TICK / FOLLOWING_SECONDS).exp());
        let velocity = (step / STIR_TICK).clamp_length_max(FASTEST_SPEED);
        self.at += step;
        self.tap_vigour *= (-STIR_TICK / TAP_SECONDS).exp();
        PointerSample {
            at: self.at,
            velocity,
            strength: velocity.length().max(self.tap_vigour),
            ..PointerSample::zeroed()
        }
    }
}

impl Disturbance {
    fn loosen(&mut self, pointer: &PointerSample, radius: f32, grid: UVec2, cell_side: f32, now: f64) {
        self.rests_at = now + SETTLING_SECONDS;
        let cells = Rect::around(pointer.at, Vec2::splat(2.0 * radius)).pixels(1.0 / cell_side, grid);
        for cell in (cells.min.y..cells.max.y).flat_map(|y| (cells.min.x..cells.max.x).map(move |x| glam::ivec2(x, y)))
        {
            let distance = pointer.at.distance((cell.as_vec2() + 0.5) * cell_side) / radius;
            let share = (1.0 - distance.smoothstep(0.5, 1.0)) * (pointer.strength / BRISK_SPEED).min(1.0);
            let whole_at = &mut self.whole_at[(cell.y * grid.x as i32 + cell.x) as usize];
            *whole_at = whole_at.max(now + REFORMING_SECONDS * f64::from(share));
        }
    }

    /// Adds one tick. Without pointers it has an idle one, since particles still spring back.
    fn queue(&mut self, pointers: &[PointerSample]) {
        if self.pending.iter().filter(|pointer| pointer.ends_tick != 0).count() < MOST_TICKS {
            let idle = PointerSample::zeroed();
            let (last, others) = pointers.split_last().unwrap_or((&idle, &[]));
            self.pending.extend(others.iter().map(|&pointer| PointerSample { is_followed: 1, ..pointer }));
            self.pending.push(PointerSample { ends_tick: 1, is_followed: 1, ..*last });
        }
    }
}
