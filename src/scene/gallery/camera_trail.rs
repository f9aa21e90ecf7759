//! Where the camera was a moment ago, for motion blur that is the same at any frame rate.

use std::collections::VecDeque;

use glam::{Mat4, Vec2};

use super::camera_view::CameraView;
use crate::core::math::DESIGN_HEIGHT;

/// Longer than the gap between a pointer's events, so that a drag has a steady speed.
const TICKS: usize = 5;
/// Ground that crosses fewer design pixels a second than this leaves whole trails without any blur.
const LEAST_SPEED: f32 = 150.0;

/// The camera at the latest ticks, with their times.
#[derive(Default)]
pub struct CameraTrail(VecDeque<(f64, CameraView)>);

impl CameraTrail {
    pub fn push(&mut self, time: f64, camera_view: CameraView) {
        self.0.truncate(TICKS - 1);
        self.0.push_front((time, camera_view));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The earlier camera's matrix for positions that are relative to the present eye, and its age; none if it is slow.
    pub fn earlier(&self, time: f64, now: &CameraView) -> Option<(Mat4, f32)> {
        let (then, earlier) = self.0.get(TICKS - 1)?;
        let (seconds, frame) = ((time - then) as f32, now.frame.as_vec2());
        let moved_px = |at: Vec2| earlier.project(now.point_at(at, now.distance())).0.distance(at * frame);
        let fastest =
            [Vec2::splat(0.5), Vec2::new(0.2, 0.8), Vec2::splat(0.8)].map(moved_px).into_iter().fold(0.0, f32::max);
        let shift = Mat4::from_translation((now.eye - earlier.eye).as_vec3());
        (fastest * DESIGN_HEIGHT / frame.y > LEAST_SPEED * seconds)
            .then(|| (earlier.eye_relative_to_clip() * shift, seconds))
    }
}
