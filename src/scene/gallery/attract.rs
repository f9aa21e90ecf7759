//! The attract tour: while nobody visits, it flies from one settled place to the next and opens photos there.

use fastrand::Rng;
use glam::DVec2;

use super::camera::{Camera, HOME_ZOOM};
use super::flight::{Flight, Pose, Route};
use super::region::Region;
use super::terrain;

#[derive(Clone, Copy, PartialEq)]
pub enum Cue {
    Close,
    Depart,
    Arrive,
    Point,
    Open,
}

/// One round, with the seconds that follow each cue.
const SCRIPT: [(Cue, f64); 8] = [
    (Cue::Close, 1.5),
    (Cue::Depart, FLIGHT_SECONDS),
    (Cue::Arrive, 2.0),
    (Cue::Point, 1.6),
    (Cue::Open, 7.0),
    (Cue::Close, 2.0),
    (Cue::Point, 1.6),
    (Cue::Open, 7.0),
];
const DEPARTURE: usize = 1;
const ARRIVAL: usize = 2;

const FLIGHT_SECONDS: f64 = 15.0;
/// With reduced motion, a fade to black and back takes the place of the flight.
const FADE_SECONDS: f64 = 1.6;
/// High enough to show the hills and the horizon.
const CRUISING_ZOOM: f64 = 0.3;
const SHORTEST_LEG: f64 = 700.0;
const LONGEST_LEG: f64 = 1500.0;
const SHARPEST_TURN_RADIANS: f64 = 1.1;
/// Of this many places ahead, the one with the most room for nodes is next.
const PLACES_COMPARED: usize = 28;
const SETTLEMENT_RADIUS_CELLS: u32 = 14;
/// The camera circles a place by this much while it stays.
const CIRCLING_RADIANS: f64 = 0.4;

pub struct Attract {
    next_cue: usize,
    seconds_to_cue: f64,
    random: Rng,
    /// Where the camera goes once the picture has faded.
    pub jump: Option<Pose>,
}

impl Attract {
    /// A tour that begins by leaving, or else with the photos that are in view.
    pub fn new(seed: u64, stays_first: bool) -> Self {
        let next_cue = if stays_first { ARRIVAL } else { 0 };
        Self { next_cue, seconds_to_cue: 0.0, random: Rng::with_seed(seed), jump: None }
    }

    /// Returns the next cue once it is due. Those that move the camera are carried out here.
    pub fn tick(&mut self, camera: &mut Camera, reduces_motion: bool, seconds: f64) -> Option<Cue> {
        self.seconds_to_cue -= seconds;
        if self.seconds_to_cue > 0.0 {
            return None;
        }
        let (cue, pause) = SCRIPT[self.next_cue];
        (self.next_cue, self.seconds_to_cue) = ((self.next_cue + 1) % SCRIPT.len(), pause);
        let from = camera.pose();
        match cue {
            Cue::Depart if reduces_motion => {
                (self.jump, self.seconds_to_cue) = (Some(self.destination(from)), FADE_SECONDS);
            }
            Cue::Depart => {
                let route = Route::Arch(CRUISING_ZOOM);
                camera.fly(Flight { from, to: self.destination(from), seconds: pause, route });
            }
            Cue::Arrive if reduces_motion => self.jump.take().into_iter().for_each(|to| camera.jump(to)),
            Cue::Arrive => {
                let turn = if self.random.bool() { CIRCLING_RADIANS } else { -CIRCLING_RADIANS };
                let to = Pose { yaw_radians: from.yaw_radians + turn, ..from };
                let seconds = SCRIPT[ARRIVAL..].iter().chain(&SCRIPT[..DEPARTURE]).map(|(_, pause)| pause).sum();
                camera.fly(Flight { from, to, seconds, route: Route::Straight });
            }
            Cue::Close | Cue::Point | Cue::Open => {}
        }
        Some(cue)
    }

    pub fn skip_pause(&mut self) {
        self.seconds_to_cue = 0.0;
    }

    fn destination(&mut self, from: Pose) -> Pose {
        let ahead = |_| {
            let yaw_radians = from.yaw_radians + SHARPEST_TURN_RADIANS * (2.0 * self.random.f64() - 1.0);
            let leg = SHORTEST_LEG + (LONGEST_LEG - SHORTEST_LEG) * self.random.f64();
            let ground = from.ground + DVec2::from_angle(yaw_radians).rotate(DVec2::NEG_Y) * leg;
            Pose { ground, zoom: HOME_ZOOM, yaw_radians }
        };
        let sites = |pose: &Pose| {
            Region { centre: terrain::cell_at(pose.ground), radius: SETTLEMENT_RADIUS_CELLS }.sites(0).count()
        };
        (0..PLACES_COMPARED).map(ahead).max_by_key(sites).unwrap_or(from)
    }
}
