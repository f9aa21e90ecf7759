//! Where nodes can stand. The ground is divided into square plots, and each plot has at most one site.

use glam::{DVec2, DVec3, IVec2};

use super::terrain::{self, CELL_SIZE};
use crate::core::layout::NODE_DENSITY;

/// The side of a plot, in cells, where one node is to be in view.
const LONE_PLOT_CELLS: f32 = 43.0;
/// Of two sites that are closer than this share of a plot, one is dropped.
const LEAST_SPACING: f32 = 0.65;
/// The cache holds the plots of a square of this side, in cells.
const CACHED_CELLS: u32 = 400;

/// A cell that holds a node whenever it is in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    pub plot: IVec2,
    pub cell: IVec2,
    pub world: DVec3,
    pub density: f32,
}

pub struct Sites {
    /// The side of a plot.
    pub plot_cells: i32,
    /// Direct-mapped by plot, with `cache_side` entries each way.
    cache: Vec<Option<(IVec2, Option<Site>)>>,
    cache_side: i32,
}

impl Sites {
    /// Spaced so that about this many are in view.
    pub fn new(nodes: u32) -> Self {
        let plot_cells = (LONE_PLOT_CELLS / (nodes as f32).powf(0.55)).round().max(1.0) as i32;
        let cache_side = (CACHED_CELLS / plot_cells as u32).next_power_of_two().min(256) as i32;
        Self { plot_cells, cache: vec![None; cache_side.pow(2) as usize], cache_side }
    }

    /// In world units.
    pub fn plot_size(&self) -> f64 {
        f64::from(self.plot_cells) * CELL_SIZE
    }

    pub fn plot_at(&self, ground: DVec2) -> IVec2 {
        terrain::cell_at(ground).div_euclid(IVec2::splat(self.plot_cells))
    }

    pub fn in_plot(&mut self, plot: IVec2) -> Option<Site> {
        let wrapped = plot & (self.cache_side - 1);
        let index = (wrapped.y * self.cache_side + wrapped.x) as usize;
        if self.cache[index].is_none_or(|(cached, _)| cached != plot) {
            self.cache[index] = Some((plot, self.survey(plot)));
        }
        self.cache[index]?.1
    }

    /// Those of the plots that a rectangle of ground touches.
    pub fn within(&mut self, [min, max]: [DVec2; 2]) -> impl Iterator<Item = Site> {
        let (first, last) = (self.plot_at(min), self.plot_at(max));
        let plots = (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
        plots.filter_map(|plot| self.in_plot(plot))
    }

    fn survey(&self, plot: IVec2) -> Option<Site> {
        let (cell, seed) = self.candidate(plot, u16::MAX)?;
        let spacing = IVec2::splat((LEAST_SPACING * self.plot_cells as f32) as i32);
        let [first, last] = [cell - spacing, cell + spacing].map(|cell| cell.div_euclid(IVec2::splat(self.plot_cells)));
        let nearby = (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
        let mut rivals = nearby.filter(|&other| other != plot).filter_map(|other| self.candidate(other, seed));
        let is_crowded = rivals.any(|(rival, _)| rival.distance_squared(cell) <= spacing.x.pow(2));
        (!is_crowded).then(|| Site { plot, cell, world: terrain::position(cell), density: terrain::density(cell) })
    }

    /// The plot's dense cell with the least seed, if that is under a limit. The terrain's shader lights the cells with
    /// the least seeds from afar, so most of those turn out to be nodes.
    fn candidate(&self, plot: IVec2, limit: u16) -> Option<(IVec2, u16)> {
        let (corner, side) = (plot * self.plot_cells, self.plot_cells);
        let cells = (0..side * side).map(|index| corner + IVec2::new(index % side, index / side));
        cells.fold(None, |best: Option<(IVec2, u16)>, cell| {
            let seed = terrain::seed(cell);
            let is_better = seed < best.map_or(limit, |(_, least)| least) && terrain::density(cell) > NODE_DENSITY;
            if is_better { Some((cell, seed)) } else { best }
        })
    }
}

/// The offsets at one Chebyshev distance from the origin.
pub fn ring(radius: i32) -> impl Iterator<Item = IVec2> {
    (-radius..=radius).flat_map(move |z| {
        let stride = if z.abs() == radius { 1 } else { 2 * radius as usize };
        (-radius..=radius).step_by(stride).map(move |x| IVec2::new(x, z))
    })
}
