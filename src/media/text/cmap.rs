//! Copies a font with a character map that lists only chosen glyphs.
//!
//! fontdue flattens every mapped glyph as it loads, which takes seconds for a Chinese font, and usvg draws glyphs
//! only by character. Both are handed such a copy.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use skrifa::{FontRef, Tag};

/// What drawing a glyph needs.
const TABLES: [&[u8; 4]; 11] =
    [b"CFF ", b"CFF2", b"COLR", b"CPAL", b"OS/2", b"glyf", b"head", b"hhea", b"hmtx", b"loca", b"maxp"];

/// The private-use code point that a copy maps to this glyph.
pub fn code_point(glyph: u16) -> u32 {
    0x10_0000 + u32::from(glyph)
}

/// A font's drawing tables. All texts in one font share them, since a Chinese font's are 16 MB.
pub struct Tables {
    version: u32,
    tables: Vec<([u8; 4], Vec<u8>)>,
}

impl Tables {
    pub fn of(font: &FontRef) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<Tables>>> = Mutex::new(Vec::new());
        let own = Vec::from_iter(
            TABLES.into_iter().filter_map(|tag| Some((*tag, font.table_data(Tag::new(tag))?.as_bytes()))),
        );
        let mut in_use = IN_USE.lock();
        in_use.retain(|known| known.strong_count() > 0);
        in_use.iter().filter_map(Weak::upgrade).find(|known| known.slices() == own).unwrap_or_else(|| {
            let tables = own.iter().map(|&(tag, data)| (tag, data.to_vec())).collect();
            let new = Arc::new(Self { version: font.table_directory.sfnt_version(), tables });
            in_use.push(Arc::downgrade(&new));
            new
        })
    }

    fn slices(&self) -> Vec<([u8; 4], &[u8])> {
        self.tables.iter().map(|(tag, data)| (*tag, &data[..])).collect()
    }

    /// A font file that maps only these glyphs, which must be in rising order.
    pub fn reduced_font(&self, glyphs: &[u16]) -> Vec<u8> {
        let cmap = character_map(glyphs);
        let mut tables = self.slices();
        tables.push((*b"cmap", &cmap));
        tables.sort_by_key(|&(tag, _)| tag);

        // Neither reader looks at the search hints or the checksums, so they stay zero.
        let mut words = vec![self.version, (tables.len() as u32) << 16, 0];
        let mut offset = 12 + 16 * tables.len();
        for (tag, data) in &tables {
            words.extend([u32::from_be_bytes(*tag), 0, offset as u32, data.len() as u32]);
            offset += data.len().next_multiple_of(4);
        }
        let mut file = big_endian(words);
        for (_, data) in tables {
            file.extend_from_slice(data);
            file.resize(file.len().next_multiple_of(4), 0);
        }
        file
    }
}

/// A `cmap` table with one subtable: Windows, full Unicode, format 12.
fn character_map(glyphs: &[u16]) -> Vec<u8> {
    let count = glyphs.len() as u32;
    let header = [1, 3 << 16 | 10, 12];
    let subtable = [12 << 16, 16 + 12 * count, 0, count];
    let groups = glyphs.iter().flat_map(|&glyph| [code_point(glyph), code_point(glyph), glyph.into()]);
    big_endian(header.into_iter().chain(subtable).chain(groups))
}

fn big_endian(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_be_bytes).collect()
}
