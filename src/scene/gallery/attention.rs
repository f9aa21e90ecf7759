//! What is hovered, revealed, titled and open, and which controls that calls for.

use glam::{Vec2, Vec3Swizzles};

use super::camera::HOME_ZOOM;
use super::camera_view::CameraView;
use super::detail::Detail;
use super::flight::Pose;
use super::interface::Layout;
use super::node::{Node, Surroundings};
use super::pool::Revealed;
use super::setup::Reveal;
use super::sites::Site;
use super::view::NodeView;
use super::{GalleryState, pick};
use crate::core::math::Rect;
use crate::scene::Notice;

// Shares of the frame's shorter side.
/// A node is at least this large to a pointer.
const LEAST_PICKED_RADIUS: f32 = 0.015;
/// A revealed node gets its title within this distance of the focus.
const TITLE_REACH: f32 = 0.2;

/// Where nodes are revealed while nothing points, as a share of the frame's height.
const FOCUS_ROW: f32 = 0.45;

impl GalleryState {
    /// Works out what the visitor attends to, and tells the pool and the interface.
    pub(super) fn attend(&mut self) {
        let (camera_view, frame) = (self.camera.camera_view(), self.frame().as_vec2());
        self.chosen = self.chosen.filter(|&slot| self.choosable(&camera_view).any(|node| node.slot == slot));
        let is_free = self.open_detail().is_none() && !self.camera.is_rushing();
        let pointer = self.gestures.pointing_at().filter(|_| is_free).map(|at| at * frame);
        let pointer = pointer.filter(|&pixel| !self.touches.covers(pixel));
        let least_radius = LEAST_PICKED_RADIUS * frame.min_element();
        let pointed = pointer.and_then(|pixel| pick::covering(self.pickable(&camera_view), pixel, least_radius));
        self.attention.hovered = self.chosen.or(pointed.map(|node| node.slot));
        self.attention.selected = self.detail.as_ref().and_then(|detail| Some(detail.site?.cell));

        let middle = Vec2::new(self.layout().stage.centre().x, FOCUS_ROW * frame.y);
        let focus = self.gestures.place().filter(|_| is_free).map_or(middle, |at| at * frame);
        let is_mouseless = if self.has_visitor() { self.touches.is_by_touch } else { self.behaviour.attracts };
        self.attention.revealed = match self.behaviour.reveal {
            Reveal::Always => Revealed::All,
            Reveal::Auto if self.finder.has_choice() => Revealed::All,
            Reveal::Auto if is_mouseless => Revealed::Near(focus),
            Reveal::Near => Revealed::Near(focus),
            Reveal::Auto | Reveal::Hover => Revealed::None,
        };
        self.pool.aim(&camera_view, self.attention);
        self.aim_interface(&camera_view, is_free.then_some(focus));
    }

    pub(super) fn layout(&self) -> Layout {
        Layout::new(self.frame(), self.behaviour.style, self.interface.anchor)
    }

