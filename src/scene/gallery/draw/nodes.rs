//! Draws the nodes in the order that the gallery gives: far to near, then the hovered one, then the open one.

use anyhow::Result;
use glam::{FloatExt, IVec2, Vec2, Vec4};

use super::photos::{FullSizeTexture, Photos};
use crate::core::layout::{CaptionSprite, NodeSprite};
use crate::core::math::{Curve, PixelRect, Random, Rect};
use crate::gpu::{Bind, Blend, DrawPass, Image, Program, Shader, shaders};
use crate::render::Overlay;
use crate::scene::gallery::{DetailLayout, GalleryView, NodeView};

/// How much of the scene an open photo's veil hides.
const VEIL_OPACITY: f32 = 0.8;
const EROSION_CYCLES_PER_SECOND: f64 = 0.06;
/// A halo is this much wider than its node.
const HALO_SPREAD: f32 = 1.2;

pub fn draw(pass: &DrawPass, view: &GalleryView, photos: &Photos) -> Result<()> {
    if pass.is_dry_run() {
        let shaders = [&shaders::NODE_FRAG_THUMBNAIL, &shaders::NODE_FRAG_WHOLE, &shaders::CAPTION_FRAG];
        let binds = [Bind::Image(&photos.thumbnails)];
        return shaders.into_iter().try_for_each(|shader| pass.draw(&over(shader), &binds, &(), pass.frame, 1));
    }
    let first_open = view.nodes.iter().position(|node| node.detail > 0.0);
    for (index, node) in view.nodes.iter().enumerate().filter(|(_, node)| node.visibility > 0.0) {
        if first_open == Some(index) {
            let openness: f32 = view.nodes.iter().map(|node| node.detail).sum();
            Overlay::Flat { area: pass.frame, colour: Vec4::W * VEIL_OPACITY * openness.min(1.0) }.draw(pass)?;
        }
        let mut node = *node;
        if view.reduces_motion && node.detail > 0.0 {
            // The disc fades out where it is, while the photo fades in at its full size.
            let visibility = node.visibility * (1.0 - node.detail);
            draw_thumbnail(pass, view, &NodeView { detail: 0.0, visibility, ..node }, photos)?;
            node = NodeView { detail: 1.0, hover: 1.0, visibility: node.detail, ..node };
        }
        match photos.whole(node.photo).filter(|_| node.detail > 0.0) {
            Some(whole) => draw_full_size(pass, view, &node, whole)?,
            None => draw_thumbnail(pass, view, &node, photos)?,
        }
    }
    if view.darkness > 0.0 {
        Overlay::Flat { area: pass.frame, colour: Vec4::W * view.darkness }.draw(pass)
    } else {
        Ok(())
    }
}

/// Paper glows; a photo does not.
pub fn draw_halos(pass: &DrawPass, view: &GalleryView) -> Result<()> {
    if pass.is_dry_run() {
        return pass.draw(&over(&shaders::HALO_FRAG), &[], &(), pass.frame, 1);
    }
    let scale = pass.frame.size().as_vec2() / view.frame.as_vec2();
    for node in &view.nodes {
        let sprite = NodeSprite {
            centre: node.screen * scale,
            half_size: node.radius_px * scale,
            visibility: node.visibility * (1.0 - 0.8 * node.hover) * (1.0 - node.detail),
            ..bytemuck::Zeroable::zeroed()
        };
        if sprite.visibility > 0.0 {
            pass.draw(&over(&shaders::HALO_FRAG), &[], &sprite, area(pass, &sprite, HALO_SPREAD), 1)?;
        }
    }
    Ok(())
}

fn draw_thumbnail(pass: &DrawPass, view: &GalleryView, node: &NodeView, photos: &Photos) -> Result<()> {
    let (layer, presence) =
        photos.thumbnail(node.photo).map_or((0, 0.0), |(layer, it)| (layer, it.presence(view.time)));
    let sprite = sprite(view, node, &DetailLayout::new(view.frame, 1.0, 0.0, node));
    let sprite = NodeSprite { layer: layer as f32, photo: node.hover * presence, ..sprite };
    draw_sprite(pass, &shaders::NODE_FRAG_THUMBNAIL, &photos.thumbnails, &sprite)
}

fn draw_full_size(pass: &DrawPass, view: &GalleryView, node: &NodeView, whole: &FullSizeTexture) -> Result<()> {
    // One that arrives late unfolds from the square that stood in for it.
    let presence = Curve::Smoothstep.at(whole.resident.presence(view.time));
    let shape = whole.image.size.as_vec2();
    let caption_height = whole.caption_image.as_ref().map_or(0.0, |caption_image| caption_image.size.y as f32);
    let layout = DetailLayout::new(view.frame, 1.0.lerp(shape.x / shape.y, presence), caption_height * presence, node);

    let sprite = NodeSprite { crop: layout.crop(shape), ..sprite(view, node, &layout) };
    draw_sprite(pass, &shaders::NODE_FRAG_WHOLE, &whole.image, &sprite)?;
    let Some(caption_image) = &whole.caption_image else { return Ok(()) };
    let corner = layout.caption_top.as_ivec2() - IVec2::X * (caption_image.size.x / 2) as i32;
    let caption = CaptionSprite { corner, opacity: layout.caption_opacity * presence * node.visibility };
    let within = PixelRect { min: corner, max: corner + caption_image.size.as_ivec2() };
    pass.draw(&over(&shaders::CAPTION_FRAG), &[Bind::Texels(caption_image)], &caption, within, 1)
}

fn sprite(view: &GalleryView, node: &NodeView, layout: &DetailLayout) -> NodeSprite {
    NodeSprite {
        centre: layout.centre,
        half_size: layout.size / 2.0,
        crop: Vec2::ONE,
        corner_radius: layout.corner_radius,
        detail: node.detail,
        photo: node.hover,
        visibility: node.visibility,
        layer: 0.0,
        erosion_time: (view.shimmer_time() * EROSION_CYCLES_PER_SECOND).fract() as f32,
        seed: Random::new(node.cell.x as u64, node.cell.y as u64).unit().to_bits(),
    }
}

fn draw_sprite(pass: &DrawPass, shader: &'static Shader, photo: &Image, sprite: &NodeSprite) -> Result<()> {
    pass.draw(&over(shader), &[Bind::Image(photo)], sprite, area(pass, sprite, 1.0), 1)
}

fn area(pass: &DrawPass, sprite: &NodeSprite, spread: f32) -> PixelRect {
    Rect::around(sprite.centre, sprite.half_size * 2.0 * spread).pixels(1.0, pass.frame.size())
}

fn over(fragment: &'static Shader) -> Program {
    Program::fullscreen(fragment, 0, Blend::Over)
}
