//! The one piece of HTML that is drawn: the CSS conic gradient in which Figma exports its angular gradients.

use anyhow::{Context, Result};
use color::Srgb;
use glam::{UVec2, Vec2, Vec4};
use roxmltree::Node;

use super::{UNSUPPORTED_HINT, css, values};
use crate::media::picture::Picture;

const SIDE: u32 = 1024;
/// Without any of these, or any text, HTML shows nothing. Figma's background blur is such a one.
const PAINTING_PROPERTIES: [&str; 4] = ["background", "border-", "box-shadow", "outline"];

/// The picture that fills a `foreignObject`; none if it shows nothing.
pub fn draw_html(object: Node) -> Result<Option<Picture>> {
    let elements = Vec::from_iter(object.descendants().skip(1).filter(Node::is_element));
    let styles =
        Vec::from_iter(elements.iter().flat_map(|it| css::declarations(it.attribute("style").unwrap_or_default())));
    let paints = Vec::from_iter(styles.iter().filter(|it| {
        it.name == "border"
            || it.name != "border-radius" && PAINTING_PROPERTIES.iter().any(|name| it.name.starts_with(name))
    }));
    let is_only_boxes = elements.iter().all(|it| it.tag_name().name() == "div" && !it.has_attribute("class"))
        && object.descendants().filter(Node::is_text).all(|it| it.text().unwrap_or_default().trim().is_empty());
    let picture = || match paints[..] {
        _ if !is_only_boxes => None,
        [] => Some(None),
        [paint] => {
            let opacity =
                styles.iter().rfind(|it| it.name == "opacity").map_or(Some(1.0), |it| it.value.parse().ok())?;
            let [width, height] = ["width", "height"].map(|side| object.attribute(side)?.parse().ok());
            draw_gradient(
                paint.value.strip_prefix("conic-gradient(")?.strip_suffix(')')?,
                Vec2::new(width?, height?),
                opacity,
            )
            .map(Some)
        }
        _ => None,
    };
    picture().with_context(|| format!("it has HTML in a <foreignObject>, which is not drawn: {UNSUPPORTED_HINT}"))
}

fn draw_gradient(arguments: &str, size: Vec2, opacity: f32) -> Option<Picture> {
    let mut items = values::list(arguments);
    let has_start = items.first()?.starts_with("from ");
    let start = if has_start { turns(items.remove(0)[5..].trim_end_matches(" at 50% 50%"))? } else { 0.0 };
    let stops = stops(&items)?;
    let pixel = |index: u32| {
        let offset = ((UVec2::new(index % SIDE, index / SIDE).as_vec2() + 0.5) / SIDE as f32 - 0.5) * size;
        // Clockwise from the top.
        let turn = (offset.x.atan2(-offset.y) / std::f32::consts::TAU - start).rem_euclid(1.0);
        let next = stops.partition_point(|(at, _)| *at <= turn);
        let ((from, first), (to, second)) = (stops[next.saturating_sub(1)], stops[next.min(stops.len() - 1)]);
        let mixed = first.lerp(second, if to > from { (turn - from) / (to - from) } else { 0.0 });
        let straight = (mixed.truncate() / mixed.w.max(f32::EPSILON)).extend(mixed.w * opacity);
        (straight * 255.0).round().to_array().map(|channel| channel as u8)
    };
    Some(Picture { size: UVec2::splat(SIDE), rgba: (0..SIDE * SIDE).flat_map(pixel).collect() })
}

/// Each stop's place in turns, and its premultiplied colour. Those without a place are spread between their neighbours.
fn stops(items: &[&str]) -> Option<Vec<(f32, Vec4)>> {
    let mut stops = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let placed = item.rsplit_once(' ').and_then(|(colour, place)| Some((colour, Some(turns(place)?))));
        let (colour, place) =
            placed.unwrap_or((item, (index == 0).then_some(0.0).or((index + 1 == items.len()).then_some(1.0))));
        let colour =
            Vec4::from_array(values::colour(colour)?.to_alpha_color::<Srgb>().components).clamp(Vec4::ZERO, Vec4::ONE);
        stops.push((place, colour.with_w(1.0) * colour.w));
    }
    let mut before = f32::MIN;
    let place = |index: usize| {
        let (steps, next) = (1..).zip(&stops[index..]).find_map(|(steps, stop)| Some((steps, stop.0?.max(before))))?;
        before = if steps == 1 { next } else { before + (next - before) / steps as f32 };
        Some((before, stops[index].1))
    };
    (0..stops.len()).map(place).collect::<Option<Vec<_>>>().filter(|stops| !stops.is_empty())
}

fn turns(angle: &str) -> Option<f32> {
    let units = [("deg", 360.0), ("%", 100.0), ("turn", 1.0), ("rad", std::f32::consts::TAU)];
    units.iter().find_map(|(unit, whole)| Some(angle.strip_suffix(unit)?.parse::<f32>().ok()? / whole))
}
