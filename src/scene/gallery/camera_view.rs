//! The geometry of one camera pose: from the world to the frame and back.

use glam::camera::rh::{proj::vulkan, view::look_to_mat4};
use glam::{DVec2, DVec3, FloatExt, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::terrain;

const NEAR: f64 = 1.0;
/// The eye stays this far above the hills, which is well clear of their highest particles.
const CLEARANCE: f64 = 40.0;
const CUSHION: f64 = 16.0;
/// Flatter rays meet the ground deep in the fog or never, so nothing can be grabbed along them.
const SHALLOWEST_GRAB_DEGREES: f64 = 6.0;

/// What the zoom does to the camera: each pair is its value at 0 and at 1.
#[derive(Clone, Copy)]
pub struct Lens {
    /// From the eye to the target, in world units.
    distance: [f64; 2],
    pitch_degrees: [f64; 2],
    /// Vertical.
    fov_degrees: [f64; 2],
}

impl Lens {
    /// It stays low, so that the near view keeps its horizon.
    pub const GALLERY: Self = Self { distance: [760.0, 170.0], pitch_degrees: [18.0, 17.5], fov_degrees: [75.0, 50.0] };
    /// The one that the peers of the `terrain` benchmark use.
    pub const BENCHMARK: Self =
        Self { distance: [760.0, 180.0], pitch_degrees: [18.0, 55.0], fov_degrees: [75.0, 45.0] };

    pub fn distance(self, zoom: f64) -> f64 {
        self.distance[0].lerp(self.distance[1], zoom)
    }

    fn tan_half_fov(self, zoom: f64) -> f64 {
        (self.fov_degrees[0].lerp(self.fov_degrees[1], zoom).to_radians() / 2.0).tan()
    }
}

/// The zoom at which the ground at the target looks `scale` times as large as it does at `zoom`.
pub fn magnified(zoom: f64, scale: f64) -> f64 {
    let span = |zoom| Lens::GALLERY.distance(zoom) * Lens::GALLERY.tan_half_fov(zoom);
    let wanted = span(zoom) / scale.max(f64::EPSILON);
    // The span is nearly straight in the zoom, so a few of Newton's steps find it.
    (0..5).fold(zoom, |zoom, _| {
        let slope = (span(zoom + 1e-6) - span(zoom)) / 1e-6;
        (zoom + (wanted - span(zoom)) / slope).saturate()
    })
}

/// A camera at one instant.
#[derive(Clone, Copy)]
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
    pub fn new(lens: Lens, target: DVec3, zoom: f64, yaw_radians: f64, frame: UVec2) -> Self {
        // An upright frame sees wider and looks further down, or it would show a sliver of ground under much sky.
        let widening = (f64::from(frame.y) / f64::from(frame.x)).clamp(1.0, 3.0).powf(0.7);
        let pitch = (lens.pitch_degrees[0].lerp(lens.pitch_degrees[1], zoom).to_radians().tan() * widening).atan();
        let right = DVec3::new(yaw_radians.cos(), 0.0, yaw_radians.sin());
        let mut eye = target + (right.cross(DVec3::Y) * pitch.cos() + DVec3::Y * pitch.sin()) * lens.distance(zoom);
        let floor = terrain::smooth_height(eye.xz()) + CLEARANCE;
        // A smooth maximum, so that a hill lifts the eye without a jolt.
        eye.y = eye.y.max(floor) + (CUSHION - (eye.y - floor).abs()).max(0.0).powi(2) / (4.0 * CUSHION);
        let forward = (target - eye).normalize();
        let focal_px = f64::from(frame.y) / 2.0 / (lens.tan_half_fov(zoom) * widening);
        Self { target, eye, zoom, frame, focal_px, forward, right, down: forward.cross(right) }
    }

    pub fn eye_relative_to_clip(&self) -> Mat4 {
        let vertical_fov = 2.0 * self.tan_half_fov().atan();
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

    /// From the eye to the target.
    pub fn distance(&self) -> f32 {
        self.eye.distance(self.target) as f32
    }

    /// The row of pixels at which level ground would end.
    pub fn horizon_px(&self) -> f32 {
        (f64::from(self.frame.y) / 2.0 + self.focal_px * self.forward.y.asin().tan()) as f32
    }

    /// The corners of a rectangle of ground that holds all in view up to a depth, with a margin as in [`Self::shows`].
    pub fn ground_bounds(&self, depth: f32, margin: f32) -> [DVec2; 2] {
        let half = (self.frame.as_dvec2() / 2.0 + f64::from(margin * self.frame.min_element() as f32)) / self.focal_px;
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(x, y)| {
            (self.eye + (self.forward + self.right * half.x * x + self.down * half.y * y) * f64::from(depth)).xz()
        });
        [DVec2::min, DVec2::max].map(|outermost| corners.into_iter().fold(self.eye.xz(), outermost))
    }

    /// Whether a pixel is inside the frame by a share of its shorter side.
    pub fn shows(&self, pixel: Vec2, margin: f32) -> bool {
        let frame = self.frame.as_vec2();
        pixel.min(frame - pixel).min_element() >= margin * frame.min_element()
    }

    /// A place in the frame, moved down if it is too near the horizon to grab.
    pub fn below_horizon(&self, at: Vec2) -> Vec2 {
        let above_middle = (-self.forward.y).asin() - SHALLOWEST_GRAB_DEGREES.to_radians();
        let highest = 0.5 - 0.5 * above_middle.tan() / self.tan_half_fov();
        at.with_y(at.y.max(highest as f32))
    }

    /// The point of the hills that is seen at a place in the frame.
    pub fn ground_at(&self, at: Vec2) -> DVec3 {
        let ray = self.ray(at);
        // No hill is steep enough for a step of this share of the height to pass through it.
        (0..128).fold(self.eye, |point, _| point + ray * 0.7 * (point.y - terrain::smooth_height(point.xz())))
    }

    /// The point at a distance that is seen at a place in the frame, which must be below the horizon.
    pub fn point_at(&self, at: Vec2, distance: f32) -> DVec3 {
        self.eye + self.ray(at) * f64::from(distance)
    }

    /// How far the camera must slide along the ground to see `point` at a place in the frame.
    pub fn slide_to_see(&self, point: DVec3, at: Vec2) -> DVec2 {
        let ray = self.ray(at);
        let drop = (self.eye.y - point.y).max(CLEARANCE / 2.0);
        point.xz() - (self.eye + ray * drop / -ray.y).xz()
    }

    fn tan_half_fov(&self) -> f64 {
        f64::from(self.frame.y) / 2.0 / self.focal_px
    }

    fn ray(&self, at: Vec2) -> DVec3 {
        let across = (self.below_horizon(at).as_dvec2() - 0.5) * self.frame.as_dvec2() / self.focal_px;
        (self.forward + self.right * across.x + self.down * across.y).normalize()
    }
}
