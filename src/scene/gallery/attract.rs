//! The attract tour: while nobody visits, it glides from one node to the next and opens each.

use std::collections::HashMap;

use fastrand::Rng;
use glam::{DVec2, FloatExt, Vec3Swizzles};

use super::arranger::Arranger;
use super::camera::{Camera, HOME, HOME_ZOOM};
use super::flight::{Flight, Pose, Route};
use super::sites::{Site, Sites};
use super::terrain;

const POINTING_SECONDS: f64 = 0.6;
const SHOWING_SECONDS: f64 = 7.0;
/// The camera sets off while the photo is still crumbling.
const CLOSING_SECONDS: f64 = 0.5;
/// With reduced motion, a fade takes the place of the flight.
const FADE_SECONDS: f64 = 1.6;
/// Every so many legs, one is long and draws away to show the hills.
const LEGS_TO_A_LONG_ONE: u32 = 4;
const CRUISING_ZOOM: f64 = 0.5;
/// The least and the greatest length of a flight from one photo to the next, in world units.
const SHORT_LEGS: [f64; 2] = [150.0, 380.0];
const LONG_LEGS: [f64; 2] = [750.0, 1300.0];
/// To a photo that is further away, it fades too.
const LONGEST_FLIGHT: f64 = 2000.0;
const SHARPEST_TURN_RADIANS: f64 = 1.0;
/// Among bands it faces no further aside than this, so that they keep their order from left to right.
const BANDED_YAW_RADIANS: f64 = 0.35;
const SITES_COMPARED: usize = 24;
/// The camera circles a node by this much while its photo shows.
const CIRCLING_RADIANS: f64 = 0.16;

/// What the tour asks of the gallery.
#[derive(Clone, Copy)]
pub enum Cue {
    Point(Site),
    Open(Site),
    Close,
    FadeTo(Pose),
}

#[derive(Clone, Copy)]
enum Step {
    Close,
    Depart,
    Point(Site),
    Open(Site),
}

/// Whose turn it is among the photos.
#[derive(Clone, Default)]
pub struct Turns {
    /// Added to a running gallery, and not opened since. The latest is last.
    pub newcomers: Vec<usize>,
    /// The turn at which each was last opened.
    opened: HashMap<usize, u64>,
    turn: u64,
}

impl Turns {
    /// More than this are forgotten, the earliest first.
    const REMEMBERED: usize = 4096;

    pub fn open(&mut self, photo: usize) {
        self.turn += 1;
        self.opened.insert(photo, self.turn);
        self.newcomers.retain(|&it| it != photo);
        if self.opened.len() > Self::REMEMBERED {
            self.opened.retain(|_, turn| self.turn - *turn < Self::REMEMBERED as u64 / 2);
        }
    }
}

pub struct Attract {
    next: Step,
    seconds_to_next: f64,
    pub legs: u32,
    random: Rng,
}

/// What the tour looks at to choose its way.
pub struct Land<'a> {
    pub sites: &'a mut Sites,
    pub arranger: &'a Arranger,
    pub turns: &'a Turns,
}

impl Attract {
    /// A tour that begins with this node, or else by leaving.
    pub fn new(seed: u64, first: Option<Site>) -> Self {
        Self {
            next: first.map_or(Step::Close, Step::Point),
            seconds_to_next: 0.0,
            legs: 0,
            random: Rng::with_seed(seed),
        }
    }

