//! Sets a photo's caption as a picture: its title, its text and its credit, one below the other.

use anyhow::Result;
use glam::{UVec2, Vec3};

use super::detail::{DetailLayout, TALLEST_CAPTION};
use crate::math::{DESIGN_HEIGHT, colour, packing::pack_unorm_4x8};
use crate::picture::{Caption, Picture};
use crate::text::paragraph;

/// More than fits under any photo.
const MOST_CHARACTERS: usize = 1000;
const SMALLEST_TYPE_PX: f32 = 11.0;

struct Style {
    size: f32,
    weight: u16,
    colour: u32,
    space_above: f32,
}

const TITLE: Style = Style { size: 34.0, weight: 700, colour: 0xFFF4E4, space_above: 0.0 };
const TEXT: Style = Style { size: 24.0, weight: 400, colour: 0xE2D3C0, space_above: 12.0 };
const CREDIT: Style = Style { size: 18.0, weight: 400, colour: 0xA8957F, space_above: 12.0 };

/// The pixels are premultiplied. None where there is nothing to say.
pub fn typeset(caption: &Caption, frame: UVec2) -> Result<Option<Picture>> {
    let scale = frame.min_element() as f32 / DESIGN_HEIGHT;
    let width = DetailLayout::caption_width(frame).max(1.0);
    let mut rows: Vec<u32> = Vec::new();
    for (words, style) in [(&caption.title, TITLE), (&caption.text, TEXT), (&caption.credit, CREDIT)] {
        let printable = words.chars().map(|letter| if letter.is_control() && letter != '\n' { ' ' } else { letter });
        let words: String = printable.take(MOST_CHARACTERS).collect();
        if words.trim().is_empty() {
            continue;
        }
        let ink = paragraph(words.trim(), (style.size * scale).max(SMALLEST_TYPE_PX), style.weight, width)?;
        let blank_rows = if rows.is_empty() { 0 } else { (style.space_above * scale) as usize };
        rows.resize(rows.len() + blank_rows * frame.x as usize, 0);
        let indent = (frame.x as i32 - ink.size.x as i32) / 2;
        let places =
            (0..ink.size.y as i32).flat_map(|y| (0..frame.x as i32).map(move |x| glam::IVec2::new(x - indent, y)));
        rows.extend(places.map(|place| ink.pixel(place)).map(|pixel| {
            let own: Option<Vec3> = pixel.colour.map(colour::from_bytes);
            pack_unorm_4x8(
                own.unwrap_or(colour::from_hex(style.colour)).extend(1.0) * f32::from(pixel.coverage) / 255.0,
            )
        }));
    }
    let height = (rows.len() as u32 / frame.x).min((TALLEST_CAPTION * frame.y as f32) as u32);
    let rgba = rows.iter().take((height * frame.x) as usize).flat_map(|pixel| pixel.to_le_bytes()).collect();
    Ok((height > 0).then_some(Picture { size: frame.with_y(height), rgba }))
}
