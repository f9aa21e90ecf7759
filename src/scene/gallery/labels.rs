//! The bands' names, which stand in the landscape in rows.

use std::sync::Arc;

use glam::{DVec2, DVec3, FloatExt, IVec2};

use super::arrangement::Arrangement;
use super::camera::HOME;
use super::camera_view::CameraView;
use super::phrases;
use super::sites::Sites;
use super::terrain;
use super::view::LabelView;

// World units.
const ROW_SPACING: f64 = 700.0;
/// One row is this far behind the place where the opening flight lands.
const FIRST_ROW: f64 = 260.0;
const TYPE_SIZE: f32 = 40.0;
const HEIGHT: f64 = 26.0;
/// Shares of the camera's distance: a label fades in between the last two, and out between the first two.
const DEPTHS: [f32; 4] = [0.8, 1.3, 1.9, 2.6];
/// Added to the last two, so that the near view always has a row.
const FURTHER: f32 = 560.0;

/// One for each band, from left to right; empty for photos with no date or tag.
#[derive(Default)]
pub struct Labels(Vec<Arc<str>>);

impl Labels {
    pub fn new(arrangement: &Arrangement, language: &str) -> Self {
        Self(
            arrangement
                .groups()
                .map(|group| phrases::name_of(group, &arrangement.catalogue, language).into())
                .collect(),
        )
    }

    /// Adds those in view, far to near.
    pub fn show(&self, camera_view: &CameraView, arrangement: &Arrangement, sites: &Sites, views: &mut Vec<LabelView>) {
        if self.0.is_empty() {
            return;
        }
        let (grid, [gone, whole, fading, unseen]) =
            (arrangement.grid(sites), DEPTHS.map(|it| it * camera_view.distance()));
        let [min, max] = camera_view.ground_bounds(unseen + FURTHER, 0.5);
        let index_at = |ground: DVec2| {
            IVec2::new(
                grid.band_at(sites.plot_at(ground).x),
                ((ground.y - HOME.y + FIRST_ROW) / ROW_SPACING).floor() as i32,
            )
        };
        let (first, last) = (index_at(min), index_at(max));
        for (band, row) in (first.x..=last.x).flat_map(|band| (first.y..=last.y).map(move |row| (band, row))) {
            let x = f64::from(grid.middle_of(band)) * sites.plot_size();
            let ground = DVec2::new(x, HOME.y - FIRST_ROW + f64::from(row) * ROW_SPACING);
            let (screen, depth) = camera_view.project(DVec3::new(x, terrain::smooth_height(ground) + HEIGHT, ground.y));
            let opacity = depth.smoothstep(gone, whole) * (1.0 - (depth - FURTHER).smoothstep(fading, unseen));
            let (text, scale) =
                (&self.0[band.rem_euclid(self.0.len() as i32) as usize], camera_view.focal_px as f32 / depth);
            let widest_px = 0.8 * grid.width() as f32 * sites.plot_size() as f32 * scale;
            if opacity > 0.0 && !text.is_empty() && camera_view.shows(screen, -0.5) {
                views.push(LabelView { text: text.clone(), screen, size_px: TYPE_SIZE * scale, widest_px, opacity });
            }
        }
        views.sort_unstable_by(|a, b| a.size_px.total_cmp(&b.size_px));
    }
}
