//! Sets a photo's caption as a picture: its title, its text and its credit, one below the other.

use anyhow::Result;
use glam::{UVec2, Vec3};

use super::detail::DetailLayout;
use crate::core::math::{DESIGN_HEIGHT, colour, packing::pack_unorm_4x8};
use crate::media::picture::{Caption, Picture};
use crate::media::text::{Artwork, Ink, Paragraph};

const SMALLEST_READABLE_PX: f32 = 11.0;
/// Shares of the frame's height: what a caption takes before its type shrinks, and what it takes before the type goes
/// under the readable size.
const USUAL_ROOM: f32 = 0.4;
const MOST_ROOM: f32 = 0.7;
const SHRINKING_STEP: f32 = 0.94;
/// By now, any caption within the limit has fitted any frame that can show letters.
const MOST_STEPS: usize = 60;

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
    let mut parts = Vec::new();
    for (words, style) in [(&caption.title, TITLE), (&caption.text, TEXT), (&caption.credit, CREDIT)] {
        let printable = words.chars().map(|letter| if letter.is_control() && letter != '\n' { ' ' } else { letter });
        let cut = (words.chars().count() > Caption::MAX_CHARACTERS).then_some('…');
        let words: String = printable.take(Caption::MAX_CHARACTERS).chain(cut).collect();
        if !words.trim().is_empty() {
            parts.push((Paragraph::new(words.trim(), style.weight)?, style));
        }
    }
    let mut rows: Vec<u32> = Vec::new();
    for Block { artwork, size_px, space_above_px, style } in fit(&parts, frame) {
        let ink = artwork.rasterize(size_px)?;
        let blank_rows = if rows.is_empty() { 0 } else { space_above_px as usize };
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
    let height = (rows.len() as u32 / frame.x).min(frame.y);
    let rgba = rows.iter().take((height * frame.x) as usize).flat_map(|pixel| pixel.to_le_bytes()).collect();
    Ok((height > 0).then_some(Picture { size: frame.with_y(height), rgba }))
}

/// One part of a caption, wrapped.
struct Block<'a> {
    artwork: Artwork,
    size_px: f32,
    space_above_px: f32,
    style: &'a Style,
}

/// The largest type at which all of the caption shows. A long one first gets smaller type, then wider lines and more of
/// the photo's room, and only then type that is hard to read.
fn fit(parts: &[(Paragraph, Style)], frame: UVec2) -> Vec<Block<'_>> {
    let full_scale = frame.min_element() as f32 / DESIGN_HEIGHT;
    let [usual_width, widest] = DetailLayout::caption_widths(frame);
    let set = |scale: f32, least_px: f32, width: f32| {
        let blocks = parts.iter().map(|(paragraph, style)| {
            let size_px = (style.size * scale).max(least_px);
            let space_above_px = style.space_above / style.size * size_px;
            Block { artwork: paragraph.wrapped(width / size_px), size_px, space_above_px, style }
        });
        Vec::from_iter(blocks)
    };
    let shrinking =
        |from: f32| std::iter::successors(Some(from), |value| Some(value * SHRINKING_STEP)).take(MOST_STEPS);
    let readable_px = SMALLEST_READABLE_PX.max(CREDIT.size * full_scale * 0.9);
    let readable = shrinking(full_scale).take_while(|&scale| scale == full_scale || TEXT.size * scale >= readable_px);
    let tries = readable.map(|scale| (set(scale, readable_px, usual_width), USUAL_ROOM));
    let last_tries = shrinking(readable_px).map(|size_px| (set(size_px / TEXT.size, size_px, widest), MOST_ROOM));
    let height =
        |block: &Block| block.artwork.ink_size().y * block.size_px + block.space_above_px + 2.0 * Ink::MARGIN as f32;
    let mut fitted = Vec::new();
    for (blocks, room) in tries.chain(last_tries) {
        fitted = blocks;
        if fitted.iter().map(height).sum::<f32>() <= room * frame.y as f32 {
            break;
        }
    }
    fitted
}
