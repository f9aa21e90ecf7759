//! The geometry of one camera pose: from the world to the frame and back.

use glam::camera::rh::{proj::vulkan, view::look_to_mat4};
use glam::{DVec2, DVec3, FloatExt, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::terrain;

const NEAR: f64 = 1.0;
/// The eye stays this far above the hills, which is well clear of their highest particles.
const CLEARANCE: f64 = 40.0;
/// Flatter rays meet the ground deep in the fog or never, so nothing can be grabbed along them.
const SHALLOWEST_GRAB_DEGREES: f64 = 6.0;

/// From the eye to the target, in world units.
pub fn distance(zoom: f64) -> f64 {
    760.0.lerp(180.0, zoom)
}

fn tan_half_fov(zoom: f64) -> f64 {
    (75.0_f64.lerp(45.0, zoom).to_radians() / 2.0).tan()
}

/// The zoom at which the ground at the target looks `scale` times as large as it does at `zoom`.
pub fn magnified(zoom: f64, scale: f64) -> f64 {
    let span = |zoom| distance(zoom) * tan_half_fov(zoom);
    let wanted = span(zoom) / scale.max(f64::EPSILON);
    // The span is nearly straight in the zoom, so a few of Newton's steps find it.
    (0..5).fold(zoom, |zoom, _| {
        let slope = (span(zoom + 1e-6) - span(zoom)) / 1e-6;
        (zoom + (wanted - span(zoom)) / slope).saturate()
    })
}

/// A camera at one instant.
pub struct CameraView {
    pub target: DVec3,
    pub eye: DVec3,
    pub zoom: f64,
    pub frame: UVec2,
    pub focal_px: f64,
    forward: DVec3,
    right: DVec3,
    down: DVec3,
}

impl CameraView {
    /// With no yaw it looks along −z; a positive yaw looks further right.
    pub fn new(target: DVec3, zoom: f64, yaw_radians: f64, frame: UVec2) -> Self {
        let pitch = 18.0_f64.lerp(55.0, zoom).to_radians();
        let right = DVec3::new(yaw_radians.cos(), 0.0, yaw_radians.sin());
        let mut eye = target + (right.cross(DVec3::Y) * pitch.cos() + DVec3::Y * pitch.sin()) * distance(zoom);
        eye.y = eye.y.max(terrain::smooth_height(eye.xz()) + CLEARANCE);
        let forward = (target - eye).normalize();
        let focal_px = f64::from(frame.y) / 2.0 / tan_half_fov(zoom);
        Self { target, eye, zoom, frame, focal_px, forward, right, down: forward.cross(right) }
    }

    pub fn eye_relative_to_clip(&self) -> Mat4 {
        let vertical_fov = 2.0 * tan_half_fov(self.zoom).atan();
        let aspect = self.frame.x as f32 / self.frame.y as f32;
        vulkan::perspective_infinite(vertical_fov as f32, aspect, NEAR as f32)
            * look_to_mat4(Vec3::ZERO, self.forward.as_vec3(), -self.down.as_vec3())
    }

    /// A point's pixel and view depth. Ground behind the eye lands far outside the frame.
    pub fn project(&self, world: DVec3) -> (Vec2, f32) {
        let offset = world - self.eye;
        let depth = offset.dot(self.forward).max(NEAR);
        let from_middle = DVec2::new(offset.dot(self.right), offset.dot(self.down)) * self.focal_px / depth;
        ((self.frame.as_dvec2() / 2.0 + from_middle).as_vec2(), depth as f32)
    }

    /// Whether a pixel is inside the frame by a share of its shorter side.
    pub fn shows(&self, pixel: Vec2, margin: f32) -> bool {
        let frame = self.frame.as_vec2();
        pixel.min(frame - pixel).min_element() >= margin * frame.min_element()
    }

    /// A place in the frame, moved down if it is too near the horizon to grab.
    pub fn below_horizon(&self, at: Vec2) -> Vec2 {
        let above_middle = (-self.forward.y).asin() - SHALLOWEST_GRAB_DEGREES.to_radians();
        let highest = 0.5 - 0.5 * above_middle.tan() / tan_half_fov(self.zoom);
        at.with_y(at.y.max(highest as f32))
    }

    /// The point of the hills that is seen at a place in the frame.
    pub fn ground_at(&self, at: Vec2) -> DVec3 {
        let ray = self.ray(at);
        // No hill is steep enough for a step of this share of the height to pass through it.
        (0..128).fold(self.eye, |point, _| point + ray * 0.7 * (point.y - terrain::smooth_height(point.xz())))
    }

    /// How far the camera must slide along the ground to see `point` at a place in the frame.
    pub fn slide_to_see(&self, point: DVec3, at: Vec2) -> DVec2 {
        let ray = self.ray(at);
        let drop = (self.eye.y - point.y).max(CLEARANCE / 2.0);
        point.xz() - (self.eye + ray * drop / -ray.y).xz()
    }

    fn ray(&self, at: Vec2) -> DVec3 {
        let across = (self.below_horizon(at).as_dvec2() - 0.5) * self.frame.as_dvec2() / self.focal_px;
        (self.forward + self.right * across.x + self.down * across.y).normalize()
    }
}
