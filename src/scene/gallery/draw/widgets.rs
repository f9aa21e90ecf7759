//! Draws the controls, and the labels in the landscape.

use anyhow::Result;
use glam::{Vec2, Vec3, Vec4, vec2};

use super::sprites::{self, premultiplied};
use super::texts::{TextKey, Texts};
use crate::core::math::{DESIGN_HEIGHT, Rect};
use crate::gpu::DrawPass;
use crate::scene::gallery::look::Look;
use crate::scene::gallery::view::{GalleryView, LabelView};
use crate::scene::gallery::widget::{Icon, Plate, Widget};

/// Labels are set at this size in design pixels, and scaled from there.
const LABEL_SIZE: f32 = 130.0;
const LABEL_OPACITY: f32 = 0.8;

// Ems.
const ICON_ROOM: f32 = 2.1;
const PADDING: f32 = 0.8;
const STROKE: f32 = 0.1;
/// From the middle of a line down to its baseline.
const BASELINE: f32 = 0.36;

pub fn texts_of<'a>(view: &'a GalleryView, look: &'a Look) -> impl Iterator<Item = TextKey> + 'a {
    let labels = view.labels.iter().map(|label| label_key(view, label, look));
    labels.chain(view.widgets.iter().filter_map(|widget| widget_key(widget, look)))
}

pub fn draw_labels(pass: &DrawPass, view: &GalleryView, texts: &Texts, look: &Look) -> Result<()> {
    let opacity = LABEL_OPACITY * view.integrity * (1.0 - view.darkness) * (1.0 - view.veil);
    for label in view.labels.iter().filter(|_| opacity > 0.0) {
        let key = label_key(view, label, look);
        let Some(text) = texts.get(&key) else { continue };
        let size = text.image.size.as_vec2();
        let scale = (label.size_px / key.size_px()).min(label.widest_px / size.x);
        let min = label.screen - vec2(size.x / 2.0, text.baseline) * scale;
        sprites::text(pass, &text.image, Rect { min, max: min + size * scale }, opacity * label.opacity)?;
    }
    Ok(())
}

pub fn draw(pass: &DrawPass, view: &GalleryView, texts: &Texts, look: &Look) -> Result<()> {
    view.widgets.iter().try_for_each(|widget| draw_widget(pass, view, widget, texts, look))
}

fn label_key(view: &GalleryView, label: &LabelView, look: &Look) -> TextKey {
    TextKey::new(
        &label.text,
        LABEL_SIZE * view.frame.min_element() as f32 / DESIGN_HEIGHT,
        look.ink(0.0).lerp(look.node, 0.6),
        true,
    )
}

fn widget_key(widget: &Widget, look: &Look) -> Option<TextKey> {
    Some(TextKey::new(widget.text.as_ref()?, widget.text_px, ink(widget, look), false))
}

fn ink(widget: &Widget, look: &Look) -> Vec3 {
    if widget.plate == Plate::Chosen { look.background } else { look.ink(0.0) }
}

fn draw_widget(pass: &DrawPass, view: &GalleryView, widget: &Widget, texts: &Texts, look: &Look) -> Result<()> {
    let &Widget { rect, plate, icon, text_px: em, opacity, .. } = widget;
    let text = widget_key(widget, look).and_then(|key| texts.get(&key));
    let [left, right] = [if icon.is_some() { ICON_ROOM } else { PADDING }, PADDING].map(|ems| ems * em);
    let natural = text.map_or(Vec2::ZERO, |text| text.image.size.as_vec2());
    let scale = ((rect.size().x - left - right) / natural.x).clamp(0.05, 1.0);
    let content = Rect::around(rect.centre(), rect.size().with_x(left + natural.x * scale + right));

    let hairline = (0.055 * em).max(1.0);
    let (area, fill, outline) = match plate {
        Plate::Label if text.is_none() => return Ok(()),
        Plate::Label => (content.grown(-0.2 * em), premultiplied(look.background, 0.66), Vec4::ZERO),
        Plate::Button => (rect, premultiplied(look.background, 0.74), premultiplied(look.node, 0.5)),
        Plate::Chosen => (rect, look.node.extend(1.0), Vec4::ZERO),
        Plate::Panel => (rect, premultiplied(look.background, 0.8), premultiplied(look.node, 0.16)),
    };
    let corner_radius = (area.size().y / 2.0).min(1.75 * em);
    sprites::plate(pass, area, corner_radius, fill * opacity, (outline * opacity, hairline))?;
    if let Some(text) = text {
        let min = vec2(content.min.x + left, rect.centre().y + (BASELINE * em - text.baseline) * scale).round();
        sprites::text(pass, &text.image, Rect { min, max: min + natural * scale }, opacity)?;
    }
    let Some(icon) = icon else { return Ok(()) };
    let middle = if widget.text.is_some() { vec2(content.min.x + 1.25 * em, rect.centre().y) } else { rect.centre() };
    draw_icon(pass, view, icon, (middle, em), premultiplied(ink(widget, look), opacity), look)
}

fn draw_icon(
    pass: &DrawPass,
    view: &GalleryView,
    icon: Icon,
    (middle, em): (Vec2, f32),
    colour: Vec4,
    look: &Look,
) -> Result<()> {
    let width = (STROKE * em).max(1.0);
    let disc = |at: Vec2, radius: f32| Rect::around(middle + at * em, Vec2::splat(2.0 * radius * em));
    let lines: &[[f32; 4]] = match icon {
        Icon::Previous => &[[0.15, -0.4, -0.25, 0.0], [0.15, 0.4, -0.25, 0.0]],
        Icon::Next => &[[-0.15, -0.4, 0.25, 0.0], [-0.15, 0.4, 0.25, 0.0]],
        Icon::Cross => &[[-0.33, -0.33, 0.33, 0.33], [-0.33, 0.33, 0.33, -0.33]],
        Icon::Tick => &[[-0.42, 0.03, -0.13, 0.32], [-0.13, 0.32, 0.42, -0.3]],
        Icon::Magnifier => {
            sprites::plate(pass, disc(Vec2::splat(-0.08), 0.35), 0.35 * em, Vec4::ZERO, (colour, width))?;
            &[[0.17, 0.17, 0.4, 0.4]]
        }
        Icon::Light => {
            let pulse = (std::f64::consts::TAU * (view.shimmer_time() * 0.5).fract()).sin() as f32;
            sprites::halo(pass, disc(Vec2::ZERO, 0.9 + 0.2 * pulse), premultiplied(look.node, colour.w))?;
            let core = if look.is_light() { premultiplied(look.node, colour.w) } else { colour };
            return sprites::plate(pass, disc(Vec2::ZERO, 0.2), 0.2 * em, core, (Vec4::ZERO, 0.0));
        }
    };
    lines.iter().try_for_each(|&[x0, y0, x1, y1]| {
        sprites::stroke(pass, [vec2(x0, y0), vec2(x1, y1)].map(|end| middle + end * em), width, colour)
    })
}
