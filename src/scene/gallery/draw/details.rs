//! Draws a photo of the detail view, and its caption.

use anyhow::Result;
use glam::{FloatExt, Vec2};

use super::photos::Photos;
use super::sprites::{self, premultiplied};
use super::thumbnails::presence;
use crate::core::layout::{FIRST_LANDING, PhotoSprite, SETTLING};
use crate::core::math::Rect;
use crate::gpu::{Bind, DrawPass, Image, shaders};
use crate::scene::gallery::detail::DetailView;
use crate::scene::gallery::look::Look;
use crate::scene::gallery::view::GalleryView;

pub fn draw(pass: &DrawPass, view: &GalleryView, detail: &DetailView, photos: &Photos, look: &Look) -> Result<()> {
    let Some(whole) = photos.whole(detail.photo) else {
        // A light stands in while it loads.
        let light =
            Rect::around(detail.stage.centre() + Vec2::X * detail.slide, Vec2::splat(0.3 * detail.stage.size().y));
        return sprites::halo(pass, light, premultiplied(look.node, detail.formed * detail.opacity));
    };
    let layout = whole.layout(view.frame, detail);
    let opacity = detail.opacity * presence(whole.arrived, view.time);
    // With reduced motion there are no particles, and the photo fades in whole.
    let (formed, opacity) = if view.reduces_motion {
        (1.0, opacity * detail.formed.smoothstep(0.0, 0.6))
    } else {
        (detail.formed, opacity)
    };
    let draw = |image: &Image, area: Rect, corner_radius: f32| {
        let (centre, half_size) = (area.centre(), area.size() / 2.0);
        let speck = (view.frame.min_element() as f32 / 360.0).max(1.0);
        let sprite = PhotoSprite {
            backing: look.node.extend(1.0).into(),
            centre,
            half_size,
            corner_radius,
            formed,
            opacity,
            speck,
        };
        sprites::draw(pass, &shaders::PHOTO_FRAG, &[Bind::Image(image)], &sprite, area.grown(1.0))
    };
    if formed > FIRST_LANDING - SETTLING {
        draw(&whole.image, layout.photo, layout.corner_radius)?;
    }
    if let Some((part, image)) = whole.part.as_ref().filter(|_| detail.magnification > 1.0 && opacity * formed == 1.0) {
        let [min, max] = [part.shares().min, part.shares().max].map(|it| layout.photo.min + it * layout.photo.size());
        draw(image, Rect { min, max }, 0.0)?;
    }
    let Some(caption) = &whole.caption_image else { return Ok(()) };
    let corner = (layout.caption_top - Vec2::X * (caption.size.x / 2) as f32).round();
    let opacity = layout.caption_opacity * presence(whole.arrived, view.time);
    if opacity > 0.0 {
        sprites::text(pass, caption, Rect { min: corner, max: corner + caption.size.as_vec2() }, opacity)
    } else {
        Ok(())
    }
}
