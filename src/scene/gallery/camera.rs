//! How the camera moves: flights, dragging, gliding, zooming, turning and steering by keys.

use std::collections::VecDeque;
use std::f64::consts::{LN_2, TAU};

use glam::{DVec2, DVec3, FloatExt, UVec2, Vec2};

use super::camera_view::{self, CameraView, Lens};
use super::ease::{Eased, Pace, decay};
use super::flight::{Flight, Pose, Route};
use super::keys::Steering;
use super::terrain;

/// Where the opening flight lands: amid ground that is thickly settled in every direction.
pub const HOME: DVec2 = DVec2::new(-650.0, -1500.0);
/// A zoom at which nodes are fully shown and a good size.
pub const HOME_ZOOM: f64 = 0.88;

pub const OPENING_SECONDS: f64 = 4.0;

/// A camera that is left alone circles its target to and fro: by this much, in this long, and after this long.
const SWAY_RADIANS: f64 = 0.11;
const SWAY_SECONDS: f64 = 36.0;
const SECONDS_BEFORE_SWAY: f64 = 3.0;

const AIM_PACE: Pace = Pace { half_life_seconds: 0.1, overshoot: 1e-4 };
const HEIGHT_PACE: Pace = Pace { half_life_seconds: 0.15, overshoot: 0.01 };
const GLIDE_HALF_LIFE_SECONDS: f64 = 0.25;
const STEER_HALF_LIFE_SECONDS: f64 = 0.08;
/// A fling takes its speed from this last stretch of the drag.
const FLING_WINDOW_SECONDS: f64 = 0.15;

// Speeds over the ground are in eye distances a second, so that they look alike at every zoom.
const TOP_SPEED: f64 = 4.0;
const STEER_SPEED: f64 = 0.8;
const RUSHING_SPEED: f64 = 0.3;
const RESTING_SPEED: f64 = 0.001;
const STEER_ZOOM_PER_SECOND: f64 = 0.45;
const STEER_RADIANS_PER_SECOND: f64 = 1.2;

/// A point of the ground that is held at a place in the frame.
#[derive(Clone, Copy)]
struct Pin {
    point: DVec3,
    at: Vec2,
    /// A drag that starts above the horizon grabs the ground this far below the pointer.
    reach: Vec2,
}

pub struct Camera {
    frame: UVec2,
    ground: DVec2,
    height: Eased,
    zoom: Eased,
    yaw_radians: Eased,
    velocity: DVec2,
    steered_velocity: DVec2,
    pin: Option<Pin>,
    /// When the latest moves of a drag came, and where they left the camera.
    drag_trail: VecDeque<(f64, DVec2)>,
    /// With the seconds that have been flown.
    flight: Option<(Flight, f64)>,
    /// How long it has been left alone.
    idle_seconds: f64,
}

impl Camera {
    pub fn resting(ground: DVec2, zoom: f64, frame: UVec2) -> Self {
        let ground = within_reach(ground);
        Self {
            frame,
            ground,
            height: Eased::resting(terrain::smooth_height(ground)),
            zoom: Eased::resting(zoom),
            yaw_radians: Eased::default(),
            velocity: DVec2::ZERO,
            steered_velocity: DVec2::ZERO,
            pin: None,
            drag_trail: VecDeque::new(),
            flight: None,
            idle_seconds: 0.0,
        }
    }

    /// It begins with the opening flight, from far away down to this place.
    pub fn diving_to(ground: DVec2, frame: UVec2) -> Self {
        let mut camera = Self::resting(ground, HOME_ZOOM, frame);
        let from = Pose { ground: ground + DVec2::new(-250.0, 700.0), zoom: 0.0, yaw_radians: 0.5 };
        let flight = Flight { from, to: camera.pose(), seconds: OPENING_SECONDS, route: Route::Landing };
        camera.jump(from);
        camera.fly(flight);
        camera
    }

    pub fn frame(&self) -> UVec2 {
        self.frame
    }

