//! A wall's test pattern: each monitor's number and name, under lines that run straight on if the bezels are right.

use std::rc::Rc;

use anyhow::Result;
use glam::{IVec2, UVec2, Vec2, Vec3};

use crate::core::layout::UiVertex;
use crate::core::math::packing::{pack_unorm_2x16, pack_unorm_4x8};
use crate::core::math::{PixelRect, colour};
use crate::engine::Playback;
use crate::gpu::{Buffer, Format};
use crate::media::text::{Artwork, Typography};
use crate::render::{Overlay, UiMesh};
use crate::show::Wall;

/// `monitor` is the size of an upright one.
pub fn overlay(playback: &mut Playback, wall: &Wall, monitor: UVec2) -> Result<Overlay> {
    let (frame, pixels) = (wall.frame(monitor), pixels(wall, monitor)?);
    let texture = playback.submit(|commands| {
        commands.texture("test pattern", frame, Format::R8G8B8A8_UNORM, &[bytemuck::cast_slice(&pixels)])
    })?;
    let corner = |uv: Vec2| UiVertex { pixel: uv * frame.as_vec2(), uv: pack_unorm_2x16(uv), colour: u32::MAX };
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::Y, Vec2::X, Vec2::ONE].map(corner);
    let vertices = Buffer::filled(playback.gpu(), "test pattern", bytemuck::cast_slice(&corners))?;
    Ok(Overlay::UiMesh(Rc::new(UiMesh {
        vertices,
        texture: Rc::new(texture),
        batches: vec![(0..6, PixelRect::covering(frame))],
    })))
}

fn pixels(wall: &Wall, monitor: UVec2) -> Result<Vec<u32>> {
    let frame = wall.frame(monitor);
    let mut pixels = vec![0; frame.element_product() as usize];
    for (place, (name, _)) in wall.monitors.iter().enumerate() {
        let part = wall.part(place, monitor);
        let (size, unit) = (part.size(), part.size().min_element() as f32);
        let words = Artwork::from_text(&format!("{}\n{name}", place + 1), &Typography::default())?;
        let ink = words.rasterize((0.6 * size.as_vec2() / words.ink_size()).min_element())?;
        let background = colour::turn_hue(colour::from_hex(0x6B2A14), 1.1 * place as f32);
        for pixel in (part.min.y..part.max.y).flat_map(|y| (part.min.x..part.max.x).map(move |x| IVec2::new(x, y))) {
            let (from_middle, pitch) = (pixel.as_vec2() + 0.5 - frame.as_vec2() / 2.0, unit / 3.0);
            let diagonals = [from_middle.x + from_middle.y, from_middle.x - from_middle.y];
            let to_line =
                diagonals.map(|it| (it - (it / pitch).round() * pitch).abs()).into_iter().fold(f32::MAX, f32::min);
            let to_edge = (pixel - part.min).min(part.max - 1 - pixel).min_element();
            let letter = ink.pixel(pixel - part.min - (size.as_ivec2() - ink.size.as_ivec2()) / 2).coverage;
            let white =
                (0.45 * (2.2 - to_line).clamp(0.0, 1.0)).max(f32::from(to_edge < 2)).max(f32::from(letter) / 255.0);
            pixels[(pixel.y * frame.x as i32 + pixel.x) as usize] =
                pack_unorm_4x8(background.lerp(Vec3::ONE, white).extend(1.0));
        }
    }
    Ok(pixels)
}
