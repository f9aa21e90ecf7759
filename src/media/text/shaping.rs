//! Turns text into glyphs, in reading order and not yet in lines. Lengths are in ems, with y downwards.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Result, ensure};
use glam::Vec2;
use harfrust::{Buffer, Direction, Feature, ShapeOptions, ShaperFont, Tag};
use icu_segmenter::{GraphemeClusterSegmenter, LineSegmenter};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_script::{Script, UnicodeScript};

use super::Typography;
use super::face::LoadedFace;
use super::fallback::FontSet;

/// The longest text, in Unicode code points.
pub const MAX_CHARACTERS: usize = 10_000;
/// Besides `\n`.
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

pub struct ShapedText {
    /// One for each line of the text as it was typed.
    pub paragraphs: Vec<Vec<Cluster>>,
    pub faces: Vec<LoadedFace>,
    /// Characters that no font has, in the order of the text.
    pub missing: Vec<char>,
    /// Whether the first words read from right to left.
    pub right_to_left: bool,
}

/// The glyphs of one letter or ligature.
pub struct Cluster {
    /// From left to right.
    pub glyphs: Vec<Glyph>,
    pub advance: f32,
    pub level: Level,
    pub is_space: bool,
    /// Whether its script joins letters.
    pub is_joined: bool,
    pub may_start_line: bool,
}

#[derive(Clone, Copy)]
pub struct Glyph {
    /// An index in [`ShapedText::faces`].
    pub face: usize,
    pub id: u16,
    pub origin: Vec2,
}

/// A stretch of a paragraph in one face, script and direction.
struct Run {
    bytes: Range<usize>,
    face: usize,
    script: Script,
    level: Level,
}

impl ShapedText {
    pub fn new(text: &str, typography: &Typography) -> Result<Self> {
        let length = text.chars().count();
        ensure!(length <= MAX_CHARACTERS, "the text has {length} characters: the limit is {MAX_CHARACTERS}");
        let text = text.replace("\r\n", "\n").replace(LINE_BREAKS, "\n").replace('\t', " ");
        let mut fonts = typography.fonts_for(&text)?;
        let no_ligatures = (typography.tracking_em != 0.0).then(|| Feature::new(Tag::new(b"liga"), 0, ..));
        let mut missing = Vec::new();
        let mut shape = |line| shape_paragraph(line, &mut fonts, no_ligatures.as_slice(), &mut missing);
        let paragraphs = text.lines().map(|line| shape(line.trim_end())).collect();
        let first_words = text.lines().find(|line| line.contains(char::is_alphabetic));
        let right_to_left = first_words.is_some_and(|line| ParagraphBidiInfo::new(line, None).paragraph_level.is_rtl());
        Ok(Self { paragraphs, faces: fonts.faces.into_iter().map(|(_, face)| face).collect(), missing, right_to_left })
    }
}

/// Each grapheme, with its first byte.
pub fn graphemes(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = GraphemeClusterSegmenter::new().segment_str(text).skip(1);
    ends.scan(0, move |start, end| Some((*start, &text[std::mem::replace(start, end)..end])))
}

fn shape_paragraph(text: &str, fonts: &mut FontSet, features: &[Feature], missing: &mut Vec<char>) -> Vec<Cluster> {
    // Thai, Lao, Khmer and Burmese have no spaces between words, so those are looked up in a dictionary.
    let line_starts: HashSet<_> = LineSegmenter::new_dictionary(Default::default()).segment_str(text).collect();
    let mut clusters = Vec::new();
    for Run { bytes, face, level, .. } in runs(text, fonts) {
        let loaded = &fonts.faces[face].1;
        let mut buffer = Buffer::new();
        buffer.push_str(&text[bytes.clone()]);
        buffer.set_pre_context(&text[..bytes.start]);
        buffer.set_post_context(&text[bytes.end..]);
        buffer.set_direction(if level.is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        if harfrust::shape(&ShaperFont::new(&loaded.font), &mut buffer, ShapeOptions::new().features(features)).is_err()
        {
            missing.extend(text[bytes].chars());
            continue;
        }
        let em = f32::from(loaded.font.units_per_em());
        let shaped = Vec::from_iter(buffer.glyph_infos().iter().zip(buffer.glyph_positions()));
        let mut groups = Vec::from_iter(shaped.chunk_by(|a, b| a.0.cluster == b.0.cluster));
        groups.sort_by_key(|group| group[0].0.cluster);
        let starts =
            Vec::from_iter(groups.iter().map(|group| bytes.start + group[0].0.cluster as usize).chain([bytes.end]));
        for (group, span) in groups.into_iter().zip(starts.windows(2)) {
            let letter = &text[span[0]..span[1]];
            let (mut glyphs, mut advance) = (Vec::new(), 0.0);
            for (info, position) in group {
                let origin = Vec2::new(advance + position.x_offset as f32 / em, -position.y_offset as f32 / em);
                match u16::try_from(info.glyph_id) {
                    Ok(id @ 1..) => glyphs.push(Glyph { face, id, origin }),
                    _ => missing.extend(letter.chars().find(|&it| !loaded.has(it)).or(letter.chars().next())),
                }
                advance += position.x_advance as f32 / em;
            }
            clusters.push(Cluster {
                glyphs,
                advance,
                level,
                is_space: letter.chars().all(char::is_whitespace),
                is_joined: letter.chars().any(|character| JOINED_SCRIPTS.contains(&character.script())),
                may_start_line: line_starts.contains(&span[0]),
            });
        }
    }
    clusters
}

fn runs(text: &str, fonts: &mut FontSet) -> Vec<Run> {
    let (levels, mut runs) = (ParagraphBidiInfo::new(text, None).levels, Vec::<Run>::new());
    let is_shared = |script| matches!(script, Script::Common | Script::Inherited);
    for (start, letter) in graphemes(text) {
        let (face, level) = (fonts.face_for(letter).unwrap_or(0), levels[start]);
        let (script, end) =
            (letter.chars().next().map_or(Script::Common, |first| first.script()), start + letter.len());
        match runs.last_mut() {
            // As in browsers, nothing is kerned or joined across a zero-width space.
            Some(run)
                if (run.face, run.level) == (face, level)
                    && letter != "\u{200B}"
                    && (run.script == script || is_shared(script) || is_shared(run.script)) =>
            {
                run.bytes.end = end;
                run.script = if is_shared(script) { run.script } else { script };
            }
            _ => runs.push(Run { bytes: start..end, face, script, level }),
        }
    }
    runs
}
