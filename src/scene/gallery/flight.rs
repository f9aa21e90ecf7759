//! A flight from one pose of the camera to another, which starts and ends at rest.

use std::f64::consts::PI;

use glam::{DVec2, FloatExt};

/// Where the camera looks from.
#[derive(Clone, Copy)]
pub struct Pose {
    /// The world (x, z) in the middle of the frame.
    pub ground: DVec2,
    pub zoom: f64,
    pub yaw_radians: f64,
}

#[derive(Clone, Copy)]
pub struct Flight {
    pub from: Pose,
    pub to: Pose,
    pub seconds: f64,
    pub route: Route,
}

#[derive(Clone, Copy)]
pub enum Route {
    Straight,
    /// Travel ends sooner than the descent, so the nodes come up around the place where it lands.
    Landing,
    /// Draws away to this zoom half way.
    Arch(f64),
}

impl Flight {
    pub fn pose_after(&self, seconds: f64) -> Pose {
        let Self { from, to, .. } = *self;
        let left = 1.0 - seconds.smoothstep(0.0, self.seconds);
        let zoom = to.zoom.lerp(from.zoom, left);
        let (travel_left, zoom) = match self.route {
            Route::Straight => (left, zoom),
            Route::Landing => (left * left, zoom),
            Route::Arch(top) => (left, zoom.lerp(top, (PI * (seconds / self.seconds).saturate()).sin().powi(2))),
        };
        let ground = to.ground + (from.ground - to.ground) * travel_left;
        Pose { ground, zoom, yaw_radians: to.yaw_radians.lerp(from.yaw_radians, left) }
    }
}
