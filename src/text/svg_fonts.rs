//! Fonts for the text inside an SVG logo.

use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Result, bail};
use resvg::usvg::fontdb::{Database, Family, Query};
use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver, FontdbResolver};

use super::catalogue::{BUILT_IN_BOLD, BUILT_IN_CHINESE, BUILT_IN_REGULAR};
use super::name_characters;

pub const DEFAULT_FAMILY: &str = "Inter";

/// usvg has its own version of the font database. It is filled only if an SVG holds text.
static FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    for data in [BUILT_IN_REGULAR, BUILT_IN_BOLD, BUILT_IN_CHINESE] {
        fonts.load_font_data(data.to_vec());
    }
    fonts.set_sans_serif_family(DEFAULT_FAMILY);
    // usvg's last resort is the serif family, and without one it drops the text.
    if !has(&fonts, Family::Serif) {
        fonts.set_serif_family(DEFAULT_FAMILY);
    }
    Arc::new(fonts)
});

fn has(fonts: &Database, family: Family) -> bool {
    fonts.query(&Query { families: &[family], ..Query::default() }).is_some()
}

/// usvg's resolver, with a note of what it could not find.
pub struct SvgFonts {
    resolver: FontdbResolver,
    absent_family: OnceLock<String>,
    absent_character: OnceLock<char>,
}

impl SvgFonts {
    pub fn new() -> Self {
        let resolver = FontdbResolver::new(|| Arc::clone(&FONTS));
        Self { resolver, absent_family: OnceLock::new(), absent_character: OnceLock::new() }
    }

    /// Fails if a character would be drawn as a box, and warns if another font stood in.
    pub fn report(&self, svg: &Path) -> Result<()> {
        const CURE: &str = "install the font, or convert the text to outlines";
        if let Some(&character) = self.absent_character.get() {
            bail!("no font has {}: {CURE}", name_characters(&[character]));
        }
        if let Some(family) = self.absent_family.get() {
            log::warn!("{} asks for the font {family:?}, and another stands in for it: {CURE}", svg.display());
        }
        Ok(())
    }
}

impl FontResolver for SvgFonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let installed = |family: &_| matches!(family, FontFamily::Named(name) if has(&FONTS, Family::Name(name)));
        if let [FontFamily::Named(first), ..] = font.families()
            && !font.families().iter().any(installed)
        {
            self.absent_family.get_or_init(|| first.clone());
        }
        self.resolver.select_font(font)
    }

    fn select_fallback(&self, character: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        let key = self.resolver.select_fallback(character, font, used);
        if key.is_none() {
            self.absent_character.get_or_init(|| character);
        }
        key
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.resolver.load(key)
    }
}
