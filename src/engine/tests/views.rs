//! One playback in several views.

use glam::IVec2;

use super::*;
use crate::core::math::{PixelRect, Rotation};
use crate::scene::RenderMode;

#[test]
fn views_show_their_parts_of_one_frame_with_its_trails() {
    for show in [title("preset=embers path=compute"), gallery("path=raster")] {
        let [mut whole, mut parts] = [(); 2].map(|()| Harness::open(show.clone(), RenderMode::Export, false));
        let left = View { part: PixelRect { min: IVec2::ZERO, max: IVec2::new(200, 270) }, rotation: Rotation::None };
        let right = View {
            part: PixelRect { min: IVec2::new(200, 20), max: IVec2::new(480, 250) },
            rotation: Rotation::Quarter,
        };
        for time in [1.5, 1.55, 1.6] {
            let expected = whole.next(time);
            parts.playback.jump_to(time);
            for view in [left, right] {
                let canvas = Canvas::new(parts.playback.gpu(), view.rotation.rotated_size(view.part.size())).unwrap();
                parts.playback.draw(view, Target::Canvas(&canvas)).unwrap();
                for (place, pixel) in
                    Frame::new(view.rotation.rotated_size(view.part.size()), &parts.playback.read(&canvas).unwrap())
                        .placed()
                {
                    let source = view
                        .place_in_frame((place.as_vec2() + 0.5) / canvas.image.size.as_vec2(), expected.size)
                        * expected.size.as_vec2();
                    assert_eq!(pixel, expected.at(source.x as u32, source.y as u32), "{place} at {time}");
                }
            }
        }
    }
}
