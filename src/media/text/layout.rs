//! Sets shaped text in lines. Lengths are in ems, with y downwards.

use glam::Vec2;
use unicode_bidi::BidiInfo;

use super::Align;
use super::shaping::{Cluster, Glyph};

/// Text in reading order, and how it is spaced.
pub struct Paragraphs {
    pub clusters: Vec<Vec<Cluster>>,
    pub align: Align,
    pub tracking: f32,
    pub line_height: f32,
}

/// Where lines end.
#[derive(Clone, Copy)]
pub struct LineLimit {
    pub width: f32,
    /// Whether a word that is wider than a line is broken. Otherwise it sticks out.
    pub breaks_words: bool,
}

impl LineLimit {
    pub const NONE: Self = Self { width: f32::INFINITY, breaks_words: false };
}

impl Paragraphs {
    /// Every glyph in its place, with the number of its cluster in reading order.
    pub fn place(&self, limit: LineLimit) -> Vec<(Glyph, usize)> {
        let (mut placed, mut first) = (Vec::new(), 0);
        for (row, line) in self.lines(limit).into_iter().enumerate() {
            let levels = Vec::from_iter(line.iter().map(|cluster| cluster.level));
            let visual_order = BidiInfo::reorder_visual(&levels);
            let (starts, width) = self.advance(visual_order.iter().map(|&index| &line[index]));
            let anchor = match self.align {
                Align::Left => 0.0,
                Align::Centre => width / 2.0,
                Align::Right => width,
            };
            for (index, x) in visual_order.into_iter().zip(starts) {
                let pen = Vec2::new(x - anchor, row as f32 * self.line_height);
                let at_pen = |glyph: &Glyph| (Glyph { origin: pen + glyph.origin, ..*glyph }, first + index);
                placed.extend(line[index].glyphs.iter().map(at_pen));
            }
            first += line.len();
        }
        placed
    }

    /// The width of the widest line, and how many there are.
    pub fn measure(&self, limit: LineLimit) -> (f32, usize) {
        let lines = self.lines(limit);
        (lines.iter().map(|line| self.advance(line.iter()).1).fold(0.0, f32::max), lines.len())
    }

    /// Fills each line as far as it goes.
    fn lines(&self, limit: LineLimit) -> Vec<&[Cluster]> {
        let mut lines = Vec::new();
        for paragraph in &self.clusters {
            let (mut start, mut last_break) = (0, 0);
            let (starts, _) = self.advance(paragraph.iter());
            for (index, cluster) in paragraph.iter().enumerate() {
                last_break = if cluster.may_start_line { index } else { last_break };
                let end = if last_break > start || !limit.breaks_words { last_break } else { index };
                if !cluster.is_space && end > start && starts[index] + cluster.advance - starts[start] > limit.width {
                    let trailing_spaces = paragraph[start..end].iter().rev().take_while(|it| it.is_space).count();
                    lines.push(&paragraph[start..end - trailing_spaces]);
                    start = end;
                }
            }
            lines.push(&paragraph[start..]);
        }
        lines
    }

    /// Where each cluster starts, and where the last one ends.
    fn advance<'a>(&self, clusters: impl Iterator<Item = &'a Cluster>) -> (Vec<f32>, f32) {
        let (mut pen, mut previous_is_joined) = (0.0, None);
        let starts = clusters.map(|cluster| {
            if cluster.advance != 0.0
                && previous_is_joined.replace(cluster.is_joined).is_some_and(|it| !(it && cluster.is_joined))
            {
                pen += self.tracking;
            }
            pen += cluster.advance;
            pen - cluster.advance
        });
        (starts.collect(), pen)
    }
}
