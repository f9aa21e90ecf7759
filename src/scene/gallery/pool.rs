//! The fixed pool of nodes: it gives one to each site in view, and takes it back well after the site has left.

use std::collections::HashSet;

use glam::{IVec2, UVec2, Vec2};

use super::arrangement::Arrangement;
use super::camera::{Camera, HOME, HOME_ZOOM};
use super::camera_view::CameraView;
use super::node::{Node, Surroundings, presence_at};
use super::sites::{Site, Sites};
use super::terrain;
use super::view::NodeView;

const SLOTS_PER_NODE: f32 = 4.0;
const FEWEST_SLOTS: usize = 48;
/// A dozen nodes come one at a time, this far apart. More come as many times faster.
const PLACING_INTERVAL_SECONDS: f64 = 0.045;
/// Nodes are placed this far outside the frame, in shares of its shorter side, so that a drag finds them lit.
const PLACING_MARGIN: f32 = 0.15;
const KEEPING_MARGIN: f32 = 0.5;
/// The least and most that nodes reach past the middle of the frame, in view depth.
const BEYOND: [f32; 2] = [230.0, 520.0];
/// Near reveals the nodes within this share of the frame's shorter side, and keeps them a little further.
const REVEAL_RADII: [f32; 2] = [0.42, 0.48];

/// What the visitor attends to.
#[derive(Clone, Copy, Default)]
pub struct Attention {
    /// A slot.
    pub hovered: Option<usize>,
    /// The cell of the node whose photo is open or closing.
    pub selected: Option<IVec2>,
    pub revealed: Revealed,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Revealed {
    #[default]
    None,
    /// Those around a pixel.
    Near(Vec2),
    All,
}

pub struct Pool {
    pub sites: Sites,
    slots: Vec<Option<Node>>,
    /// The cells that have a node.
    taken: HashSet<IVec2>,
    nodes_in_view: u32,
    beyond: f32,
    seconds_since_placing: f64,
    /// Kept so that placing allocates nothing.
    free_sites: Vec<(f32, Site)>,
}

impl Pool {
    pub fn new(nodes_in_view: u32, frame: UVec2) -> Self {
        let mut sites = Sites::new(nodes_in_view);
        // Plots come in whole cells, so the count is settled by how far nodes reach.
        let home = Camera::resting(HOME, HOME_ZOOM, UVec2::new(1920, 1080)).camera_view();
        let seen = sites.within(home.ground_bounds(home.distance() + BEYOND[1], 0.0)).map(|it| home.project(it.world));
        let mut depths = Vec::from_iter(seen.filter(|&(pixel, _)| home.shows(pixel, 0.0)).map(|(_, depth)| depth));
        depths.sort_by(f32::total_cmp);
        let last = depths.get(nodes_in_view as usize - 1).map_or(f32::MAX, |depth| depth + 1.0);
        let mut pool = Self {
            sites,
            slots: Vec::new(),
            taken: HashSet::new(),
            nodes_in_view,
            beyond: (last - home.distance()).clamp(BEYOND[0], BEYOND[1]),
            seconds_since_placing: 0.0,
            free_sites: Vec::new(),
        };
        pool.make_room(frame);
        pool
    }

    /// A wide frame shows more nodes.
    pub fn make_room(&mut self, frame: UVec2) {
        let width = (frame.x as f32 / frame.y as f32 * 9.0 / 16.0).clamp(1.0, 8.0);
        let slots = ((SLOTS_PER_NODE * width * self.nodes_in_view as f32) as usize).max(FEWEST_SLOTS);
        self.slots.resize_with(slots.max(self.slots.len()), || None);
        self.taken.reserve(2 * slots);
        self.free_sites.reserve(slots);
    }

    /// The greatest view depth at which nodes are placed.
    pub fn reach(&self, camera_view: &CameraView) -> f32 {
        // A narrow frame takes in less ground, and makes up for that in depth.
        let narrowness = 16.0 / 9.0 * camera_view.frame.y as f32 / camera_view.frame.x as f32;
        camera_view.distance() + self.beyond * narrowness.clamp(1.0, 3.2).sqrt()
    }

    /// Starts afresh, as if the camera had long been at rest.
    pub fn settle(&mut self, camera_view: &CameraView, arrangement: &Arrangement, attention: Attention) {
        self.slots.fill_with(|| None);
        self.taken.clear();
        self.place(camera_view, arrangement, usize::MAX);
        self.aim(camera_view, attention);
        self.slots.iter_mut().flatten().for_each(Node::arrive);
    }