    pub(super) fn surroundings<'a>(&self, camera_view: &'a CameraView) -> Surroundings<'a> {
        let plot_size = self.pool.sites.plot_size() as f32;
        Surroundings { camera_view, integrity: self.integrity(), fog: self.behaviour.fog, plot_size }
    }

    /// The nodes that have faded in enough to be picked.
    pub(super) fn pickable(&self, camera_view: &CameraView) -> impl Iterator<Item = NodeView> + Clone {
        self.pool.views(self.surroundings(camera_view), Node::is_pickable)
    }

    /// The nodes that keys can reach.
    pub(super) fn choosable(&self, camera_view: &CameraView) -> impl Iterator<Item = NodeView> + Clone {
        self.pickable(camera_view).filter(|node| camera_view.shows(node.screen, 0.0))
    }

    pub(super) fn open_node(&mut self, slot: usize) {
        if let Some(&Node { photo, site, .. }) = self.pool.node(slot) {
            self.open(photo, Some(site));
        }
    }

    pub(super) fn open(&mut self, photo: usize, site: Option<Site>) {
        let origin = site.map_or(Vec2::splat(0.5), |site| self.place_of(site.world));
        self.interface.anchor = Some(origin.x);
        self.leaving = self.detail.replace(Detail::forming(photo, site, origin));
        self.leaving.iter_mut().for_each(|detail| detail.slide_out(0.0));
        self.history.turns.open(photo);
        let name = self.arranger.arrangement.catalogue.album.name(photo).unwrap_or_default().into();
        self.tell(Notice::Opened { photo: name, by_visitor: self.has_visitor() && self.attract.is_none() });
        (self.chosen, self.finder.is_open) = (None, false);
        self.finder.refresh(&self.arranger.arrangement);
        self.refresh_count();
        self.attend();
    }

    pub(super) fn close(&mut self) {
        if self.open_detail().is_some() {
            self.tell(Notice::Closed);
        }
        let site = self.detail.as_ref().and_then(|detail| detail.site);
        let origin = site.map_or(Vec2::splat(0.5), |site| self.place_of(site.world));
        self.detail.iter_mut().filter(|detail| detail.is_open()).for_each(|detail| detail.close(origin));
        self.chosen = None;
        self.attend();
    }

    /// Slides to another photo of the order. If that has no node in view, the landscape behind it goes to one.
    pub(super) fn step(&mut self, steps: isize) {
        let Some(photo) = self.photo_after(steps) else { return };
        let (camera_view, pose) = (self.camera.camera_view(), self.jump.unwrap_or(self.camera.pose()));
        let in_view = self.choosable(&camera_view).find(|node| node.photo == photo && self.jump.is_none());
        let site = in_view.and_then(|node| self.pool.node(node.slot)).map(|node| node.site).or_else(|| {
            let site = self.arranger.arrangement.site_of(photo, pose.ground, &mut self.pool.sites)?;
            self.jump = Some(Pose { ground: site.world.xz(), zoom: pose.zoom.max(HOME_ZOOM), ..pose });
            Some(site)
        });
        let (direction, mut earlier) = (if self.reduces_motion { 0.0 } else { steps as f64 }, self.detail.take());
        let anchor = self.interface.anchor;
        self.open(photo, site);
        self.detail.iter_mut().for_each(|detail| detail.slide_in(direction));
        earlier.iter_mut().for_each(|detail| detail.slide_out(direction));
        (self.leaving, self.interface.anchor) = (earlier, anchor);
    }

    /// The photo some steps after the open one, going round at the ends; none if there is no other.
    pub(super) fn photo_after(&self, steps: isize) -> Option<usize> {
        let (open, arrangement) = (self.open_detail()?.photo, &self.arranger.arrangement);
        let rank = arrangement.rank_of(open).map_or(0, |rank| rank as isize + steps);
        Some(arrangement.order[rank.checked_rem_euclid(arrangement.order.len() as isize)? as usize])
            .filter(|&it| it != open)
    }

    /// Says where the open photo is drawn, so that it cannot be dragged past its edges.
    pub fn note_photo_rect(&mut self, rect: Option<Rect>) {
        self.detail.iter_mut().for_each(|detail| detail.rect = rect);
    }

    pub(super) fn refresh_count(&mut self) {
        let arrangement = &self.arranger.arrangement;
        let (rank, total) =
            (self.detail.as_ref().and_then(|it| arrangement.rank_of(it.photo)), arrangement.order.len());
        self.interface.count =
            rank.filter(|_| total > 1).map_or_default(|rank| format!("{} / {total}", rank + 1).into());
    }

    /// `focus` is none while no node can have a title.
    fn aim_interface(&mut self, camera_view: &CameraView, focus: Option<Vec2>) {
        let (is_on, is_open) = (self.behaviour.style.is_on, self.open_detail().is_some());
        let is_wanted = is_on && self.has_visitor();
        let nearest =
            focus.filter(|_| self.attention.revealed != Revealed::None && self.detail.is_none()).and_then(|focus| {
                let revealed =
                    self.pool.views(self.surroundings(camera_view), Node::is_revealed).filter(|node| node.reveal > 0.8);
                pick::nearest(revealed, focus, TITLE_REACH * self.frame().min_element() as f32)
            });
        let slot = self.attention.hovered.or(nearest.map(|node| node.slot)).filter(|_| !is_open);
        let titled = slot.and_then(|slot| Some((slot, self.pool.node(slot)?.photo)));

        let interface = &mut self.interface;
        let is_titled = |it: &Option<(usize, usize, _)>| it.as_ref().map(|&(slot, photo, _)| (slot, photo)) == titled;
        if !is_titled(&interface.titled) && interface.title.value < 0.05 {
            let (album, language) = (&self.arranger.arrangement.catalogue.album, self.finder.language());
            interface.titled =
                titled.map(|(slot, photo)| (slot, photo, album.caption(photo, None, language).title.into()));
        }
        let has_title = interface.titled.as_ref().is_some_and(|(.., title)| !title.is_empty());
        interface.title.goal = (is_on && has_title && is_titled(&interface.titled)).into();
        let has_photos = !self.arranger.arrangement.order.is_empty();
        interface.invitation.goal = (is_on && !is_wanted && self.behaviour.invites && has_photos).into();
        interface.photo_controls.goal = (is_wanted && is_open).into();
        let has_use = self.finder.is_open || self.finder.has_choice() || !self.finder.chips.is_empty();
        interface.find_button.goal = (is_wanted && !is_open && has_use).into();
        interface.panel.goal = (is_wanted && self.finder.is_open).into();
        let layout = self.layout();
        self.touches.targets.clear();
        self.interface.show(layout, &self.finder, None, &mut self.touches.targets);
    }
}
