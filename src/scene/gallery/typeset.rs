//! Sets captions and the interface's words as pictures.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use glam::{IVec2, UVec2, Vec2, Vec3};

use super::look::Look;
use crate::core::math::DESIGN_HEIGHT;
use crate::media::picture::{Caption, Picture};
use crate::media::text::{Artwork, Ink, Paragraph, Typography};

const SMALLEST_READABLE_PX: f32 = 11.0;
/// Shares of the stage's height: what a caption takes before its type shrinks, and what it takes before the type goes
/// under the readable size.
const USUAL_ROOM: f32 = 0.45;
const MOST_ROOM: f32 = 0.8;
/// In ems: a line that is easy to read, and the widest.
const LINE_WIDTHS: [f32; 2] = [50.0, 75.0];
const SHRINKING_STEP: f32 = 0.94;
/// By now, any caption within the limit has fitted any frame that can show letters.
const MOST_STEPS: usize = 60;
const MOST_LINE_CHARACTERS: usize = 70;

/// Sizes are ems of the text size.
struct Style {
    size: f32,
    weight: u16,
    faintness: f32,
}

const TITLE: Style = Style { size: 34.0 / 24.0, weight: 700, faintness: 0.0 };
const TEXT: Style = Style { size: 1.0, weight: 400, faintness: 0.12 };
const CREDIT: Style = Style { size: 0.75, weight: 400, faintness: 0.3 };
const SPACE_BETWEEN: f32 = 0.5;

/// What all text depends on, besides its words.
#[derive(Clone, PartialEq)]
pub struct Lettering {
    pub font: Option<PathBuf>,
    pub language: Arc<str>,
    /// In design pixels.
    pub text_size: f32,
    pub look: Look,
}

/// One line of text.
pub struct Line {
    pub picture: Picture,
    /// Its baseline, in pixels from the top.
    pub baseline: f32,
}

impl Lettering {
    pub fn line(&self, words: &str, size_px: f32, weight: u16, colour: Vec3) -> Result<Option<Line>> {
        let Some(paragraph) = self.paragraph(&words.replace('\n', " "), MOST_LINE_CHARACTERS, weight)? else {
            return Ok(None);
        };
        let artwork = paragraph.wrapped(f32::INFINITY);
        let ink = artwork.rasterize(size_px)?;
        let picture = Picture { size: ink.size, rgba: pixels(&ink, ink.size.x, colour).collect() };
        Ok(Some(Line { picture, baseline: artwork.baseline() * size_px + Ink::MARGIN as f32 }))
    }

    /// Its title, text and credit, one below the other. None where there is nothing to say.
    pub fn caption(&self, caption: &Caption, frame: UVec2, stage: Vec2) -> Result<Option<Picture>> {
        let mut parts = Vec::new();
        for (words, style) in [(&caption.title, TITLE), (&caption.text, TEXT), (&caption.credit, CREDIT)] {
            parts.extend(self.paragraph(words, Caption::MAX_CHARACTERS, style.weight)?.map(|it| (it, style)));
        }
        let blocks = fit(&parts, self.text_size * frame.min_element() as f32 / DESIGN_HEIGHT, stage);
        let inks = blocks.iter().map(|block| block.artwork.rasterize(block.size_px)).collect::<Result<Vec<_>>>()?;
        let width = inks.iter().map(|ink| ink.size.x).max().unwrap_or(1).min(frame.x);
        let mut rgba = Vec::new();
        for (block, ink) in blocks.iter().zip(&inks) {
            let blank_rows = if rgba.is_empty() { 0 } else { block.space_above_px() as usize };
            rgba.resize(rgba.len() + 4 * blank_rows * width as usize, 0);
            rgba.extend(pixels(ink, width, self.look.ink(block.style.faintness)));
        }
        let height = (rgba.len() as u32 / 4 / width).min(frame.y);
        rgba.truncate((4 * height * width) as usize);
        Ok((height > 0).then_some(Picture { size: UVec2::new(width, height), rgba }))
    }

    /// None for blank words. If the font has gone, the built-in one stands in.
    fn paragraph(&self, words: &str, most_characters: usize, weight: u16) -> Result<Option<Paragraph>> {
        let printable = words.chars().map(|letter| if letter.is_control() && letter != '\n' { ' ' } else { letter });
        let cut = (words.chars().count() > most_characters).then_some('…');
        let words: String = printable.take(most_characters).chain(cut).collect();
        let language =
            Some(self.language.to_string()).filter(|tag| ["zh", "ja", "ko"].iter().any(|it| tag.starts_with(it)));
        let typography =
            Typography { font: self.font.clone(), weight: Some(weight), language, ..Typography::default() };
        let set = || {
            Paragraph::new(words.trim(), &typography).or_else(|error| {
                log::warn!("{error:#}");
                Paragraph::new(words.trim(), &Typography { weight: Some(weight), ..Typography::default() })
            })
        };
        (!words.trim().is_empty()).then(set).transpose()
    }
}

/// The rows of some ink, centred in a width, as bytes with straight alpha.
fn pixels(ink: &Ink, width: u32, colour: Vec3) -> impl Iterator<Item = u8> {
    let (indent, plain) =
        ((width as i32 - ink.size.x as i32) / 2, (colour * 255.0).round().to_array().map(|it| it as u8));
    let places = (0..ink.size.y as i32).flat_map(move |y| (0..width as i32).map(move |x| IVec2::new(x - indent, y)));
    places.map(|place| ink.pixel(place)).flat_map(move |pixel| {
        let [red, green, blue] = pixel.colour.unwrap_or(plain);
        [red, green, blue, pixel.coverage]
    })
}

/// One part of a caption, wrapped.
struct Block<'a> {
    artwork: Artwork,
    size_px: f32,
    style: &'a Style,
}

impl Block<'_> {
    fn space_above_px(&self) -> f32 {
        SPACE_BETWEEN / self.style.size * self.size_px
    }
}

/// The largest type at which all of the caption shows. A long one first gets smaller type, then wider lines and more of
/// the photo's room, and only then type that is hard to read.
fn fit(parts: &[(Paragraph, Style)], full_em: f32, stage: Vec2) -> Vec<Block<'_>> {
    let [usual_width, widest] = LINE_WIDTHS.map(|ems| stage.x.min(ems * full_em));
    let set = |em: f32, least_px: f32, width: f32| {
        let blocks = parts.iter().map(|(paragraph, style)| {
            let size_px = (style.size * em).max(least_px);
            Block { artwork: paragraph.wrapped(width / size_px), size_px, style }
        });
        Vec::from_iter(blocks)
    };
    let shrinking =
        |from: f32| std::iter::successors(Some(from), |value| Some(value * SHRINKING_STEP)).take(MOST_STEPS);
    let readable_px = SMALLEST_READABLE_PX.max(CREDIT.size * full_em * 0.9);
    let readable = shrinking(full_em).take_while(|&em| em == full_em || em >= readable_px);
    let tries = readable.map(|em| (set(em, readable_px, usual_width), USUAL_ROOM));
    let last_tries = shrinking(readable_px).map(|em| (set(em, em, widest), MOST_ROOM));
    let height =
        |block: &Block| block.artwork.ink_size().y * block.size_px + block.space_above_px() + 2.0 * Ink::MARGIN as f32;
    let mut fitted = Vec::new();
    for (blocks, room) in tries.chain(last_tries) {
        fitted = blocks;
        if fitted.iter().map(height).sum::<f32>() <= room * stage.y {
            break;
        }
    }
    fitted
}
