//! The light that nodes cast on the ground: a list of lights, and a map that gives each patch of ground its nearest.

use bytemuck::Zeroable;
use glam::{DVec2, IVec2, Vec2, Vec3Swizzles};

use super::nodes::brightness;
use crate::core::layout::{LIGHT_MAP_SIDE, LIGHT_TEXEL, LightMap, Lights, MOST_LIGHTS};
use crate::scene::gallery::view::GalleryView;

const SIDE: i32 = LIGHT_MAP_SIDE as i32;
/// A light reaches this share of a plot, within these many world units.
const REACH_SHARE: f32 = 0.5;
const REACHES: [f32; 2] = [16.0, 44.0];

pub struct GroundLights {
    pub map: Box<LightMap>,
    pub lights: Box<Lights>,
    pub reach: f32,
    /// Where the eye is on the map, which repeats.
    pub eye_on_map: Vec2,
}

impl GroundLights {
    pub fn new() -> Self {
        Self {
            map: bytemuck::zeroed_box(),
            lights: Box::new(Lights::zeroed()),
            reach: REACHES[0],
            eye_on_map: Vec2::ZERO,
        }
    }

    /// Light 0 stays dark, for ground that has none.
    pub fn follow(&mut self, view: &GalleryView) {
        self.reach = (REACH_SHARE * view.plot_size).clamp(REACHES[0], REACHES[1]);
        self.eye_on_map = view.eye.xz().rem_euclid(DVec2::splat(f64::from(SIDE as f32 * LIGHT_TEXEL))).as_vec2();
        let (map, lights): (&mut [u8], _) = (bytemuck::bytes_of_mut(&mut *self.map), &mut self.lights.entries);
        map.fill(0);
        let lit = view.nodes.iter().rev().map(|node| (node, brightness(view, node))).filter(|&(_, it)| it > 0.0);
        for ((node, brightness), index) in lit.zip(1..MOST_LIGHTS as usize) {
            let position = (node.world - view.eye).as_vec3();
            lights[index] = position.extend(brightness).into();
            let on_map = position.xz() + self.eye_on_map;
            let [first, last] = [-self.reach, self.reach].map(|it| ((on_map + it) / LIGHT_TEXEL).floor().as_ivec2());
            for texel in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z))) {
                let middle = (texel.as_vec2() + 0.5) * LIGHT_TEXEL - self.eye_on_map;
                let strength =
                    |[x, _, z, power]: [f32; 4]| power * (1.0 - Vec2::new(x, z).distance(middle) / self.reach).max(0.0);
                let entry = &mut map[((texel.y & (SIDE - 1)) * SIDE + (texel.x & (SIDE - 1))) as usize];
                if strength(lights[index]) > strength(lights[usize::from(*entry)]) {
                    *entry = index as u8;
                }
            }
        }
    }
}