    /// Gives each node the photo that a new arrangement has for its site.
    pub fn rearrange(&mut self, arrangement: &Arrangement) {
        for node in self.slots.iter_mut().flatten() {
            node.due_photo = arrangement.photo_at(node.site.plot, &self.sites);
        }
    }

    /// Takes back and places nodes, `seconds` after it last did.
    pub fn tick(&mut self, camera_view: &CameraView, arrangement: &Arrangement, seconds: f64) {
        self.seconds_since_placing += seconds;
        if self.seconds_since_placing > PLACING_INTERVAL_SECONDS {
            self.seconds_since_placing = 0.0;
            self.retire(camera_view);
            self.place(camera_view, arrangement, self.slots.len() / FEWEST_SLOTS);
        }
    }

    pub fn aim(&mut self, camera_view: &CameraView, attention: Attention) {
        let unit = camera_view.frame.min_element() as f32;
        for (slot, node) in self.slots.iter_mut().enumerate().filter_map(|(slot, node)| Some((slot, node.as_mut()?))) {
            let is_revealed = match attention.revealed {
                Revealed::Near(focus) => {
                    camera_view.project(node.site.world).0.distance(focus)
                        < REVEAL_RADII[usize::from(node.is_revealed())] * unit
                }
                revealed => revealed == Revealed::All,
            };
            let is_hovered = attention.hovered == Some(slot) || attention.selected == Some(node.site.cell);
            node.aim(camera_view.zoom, is_hovered, is_revealed);
        }
    }

    pub fn flow(&mut self, seconds: f64) {
        self.slots.iter_mut().flatten().for_each(|node| node.flow(seconds));
    }

    pub fn node(&self, slot: usize) -> Option<&Node> {
        self.slots[slot].as_ref()
    }

    pub fn has_attention(&self) -> bool {
        self.slots.iter().flatten().any(Node::has_attention)
    }

    /// Those that pass a test, in no order.
    pub fn views(
        &self,
        surroundings: Surroundings,
        wanted: fn(&Node) -> bool,
    ) -> impl Iterator<Item = NodeView> + Clone {
        let nodes = self.slots.iter().enumerate().filter_map(|(slot, node)| Some((slot, node.as_ref()?)));
        nodes.filter(move |(_, node)| wanted(node)).map(move |(slot, node)| node.view(slot, surroundings))
    }

    fn retire(&mut self, camera_view: &CameraView) {
        let reach = self.reach(camera_view);
        // A full pool must not starve the sites that come into view.
        let slack = if self.taken.len() * 8 > self.slots.len() * 7 { 0.0 } else { 1.0 };
        for slot in &mut self.slots {
            if let Some(node) = slot.as_mut().filter(|node| !node.has_attention()) {
                // Each site has a margin of its own, so that no one line ends many nodes at once.
                let own = slack * (1.0 + f32::from(terrain::seed(node.site.cell) % 5) / 4.0) / 2.0;
                let is_kept =
                    is_near(camera_view, &node.site, PLACING_MARGIN + KEEPING_MARGIN * own, reach * (1.0 + 0.15 * own));
                node.is_leaving =
                    !is_near(camera_view, &node.site, PLACING_MARGIN, reach) && (node.is_leaving || !is_kept);
            }
            if let Some(node) = slot.take_if(|node| (node.is_leaving || node.due_photo.is_none()) && !node.is_visible())
            {
                self.taken.remove(&node.site.cell);
            }
        }
    }

    /// Gives nodes to at most `most` sites, those nearest to the middle of the frame first.
    fn place(&mut self, camera_view: &CameraView, arrangement: &Arrangement, most: usize) {
        if presence_at(camera_view.zoom) == 0.0 || arrangement.order.is_empty() {
            return;
        }
        let reach = self.reach(camera_view);
        let Self { sites, taken, free_sites, slots, .. } = self;
        let free = sites.within(camera_view.ground_bounds(reach, PLACING_MARGIN));
        let free = free.filter(|site| is_near(camera_view, site, PLACING_MARGIN, reach) && !taken.contains(&site.cell));
        free_sites.clear();
        free_sites.extend(free.map(|site| (site.world.distance(camera_view.target) as f32, site)));
        free_sites.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (slot, (_, site)) in slots.iter_mut().filter(|slot| slot.is_none()).zip(&*free_sites).take(most) {
            *slot = arrangement.photo_at(site.plot, sites).map(|photo| Node::new(*site, photo));
            taken.insert(site.cell);
        }
    }
}

fn is_near(camera_view: &CameraView, site: &Site, margin: f32, reach: f32) -> bool {
    let (pixel, depth) = camera_view.project(site.world);
    depth <= reach && camera_view.shows(pixel, -margin)
}
