//! Draws the nodes in the order that the gallery gives, and the light that they and the horizon give off.

use anyhow::Result;
use glam::{FloatExt, Vec2, Vec4};

use super::sprites::{self, premultiplied};
use super::thumbnails::Thumbnails;
use crate::core::layout::NodeSprite;
use crate::core::math::{Random, Rect};
use crate::gpu::{DrawPass, shaders};
use crate::scene::gallery::look::Look;
use crate::scene::gallery::view::{GalleryView, NodeView};

const EROSION_CYCLES_PER_SECOND: f64 = 0.06;
const BREATHS_PER_SECOND: f64 = 0.22;
/// A light's halo is this much wider than its disc, and a photo's rim of light this much.
const HALO_SPREADS: [f32; 2] = [5.5, 1.5];
const HALO_STRENGTH: f32 = 0.7;
/// The same for what becomes the wide glow.
const RADIANCE_SPREAD: f32 = 3.5;
const RADIANCE: f32 = 0.5;
/// The haze on the horizon: its height as a share of the frame's shorter side, and its strength.
const HAZE_HEIGHT: f32 = 0.62;
const HAZE: f32 = 0.17;

/// How much of a node shows, with all that dims it.
pub fn brightness(view: &GalleryView, node: &NodeView) -> f32 {
    let dimmed = if node.detail > 0.0 { node.detail.smoothstep(0.0, 0.3) } else { view.veil };
    node.visibility * (1.0 - view.darkness) * (1.0 - dimmed)
}

pub fn draw(pass: &DrawPass, view: &GalleryView, thumbnails: &Thumbnails, look: &Look) -> Result<()> {
    let shown = || view.nodes.iter().map(|node| (node, brightness(view, node))).filter(|&(_, it)| it > 0.0);
    let seed = |node: &NodeView| Random::new(node.cell.x as u64, node.cell.y as u64).unit();
    // All halos first, so that none lies over a photo.
    for (node, brightness) in shown() {
        let phase = (view.shimmer_time() * BREATHS_PER_SECOND).fract() as f32 + seed(node);
        let breath = 1.0 + 0.14 * (std::f32::consts::TAU * phase).sin() * (1.0 - node.photo_share());
        let spread = HALO_SPREADS[0].lerp(HALO_SPREADS[1], node.photo_share().sqrt()) * breath;
        let colour = premultiplied(
            look.node.lerp(look.ramp[2], if look.is_light() { 0.0 } else { 0.35 }),
            HALO_STRENGTH * brightness,
        );
        let colour = if look.is_light() { colour * 0.6 } else { colour.with_w(0.0) };
        sprites::halo(pass, Rect::around(node.screen, Vec2::splat(2.0 * spread * node.radius_px)), colour)?;
    }
    for (node, visibility) in shown() {
        let (image, layer, presence) = thumbnails.find(node.photo, view.time);
        let sprite = NodeSprite {
            rim: look.node.lerp(look.ink(0.0), if look.is_light() { 0.0 } else { 0.6 }).extend(1.0).into(),
            core: (if look.is_light() { look.node.extend(1.0) } else { Vec4::ONE }).into(),
            centre: node.screen,
            radius: node.radius_px,
            photo: node.photo_share().smoothstep(0.0, 0.9) * presence,
            visibility,
            layer,
            erosion_time: (view.shimmer_time() * EROSION_CYCLES_PER_SECOND).fract() as f32,
            seed: seed(node).to_bits(),
        };
        let area = Rect::around(node.screen, Vec2::splat(2.0 * node.radius_px + 2.0));
        sprites::draw(pass, &shaders::NODE_FRAG, &[image], &sprite, area)?;
    }
    Ok(())
}

/// A light glows; a photo hardly does.
pub fn draw_radiance(pass: &DrawPass, view: &GalleryView, look: &Look) -> Result<()> {
    let (frame, scale) = (view.frame.as_vec2(), pass.frame.size().y as f32 / view.frame.y as f32);
    let haze_size = Vec2::new(2.6 * frame.x, HAZE_HEIGHT * frame.min_element());
    let haze = Rect::around(Vec2::new(frame.x / 2.0, view.horizon_px + 0.12 * haze_size.y), haze_size);
    let strength = HAZE * view.integrity * (1.0 - view.darkness) * (1.0 - 0.6 * view.veil);
    sprites::halo(pass, haze.placed(scale, Vec2::ZERO), premultiplied(look.ramp[0].lerp(look.ramp[1], 0.3), strength))?;
    view.nodes.iter().try_for_each(|node| {
        let strength = RADIANCE * brightness(view, node) * (1.0 - 0.85 * node.photo_share());
        let spread = RADIANCE_SPREAD.lerp(1.5, node.photo_share());
        let area = Rect::around(node.screen * scale, Vec2::splat(2.0 * spread * node.radius_px * scale));
        sprites::halo(pass, area, premultiplied(look.node.lerp(look.ramp[2], 0.4), strength))
    })
}
