//! Begins the attract tour after a quiet period, and does what it asks.

use super::attract::{Attract, Cue, Land};
use super::keys::Keys;
use super::phrases::phrases;
use super::state::TICK_SECONDS;
use super::{GalleryState, pick};

impl GalleryState {
    pub(super) fn guide(&mut self) {
        if self.attract.is_none() && self.behaviour.attracts && self.seconds_to_attract <= 0.0 {
            self.begin_tour();
        }
        let land = Land { sites: &mut self.pool.sites, arranger: &self.arranger, turns: &self.history.turns };
        let Some(attract) = &mut self.attract else { return };
        match attract.tick(&mut self.camera, land, self.reduces_motion, TICK_SECONDS) {
            Some(Cue::Close) => self.close(),
            Some(Cue::FadeTo(pose)) => self.jump = Some(pose),
            Some(Cue::Point(site)) => {
                let camera_view = self.camera.camera_view();
                let slot = self.choosable(&camera_view).find(|node| node.cell == site.cell).map(|node| node.slot);
                self.chosen = slot;
                self.refresh_invitation();
            }
            Some(Cue::Open(site)) => {
                let photo = self.arranger.arrangement.photo_at(site.plot, &self.pool.sites);
                photo.into_iter().for_each(|photo| self.open(photo, Some(site)));
            }
            None => {}
        }
    }

    /// It goes through the languages on offer, one for each leg of the tour.
    pub(super) fn refresh_invitation(&mut self) {
        let languages = self.finder.languages(&self.arranger.arrangement);
        let first = languages.iter().position(|(tag, _)| tag == self.finder.language()).unwrap_or(0);
        let turn = (first + self.attract.as_ref().map_or(0, |it| it.legs as usize)).checked_rem(languages.len());
        let language = turn.map_or(self.finder.language(), |turn| &languages[turn].0);
        self.interface.invitation_text = self.invitation.clone().unwrap_or_else(|| phrases(language).invitation.into());
    }

    fn begin_tour(&mut self) {
        self.gestures.let_go();
        self.touches.let_go();
        self.keys = Keys::default();
        self.history.tours += 1;
        let camera_view = self.camera.camera_view();
        let is_untouched = !self.presence.is_within(f64::MAX) && self.detail.is_none();
        let whole =
            self.choosable(&camera_view).filter(|node| is_untouched && !self.arranger.broken.contains(&node.photo));
        let first = pick::nearest(whole, self.frame().as_vec2() / 2.0, f32::MAX);
        let first = first.and_then(|node| self.pool.node(node.slot)).map(|node| node.site);
        let seed = self.tour_seed.wrapping_add(self.arranger.request.seed).wrapping_add(self.history.tours);
        self.attract = Some(Attract::new(seed, first));
    }
}