    pub fn pose(&self) -> Pose {
        Pose { ground: self.ground, zoom: self.zoom.value, yaw_radians: self.yaw_radians.value }
    }

    pub fn camera_view(&self) -> CameraView {
        let target = DVec3::new(self.ground.x, self.height.value, self.ground.y);
        CameraView::new(Lens::GALLERY, target, self.zoom.value, self.yaw_radians.value + self.sway(), self.frame)
    }

    /// Lets it sway for so much longer.
    pub fn idle(&mut self, seconds: f64) {
        self.idle_seconds += seconds;
    }

    /// Stops its swaying where that has got to.
    pub fn wake(&mut self) {
        let sway = self.sway();
        (self.yaw_radians.value, self.yaw_radians.goal) = (self.yaw_radians.value + sway, self.yaw_radians.goal + sway);
        self.flight.iter_mut().flat_map(|(it, _)| [&mut it.from, &mut it.to]).for_each(|it| it.yaw_radians += sway);
        self.idle_seconds = 0.0;
    }

    /// Whether the ground goes by too fast to point at anything on it.
    pub fn is_rushing(&self) -> bool {
        self.velocity.length() > self.speed(RUSHING_SPEED)
    }

    pub fn resize(&mut self, frame: UVec2) {
        self.frame = frame;
        self.pin = None;
    }

    /// Ends the flight, any glide and any hold on the ground.
    pub fn halt(&mut self) {
        self.flight = None;
        self.velocity = DVec2::ZERO;
        self.pin = None;
        self.drag_trail.clear();
    }

    pub fn end_flight(&mut self) {
        self.flight = None;
    }

    pub fn fly(&mut self, flight: Flight) {
        self.halt();
        self.flight = Some((flight, 0.0));
    }

    /// Ends the flight, and glides on at the speed that it had.
    pub fn coast(&mut self) {
        const MOMENT_SECONDS: f64 = 0.01;
        if let Some((flight, flown)) = self.flight.take() {
            let [now, next] = [flown, flown + MOMENT_SECONDS].map(|seconds| flight.pose_after(seconds).ground);
            self.velocity = (next - now) / MOMENT_SECONDS;
        }
    }

    pub fn jump(&mut self, pose: Pose) {
        self.halt();
        self.take(pose);
        self.height = Eased::resting(terrain::smooth_height(self.ground));
    }

    /// Carries the ground at `from` to `to`, while it grows by `scale` and turns anticlockwise about that place.
    pub fn drag(&mut self, from: Vec2, to: Vec2, scale: f64, turn_radians: f64, time: f64) {
        self.pin = Some(Pin { at: to, ..self.pin_at(from) });
        if scale != 1.0 {
            self.zoom = Eased::resting(camera_view::magnified(self.zoom.value, scale));
        }
        self.turn(turn_radians);
        self.drag_trail.retain(|&(then, _)| then < time && time - then < FLING_WINDOW_SECONDS);
        self.drag_trail.push_back((time, self.ground));
    }

    /// Lets go of the ground, which glides on at the speed that the drag last had.
    pub fn fling(&mut self, time: f64) {
        let start = self.drag_trail.iter().find(|&&(then, _)| time - then < FLING_WINDOW_SECONDS).copied();
        self.halt();
        if let Some((then, ground)) = start.filter(|&(then, _)| then < time) {
            self.velocity = ((self.ground - ground) / (time - then)).clamp_length_max(self.speed(TOP_SPEED));
        }
    }

    /// Turns the ground anticlockwise.
    pub fn turn(&mut self, radians: f64) {
        self.yaw_radians.value += radians;
        self.yaw_radians.goal += radians;
        self.follow_pin();
    }

    /// Starts to magnify the ground at a place in the frame.
    pub fn magnify(&mut self, scale: f64, at: Vec2) {
        if scale >= 1.0 {
            self.dive(camera_view::magnified(self.zoom.goal, scale), at);
        } else {
            // Drawing away tilts the horizon into view, and ground pinned near it would hurl the camera back.
            self.pin = None;
            self.zoom.goal = camera_view::magnified(self.zoom.goal, scale);
        }
    }

