//! Shapes text and sets it in lines. Lengths are in ems, with y downwards.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, ensure};
use cosmic_text::fontdb::ID;
use cosmic_text::{Buffer, FeatureTag, Font, LayoutGlyph, LayoutRun, Metrics, Shaping};
use glam::Vec2;
use unicode_script::{Script, UnicodeScript};

use super::fallback::FontSet;
use super::{Align, Typography};

/// The longest text, in Unicode code points.
pub const MAX_CHARACTERS: usize = 10_000;

/// Besides `\n`. cosmic-text panics if one of these separates directions inside a line.
const LINE_BREAKS: [char; 9] = ['\r', '\x0B', '\x0C', '\x1C', '\x1D', '\x1E', '\u{85}', '\u{2028}', '\u{2029}'];

/// Tracking would tear these apart.
const JOINED_SCRIPTS: [Script; 9] = [
    Script::Arabic,
    Script::Syriac,
    Script::Nko,
    Script::Mandaic,
    Script::Mongolian,
    Script::Adlam,
    Script::Devanagari,
    Script::Bengali,
    Script::Gurmukhi,
];

#[derive(Default)]
pub struct Layout {
    pub glyphs: Vec<Glyph>,
    pub faces: BTreeMap<ID, Face>,
    /// Characters that no font has, in the order of the text.
    pub missing: Vec<char>,
    pub right_to_left: bool,
}

pub struct Glyph {
    pub face: ID,
    pub id: u16,
    pub origin: Vec2,
    /// The line and the byte in it where the glyph's letter starts, which sort into reading order.
    pub cluster: (usize, usize),
}

pub struct Face {
    pub font: Arc<Font>,
    /// Its place in a font collection.
    pub index: u32,
    pub weight: u16,
    pub glyphs_used: BTreeSet<u16>,
}

impl Layout {
    pub fn new(text: &str, typography: &Typography, wrap_at_em: Option<f32>) -> Result<Self> {
        let length = text.chars().count();
        ensure!(length <= MAX_CHARACTERS, "the text has {length} characters: the limit is {MAX_CHARACTERS}");
        let text = text.replace("\r\n", "\n").replace(LINE_BREAKS, "\n").replace('\t', " ");
        let text = text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");

        let mut fonts = FontSet::new(&text, typography)?;
        let layout = Self::shape(&text, &fonts, typography, wrap_at_em);
        if layout.missing.is_empty() {
            return Ok(layout);
        }
        fonts.add_installed(&text);
        Ok(Self::shape(&text, &fonts, typography, wrap_at_em))
    }

    fn shape(text: &str, fonts: &FontSet, typography: &Typography, wrap_at_em: Option<f32>) -> Self {
        let attributes = |rest| {
            let mut attributes = fonts.attributes(rest);
            if typography.tracking_em != 0.0 {
                attributes.font_features.disable(FeatureTag::STANDARD_LIGATURES);
            }
            attributes
        };
        let spans = text.char_indices().map(|(at, it)| (&text[at..at + it.len_utf8()], attributes(&text[at..])));
        let mut system = fonts.system();
        let mut buffer = Buffer::new_empty(Metrics::new(1.0, 1.0));
        buffer.set_size(wrap_at_em, None);
        buffer.set_rich_text(spans, &attributes(""), Shaping::Advanced, None);
        buffer.shape_until_scroll(&mut system, false);

        let first_words = buffer.layout_runs().find(|line| line.text.contains(char::is_alphabetic));
        let mut layout = Self { right_to_left: first_words.is_some_and(|line| line.rtl), ..Self::default() };
        let mut missing = BTreeMap::new();
        for (row, line) in buffer.layout_runs().enumerate() {
            for (glyph, x) in line.glyphs.iter().zip(pen_positions(&line, typography)) {
                let cluster = (line.line_i, glyph.start);
                let (face, id, weight) = (glyph.font_id, glyph.glyph_id, glyph.font_weight);
                let Some(font) = system.get_font(face, weight) else { continue };
                if id == 0 {
                    let charmap = font.as_swash().charmap();
                    let lacked = characters(&line, glyph).find(|&character| charmap.map(character) == 0);
                    missing.extend(lacked.or(characters(&line, glyph).next()).map(|character| (cluster, character)));
                    continue;
                }
                let index = system.db().face(face).map_or(0, |info| info.index);
                let unused = Face { font, index, weight: weight.0, glyphs_used: BTreeSet::new() };
                layout.faces.entry(face).or_insert(unused).glyphs_used.insert(id);
                let baseline = row as f32 * typography.line_height_em;
                let origin = Vec2::new(x + glyph.x_offset, baseline + glyph.y - glyph.y_offset);
                layout.glyphs.push(Glyph { face, id, origin, cluster });
            }
        }
        layout.missing = missing.into_values().collect();
        layout
    }
}

fn characters<'a>(line: &LayoutRun<'a>, glyph: &LayoutGlyph) -> impl Iterator<Item = char> + use<'a> {
    line.text.get(glyph.start..glyph.end).unwrap_or_default().chars()
}

/// Where each glyph of the line starts, tracked and aligned about x = 0.
///
/// cosmic-text's own letter spacing goes after every glyph, which pulls accents off their letters.
fn pen_positions(line: &LayoutRun, typography: &Typography) -> Vec<f32> {
    let joins = |glyph| characters(line, glyph).any(|character| JOINED_SCRIPTS.contains(&character.script()));
    // Glyphs come in the order of the line's own direction.
    let gap = if line.rtl { -typography.tracking_em } else { typography.tracking_em };
    let mut positions = Vec::with_capacity(line.glyphs.len());
    let (mut shift, mut left, mut right) = (0.0, f32::MAX, f32::MIN);
    let mut previous = None;
    for cluster in line.glyphs.chunk_by(|a, b| a.start == b.start) {
        if cluster.iter().any(|glyph| glyph.w != 0.0) {
            let joined = joins(&cluster[0]);
            if previous.replace(joined).is_some_and(|previous_joined| !(previous_joined && joined)) {
                shift += gap;
            }
        }
        for glyph in cluster {
            positions.push(glyph.x + shift);
            (left, right) = (left.min(glyph.x + shift), right.max(glyph.x + shift + glyph.w));
        }
    }
    let anchor = match typography.align {
        Align::Left => left,
        Align::Centre => left.midpoint(right),
        Align::Right => right,
    };
    positions.into_iter().map(|x| x - anchor).collect()
}
