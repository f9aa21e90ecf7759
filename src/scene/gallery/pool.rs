//! The fixed pool of nodes: which sites get one, and when it is taken back.

use std::cmp::Reverse;

use super::POOL;
use super::camera_view::CameraView;
use super::node::{Attention, Node, Site, reveal};
use super::photo_queue::PhotoQueue;
use super::region::Region;
use super::view::{NodeView, NodeViews};

/// The aim for the inner radius. Thin ground has fewer.
const WANTED_NODES: usize = 12;
/// A narrow frame shows only part of the inner radius, and gets more nodes when it shows fewer than this.
const FEWEST_FRAMED_NODES: usize = 9;
/// Nodes come one at a time, never as a batch.
const PLACING_INTERVAL_SECONDS: f64 = 0.045;
/// Until the region has stood for this long nodes keep well apart, or the first ground to enter would take them all.
const SETTLING_SECONDS: f64 = 0.3;
/// New nodes keep this share of the frame's shorter side from its edges, if they can.
const FRAME_MARGIN: f32 = 0.08;

/// How far a site is from the nearest node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Room {
    Crowded,
    Tight,
    Fair,
    Wide,
}

pub struct Pool {
    slots: [Option<Node>; POOL],
    pub photo_queue: PhotoQueue,
    /// How many photos that were just added are still to be given a node, however many nodes there are.
    newcomers: usize,
    seed: u64,
    region: Region,
    region_age_seconds: f64,
    /// The sites of `surveyed`, which catches up with the region when a node is needed.
    sites: Vec<Site>,
    surveyed: Region,
    seconds_since_placing: f64,
}

impl Pool {
    pub fn new(photo_queue: PhotoQueue, seed: u64) -> Self {
        Self {
            slots: [const { None }; POOL],
            photo_queue,
            newcomers: 0,
            seed,
            region: Region::default(),
            region_age_seconds: 0.0,
            sites: Vec::with_capacity(Region::MOST_CELLS),
            surveyed: Region::default(),
            seconds_since_placing: 0.0,
        }
    }

    /// Fills an empty pool as if the camera had long been at rest, and returns the slot that shows `open` in detail.
    pub fn settle(&mut self, camera_view: &CameraView, open: Option<usize>) -> Option<usize> {
        self.region = Region::seen_by(camera_view);
        self.region_age_seconds = SETTLING_SECONDS;
        let selected = open.and_then(|photo| self.bind(self.region.nearest_site(self.seed), photo));
        while self.place(camera_view).is_some() {}
        self.aim(camera_view.zoom, Attention { hovered: None, selected });
        self.slots.iter_mut().flatten().for_each(Node::arrive);
        selected
    }

    /// Fades out the nodes of photos that are gone, and brings in those that are new. Returns how many are.
    pub fn replace_photos(&mut self, photos: impl Iterator<Item = usize>, broken: Vec<usize>) -> usize {
        let added = self.photo_queue.replace(photos, broken);
        for node in self.slots.iter_mut().flatten() {
            node.is_leaving |= !self.photo_queue.has(node.photo);
        }
        self.newcomers = (self.newcomers + added).min(WANTED_NODES);
        added
    }

    /// The photo queue as it would be with no node on the ground.
    pub fn vacated_queue(&self) -> PhotoQueue {
        let mut photo_queue = self.photo_queue.clone();
        self.slots.iter().flatten().for_each(|node| photo_queue.give_back(node.photo));
        photo_queue
    }

    /// Whether a slot has a node whose photo has not been removed.
    pub fn has_photo(&self, slot: usize) -> bool {
        self.node(slot).is_some_and(|node| self.photo_queue.has(node.photo))
    }

    /// Takes back and places nodes, `seconds` after it last did.
    pub fn tick(&mut self, camera_view: &CameraView, seconds: f64) {
        let region = Region::seen_by(camera_view);
        if region != self.region {
            (self.region, self.region_age_seconds) = (region, 0.0);
        }
        self.region_age_seconds += seconds;
        self.seconds_since_placing += seconds;
        self.retire();
        if self.seconds_since_placing > PLACING_INTERVAL_SECONDS {
            self.seconds_since_placing = 0.0;
            self.place(camera_view);
        }
    }

    pub fn aim(&mut self, zoom: f64, attention: Attention) {
        for (slot, node) in self.slots.iter_mut().enumerate() {
            if let Some(node) = node {
                node.aim(zoom, attention.hovered == Some(slot), attention.selected == Some(slot));
            }
        }
    }

    pub fn flow(&mut self, seconds: f64) {
        self.slots.iter_mut().flatten().for_each(|node| node.flow(seconds));
    }

    pub fn node(&self, slot: usize) -> Option<&Node> {
        self.slots[slot].as_ref()
    }

    pub fn shows_a_photo(&self) -> bool {
        self.slots.iter().flatten().any(Node::shows_photo)
    }