    /// Starts towards a zoom, keeping the ground at a place in the frame where it is.
    pub fn dive(&mut self, zoom: f64, at: Vec2) {
        self.pin = Some(self.pin_at(at));
        self.velocity = DVec2::ZERO;
        self.zoom.goal = zoom;
    }

    /// Renews the goals that [`Self::flow`] heads for during the next `seconds`.
    pub fn tick(&mut self, steering: Steering, seconds: f64) {
        if steering != Steering::default() {
            self.pin = None;
        }
        let heading = DVec2::from_angle(self.yaw_radians.value).rotate(steering.travel.normalize_or_zero());
        self.steered_velocity = heading * self.speed(STEER_SPEED);
        self.zoom.goal = (self.zoom.goal + steering.zoom * STEER_ZOOM_PER_SECOND * seconds).saturate();
        self.yaw_radians.goal += steering.turn * STEER_RADIANS_PER_SECOND * seconds;
        self.height.goal = terrain::smooth_height(self.ground);
        if self.velocity.length() < self.speed(RESTING_SPEED) {
            self.velocity = DVec2::ZERO;
        }
    }

    pub fn flow(&mut self, seconds: f64) {
        if let Some((flight, flown)) = self.flight {
            self.take(flight.pose_after(flown + seconds));
            self.flight = Some((flight, flown + seconds)).filter(|&(_, flown)| flown < flight.seconds);
        }
        self.height.flow(seconds, HEIGHT_PACE);
        self.zoom.flow(seconds, AIM_PACE);
        self.yaw_radians.flow(seconds, AIM_PACE);
        self.glide(seconds);
        self.follow_pin();
    }

    fn sway(&self) -> f64 {
        let seconds = (self.idle_seconds - SECONDS_BEFORE_SWAY).max(0.0);
        SWAY_RADIANS * seconds.smoothstep(0.0, SWAY_SECONDS / 8.0) * (TAU * (seconds / SWAY_SECONDS).fract()).sin()
    }

    fn take(&mut self, pose: Pose) {
        self.ground = within_reach(pose.ground);
        (self.zoom, self.yaw_radians) = (Eased::resting(pose.zoom), Eased::resting(pose.yaw_radians));
    }

    fn glide(&mut self, seconds: f64) {
        let is_steered = self.steered_velocity != DVec2::ZERO;
        let half_life = if is_steered { STEER_HALF_LIFE_SECONDS } else { GLIDE_HALF_LIFE_SECONDS };
        let excess = self.velocity - self.steered_velocity;
        let left = decay(seconds, half_life);
        self.velocity = self.steered_velocity + excess * left;
        self.slide(self.steered_velocity * seconds + excess * (1.0 - left) * half_life / LN_2);
    }

    fn pin_at(&self, at: Vec2) -> Pin {
        self.pin.filter(|pin| pin.at == at).unwrap_or_else(|| {
            let camera_view = self.camera_view();
            Pin { point: camera_view.ground_at(at), at, reach: camera_view.below_horizon(at) - at }
        })
    }

    fn follow_pin(&mut self) {
        if let Some(pin) = self.pin {
            self.slide(self.camera_view().slide_to_see(pin.point, pin.at + pin.reach));
        }
    }

    fn slide(&mut self, by: DVec2) {
        self.ground = within_reach(self.ground + by);
    }

    fn speed(&self, eye_distances_per_second: f64) -> f64 {
        eye_distances_per_second * Lens::GALLERY.distance(self.zoom.value)
    }
}

fn within_reach(ground: DVec2) -> DVec2 {
    ground.clamp(DVec2::splat(-WORLD_RADIUS), DVec2::splat(WORLD_RADIUS))
}

/// The camera stays within this many world units of the origin along x and z.
pub const WORLD_RADIUS: f64 = 1e9;