    /// Returns the next cue once it is due. It flies the camera itself.
    pub fn tick(&mut self, camera: &mut Camera, land: Land, reduces_motion: bool, seconds: f64) -> Option<Cue> {
        self.seconds_to_next -= seconds;
        if self.seconds_to_next > 0.0 {
            return None;
        }
        let (from, cue) = (camera.pose(), &mut None);
        (self.next, self.seconds_to_next) = match self.next {
            Step::Close => {
                *cue = Some(Cue::Close);
                (Step::Depart, CLOSING_SECONDS)
            }
            Step::Depart => {
                self.legs += 1;
                let (to, site) = self.next_stop(from, land);
                let distance = from.ground.distance(to.ground);
                let seconds = if reduces_motion || distance > LONGEST_FLIGHT {
                    *cue = Some(Cue::FadeTo(to));
                    FADE_SECONDS
                } else {
                    let (route, least_seconds) = if distance < LONG_LEGS[0] {
                        (Route::Straight, 2.8)
                    } else {
                        (Route::Arch(CRUISING_ZOOM), 4.5)
                    };
                    let seconds = least_seconds + distance / 130.0;
                    camera.fly(Flight { from, to, seconds, route });
                    seconds
                };
                (site.map_or(Step::Depart, Step::Point), seconds)
            }
            Step::Point(site) => {
                *cue = Some(Cue::Point(site));
                if !reduces_motion {
                    let turn = if self.random.bool() { CIRCLING_RADIANS } else { -CIRCLING_RADIANS };
                    let to = Pose { yaw_radians: from.yaw_radians + turn, ..from };
                    let seconds = POINTING_SECONDS + SHOWING_SECONDS + CLOSING_SECONDS;
                    camera.fly(Flight { from, to, seconds, route: Route::Straight });
                }
                (Step::Open(site), POINTING_SECONDS)
            }
            Step::Open(site) => {
                *cue = Some(Cue::Open(site));
                (Step::Close, SHOWING_SECONDS)
            }
        };
        *cue
    }

    /// A photo that has just been added, or else the one ahead that has waited longest. No site if there is no photo.
    fn next_stop(&mut self, from: Pose, Land { sites, arranger, turns }: Land) -> (Pose, Option<Site>) {
        let (arrangement, is_whole) = (&arranger.arrangement, |photo: &usize| !arranger.broken.contains(photo));
        let is_banded = arrangement.groups().next().is_some();
        let newcomer =
            turns.newcomers.iter().rev().filter(|it| is_whole(it)).find(|&&it| arrangement.rank_of(it).is_some());
        let [shortest, longest] = if self.legs.is_multiple_of(LEGS_TO_A_LONG_ONE) { LONG_LEGS } else { SHORT_LEGS };
        let (heading, turn) = if is_banded { (1.0, 0.55) } else { (from.yaw_radians, SHARPEST_TURN_RADIANS) };
        let mut ahead = |further: f64| {
            let direction = DVec2::from_angle(heading + turn * (2.0 * self.random.f64() - 1.0)).rotate(DVec2::NEG_Y);
            from.ground + direction * shortest.lerp(longest, self.random.f64()) * further
        };
        let site = newcomer.and_then(|&photo| arrangement.site_of(photo, from.ground, sites)).or_else(|| {
            [1.0, 2.0, 4.0].into_iter().find_map(|further| {
                let claims = (0..SITES_COMPARED).filter_map(|_| {
                    let site = sites.in_plot(sites.plot_at(ahead(further)))?;
                    let photo = arrangement.photo_at(site.plot, sites).filter(is_whole)?;
                    Some(((turns.opened.get(&photo), -(richness(site.world.xz()) * 100.0) as i32), site))
                });
                claims.min_by_key(|(claim, _)| *claim).map(|(_, site)| site)
            })
        });
        let ground = site.map_or_else(|| ahead(2.0), |site| site.world.xz());
        let yaw_radians = if is_banded {
            BANDED_YAW_RADIANS * (2.0 * self.random.f64() - 1.0)
        } else {
            let facing = DVec2::from_angle(from.yaw_radians).rotate(DVec2::NEG_Y);
            from.yaw_radians + 0.7 * facing.angle_to((ground - from.ground).normalize_or(facing)).clamp(-1.0, 1.0)
        };
        (Pose { ground, zoom: HOME_ZOOM, yaw_radians }, site)
    }
}

/// A well-settled place for an opening flight to land, which is another for each seed.
pub fn landing_place(seed: u64) -> DVec2 {
    const RADIUS: f64 = 4000.0;
    let mut random = Rng::with_seed(seed);
    let places = (0..4 * SITES_COMPARED).map(|_| HOME + (DVec2::new(random.f64(), random.f64()) * 2.0 - 1.0) * RADIUS);
    places.max_by_key(|&place| (richness(place) * 100.0) as i32).unwrap_or(HOME)
}

/// How thickly the ground around a place is settled.
fn richness(place: DVec2) -> f32 {
    let samples = (0..25).map(|index| place + DVec2::new(f64::from(index % 5 - 2), f64::from(index / 5 - 2)) * 110.0);
    samples.map(|ground| terrain::density(terrain::cell_at(ground)).min(0.9)).sum()
}
