//! Turns a gallery's state into what is drawn.

use glam::FloatExt;

use super::GalleryState;
use super::detail::Detail;
use super::node::{self, Node};
use super::view::{AFTERIMAGE, GalleryView, NodeView};

impl GalleryState {
    /// Overwrites a view with the present moment. It keeps its memory, so that a frame allocates nothing.
    pub fn write_view(&self, view: &mut GalleryView) {
        let (camera_view, layout) = (self.camera.camera_view(), self.layout());
        let arrangement = &self.arranger.arrangement;
        view.look_through(&camera_view);
        (view.time, view.reduces_motion) = (self.time, self.reduces_motion);
        let leaves_trails = !self.pool.has_attention() && self.detail.is_none() && !self.reduces_motion;
        view.afterimage = if leaves_trails { AFTERIMAGE } else { 0.0 };
        view.earlier = self.camera_trail.earlier(self.time, &camera_view).filter(|_| !self.reduces_motion);
        (view.integrity, view.fog, view.darkness) = (self.integrity(), self.behaviour.fog, self.darkness.value as f32);
        let details = || self.leaving.iter().chain(&self.detail);
        view.veil = self.detail.as_ref().map_or(0.0, Detail::formed).smoothstep(0.0, 0.7);
        let nodes_reach = self.pool.reach(&camera_view) * node::presence_at(camera_view.zoom) as f32;
        view.hints_from = (!arrangement.order.is_empty()).then_some(nodes_reach);
        view.plot_size = self.pool.sites.plot_size() as f32;
        view.selected = self.open_detail().map(|detail| detail.photo);
        let titled = self.interface.titled.as_ref().map(|&(slot, ..)| slot);
        let likely = self.attention.hovered.or(titled).and_then(|slot| self.pool.node(slot));
        view.foreseen = self.photo_after(1).filter(|_| self.has_visitor()).or(likely.map(|node| node.photo));
        view.matches = arrangement.order.len();
        view.language = self.finder.language().clone();

        let formed = |node: &NodeView| {
            self.detail.as_ref().filter(|_| self.attention.selected == Some(node.cell)).map_or(0.0, Detail::formed)
        };
        let nodes = self.pool.views(self.surroundings(&camera_view), Node::is_visible);
        view.nodes.clear();
        view.nodes.extend(nodes.map(|node| NodeView { detail: formed(&node), ..node }));
        view.nodes.sort_unstable_by(NodeView::draw_order);
        view.labels.clear();
        self.labels.show(&camera_view, arrangement, &self.pool.sites, &mut view.labels);
        view.details = details().map(|detail| detail.view(layout.stage, camera_view.frame)).collect();
        let disc = view.nodes.iter().find(|node| Some(node.slot) == titled).map(|node| (node.screen, node.radius_px));
        view.widgets.clear();
        self.interface.show(layout, &self.finder, disc, &mut view.widgets);
    }

    pub fn view(&self) -> GalleryView {
        let mut view = GalleryView::default();
        self.write_view(&mut view);
        view
    }
}