    /// The visible nodes in drawing order: far to near, then the hovered one, then the selected one.
    pub fn views(&self, camera_view: &CameraView, integrity: f32, attention: Attention) -> NodeViews {
        let view =
            |slot| self.node(slot).filter(|node| node.is_visible()).map(|node| node.view(slot, camera_view, integrity));
        let mut views: NodeViews = (0..POOL).filter_map(view).collect();
        // A photo that is shrinking back stays on top until it is paper again.
        let layer = |node: &NodeView| {
            let is = |slot| f32::from(slot == Some(node.slot));
            [is(attention.selected), node.detail, is(attention.hovered), node.hover, -node.depth, node.slot as f32]
        };
        views.sort_unstable_by(|a, b| layer(a).partial_cmp(&layer(b)).unwrap_or(std::cmp::Ordering::Equal));
        views
    }

    fn staying(&self) -> impl Iterator<Item = &Site> {
        self.slots.iter().flatten().filter(|node| !node.is_leaving).map(|node| &node.site)
    }

    fn retire(&mut self) {
        let region = self.region;
        let is_nearly_full = self.staying().count() > POOL - WANTED_NODES;
        let idle = self.slots.iter_mut().flatten().filter(|node| !node.is_leaving && !node.shows_photo());
        let mut furthest: Option<&mut Node> = None;
        for node in idle {
            node.is_leaving = !region.keeps(&node.site);
            if furthest.as_ref().is_none_or(|other| region.cells_to(&node.site) >= region.cells_to(&other.site)) {
                furthest = Some(node);
            }
        }
        // Circling on the spot can fill the outer band, which must not starve the middle.
        if is_nearly_full && let Some(node) = furthest {
            node.is_leaving = true;
        }
        for slot in &mut self.slots {
            if let Some(node) = slot.take_if(|node| node.is_leaving && !node.is_visible()) {
                self.photo_queue.give_back(node.photo);
            }
        }
    }

    /// Adds one node if the region or the frame is short of them, and returns its slot.
    fn place(&mut self, camera_view: &CameraView) -> Option<usize> {
        let is_region_short = self.staying().filter(|site| self.region.contains(site)).count() < WANTED_NODES;
        let framed = self.staying().filter(|site| is_framed(site, camera_view, 0.0)).count();
        let is_frame_short = framed < FEWEST_FRAMED_NODES || self.newcomers > 0;
        // A photo must not use up its turn where nobody can see it.
        if reveal(camera_view.zoom) == 0.0 || !(is_region_short || is_frame_short) {
            return None;
        }
        if std::mem::replace(&mut self.surveyed, self.region) != self.region {
            self.sites.clear();
            self.sites.extend(self.region.sites(self.seed));
        }
        let least_room = if self.region_age_seconds < SETTLING_SECONDS { Room::Fair } else { Room::Crowded };
        let best = self
            .free_sites()
            .map(|site| (site, self.room_at(&site, camera_view), is_framed(&site, camera_view, FRAME_MARGIN)))
            .filter(|&(_, room, is_framed)| {
                room >= least_room && (is_region_short || is_framed && room > Room::Crowded)
            })
            .min_by_key(|&(site, room, is_framed)| (room == Room::Crowded, !is_framed, Reverse(room), site.hash));
        if self.newcomers > 0 && !is_region_short && (best.is_none() || framed >= WANTED_NODES) {
            self.make_way();
        }
        let (site, photo) = (best?.0, self.photo_queue.next()?);
        self.newcomers = self.newcomers.saturating_sub(1);
        self.bind(site, photo)
    }

    fn make_way(&mut self) {
        let idle = self.slots.iter_mut().flatten().filter(|node| !node.is_leaving && !node.shows_photo());
        if let Some(node) = idle.max_by_key(|node| self.photo_queue.staleness(node.photo)) {
            node.is_leaving = true;
        }
    }

    fn free_sites(&self) -> impl Iterator<Item = Site> {
        let is_free = |site: &Site| self.slots.iter().flatten().all(|node| node.site.cell != site.cell);
        self.sites.iter().copied().filter(is_free)
    }

    fn room_at(&self, site: &Site, camera_view: &CameraView) -> Room {
        let cells = self.staying().map(|other| (other.cell - site.cell).as_vec2().length()).fold(f32::MAX, f32::min);
        // Far ground is foreshortened, so nodes there must stand further apart to look evenly spread.
        let nearness =
            (camera_view.eye.distance(camera_view.target) as f32 / camera_view.project(site.world).1).min(1.0);
        match cells * nearness / self.region.radius as f32 {
            0.42.. => Room::Wide,
            0.28.. => Room::Fair,
            0.14.. => Room::Tight,
            _ => Room::Crowded,
        }
    }

    fn bind(&mut self, site: Site, photo: usize) -> Option<usize> {
        let slot = self.slots.iter().position(Option::is_none)?;
        self.photo_queue.take(photo);
        self.slots[slot] = Some(Node::new(site, photo));
        Some(slot)
    }
}

fn is_framed(site: &Site, camera_view: &CameraView, margin: f32) -> bool {
    camera_view.shows(camera_view.project(site.world).0, margin)
}
