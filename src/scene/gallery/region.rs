//! The square of ground around the target in which nodes are placed, and the wider one in which they are kept.

use glam::{FloatExt, IVec2, Vec3Swizzles};

use super::camera_view::CameraView;
use super::node::Site;
use super::terrain;

const NODE_DENSITY: f32 = 0.75;
/// The inner radius where nodes first show, and from nearest by, in cells.
const RADII: [f64; 2] = [24.0, 12.0];
const WIDEST_MARGIN_CELLS: u64 = 4;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Region {
    pub centre: IVec2,
    /// The inner radius, in cells.
    pub radius: u32,
}

impl Region {
    /// How many cells the widest inner radius holds.
    pub const MOST_CELLS: usize = (2 * RADII[0] as usize + 1).pow(2);

    pub fn seen_by(camera_view: &CameraView) -> Self {
        let radius = RADII[0].lerp(RADII[1], camera_view.zoom.smoothstep(0.7, 1.0)).round() as u32;
        Self { centre: terrain::cell_at(camera_view.target.xz()), radius }
    }

    pub fn cells_to(&self, site: &Site) -> u32 {
        site.cell.chebyshev_distance(self.centre)
    }

    pub fn contains(&self, site: &Site) -> bool {
        self.cells_to(site) <= self.radius
    }

    /// Each site has a margin of its own, so that no one line ends many nodes at once.
    pub fn keeps(&self, site: &Site) -> bool {
        let margin = (site.hash % (WIDEST_MARGIN_CELLS + 1)) as u32;
        self.cells_to(site) <= (self.radius * 165 / 100).max(14) + margin
    }

    /// The cells inside the inner radius that are dense enough for a node.
    pub fn sites(self, seed: u64) -> impl Iterator<Item = Site> {
        let span = -(self.radius as i32)..=self.radius as i32;
        let cells = span.clone().flat_map(move |z| span.clone().map(move |x| self.centre + IVec2::new(x, z)));
        let salt = fastrand::Rng::with_seed(seed).u64(..);
        cells.filter_map(move |cell| {
            let density = terrain::density(cell);
            (density > NODE_DENSITY).then(|| {
                let key = u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32);
                let hash = fastrand::Rng::with_seed(key ^ salt).u64(..);
                Site { cell, world: terrain::position(cell), density, hash }
            })
        })
    }

    /// The site nearest the centre, however far out that is.
    pub fn nearest_site(self, seed: u64) -> Site {
        let nearest = self.sites(seed).min_by_key(|site| site.cell.distance_squared(self.centre));
        nearest.unwrap_or_else(|| Self { radius: self.radius * 2, ..self }.nearest_site(seed))
    }
}
