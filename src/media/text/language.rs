//! Which region's forms of the Chinese characters a text takes.

use anyhow::{Result, ensure};
use unicode_script::{Script, UnicodeScript};

/// The regional glyph shapes of Han characters, which share their code points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HanForms {
    Simplified,
    Taiwan,
    HongKong,
    Japanese,
    Korean,
}

impl HanForms {
    /// A Chinese, Japanese or Korean `language` decides; else kana or hangul in the text; else the locale.
    pub fn choose(language: Option<&str>, text: &str) -> Result<Self> {
        if let Some(tag) = language {
            let first = subtags(tag).next().unwrap_or_default();
            ensure!(
                (2..=3).contains(&first.len()) && first.bytes().all(|byte| byte.is_ascii_alphabetic()),
                "{tag:?} is not a language tag: use one such as en, ja, ko, zh-CN or zh-TW"
            );
        }
        let from_script = || {
            text.chars().find_map(|character| match character.script() {
                Script::Hiragana | Script::Katakana => Some(Self::Japanese),
                Script::Hangul => Some(Self::Korean),
                _ => None,
            })
        };
        let from_locale = || language.is_none().then(sys_locale::get_locale)?.and_then(|tag| Self::from_tag(&tag));
        Ok(language.and_then(Self::from_tag).or_else(from_script).or_else(from_locale).unwrap_or(Self::Simplified))
    }

    fn from_tag(tag: &str) -> Option<Self> {
        let tag = tag.to_ascii_lowercase();
        let has = |wanted| subtags(&tag).any(|subtag| subtag == wanted);
        Some(match subtags(&tag).next()? {
            "ja" | "jp" | "jpn" => Self::Japanese,
            "ko" | "kor" => Self::Korean,
            "zh" | "yue" if has("hans") => Self::Simplified,
            "zh" | "yue" if has("hk") || has("mo") || has("yue") => Self::HongKong,
            "zh" if has("tw") || has("hant") => Self::Taiwan,
            "zh" => Self::Simplified,
            _ => return None,
        })
    }

    /// The sans-serif families that Linux, macOS and Windows have for it.
    pub fn usual_families(self) -> &'static [&'static str] {
        match self {
            Self::Simplified => &["Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei UI"],
            Self::Taiwan => &["Noto Sans CJK TC", "PingFang TC", "Microsoft JhengHei UI"],
            Self::HongKong => &["Noto Sans CJK HK", "PingFang HK", "Microsoft JhengHei UI"],
            Self::Japanese => &["Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic"],
            Self::Korean => &["Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic"],
        }
    }

    /// Whether a family's name announces these forms, as "Noto Sans CJK JP" and "Source Han Sans K" do.
    pub fn named_in(self, family: &str) -> bool {
        let marks = match self {
            Self::Simplified => ["SC", "CN"],
            Self::Taiwan => ["TC", "TW"],
            Self::HongKong => ["HK", "HC"],
            Self::Japanese => ["JP", "J"],
            Self::Korean => ["KR", "K"],
        };
        family.split(' ').any(|word| marks.contains(&word))
    }
}

/// Splits a BCP 47 tag, or a POSIX locale such as `ja_JP.UTF-8`.
fn subtags(tag: &str) -> impl Iterator<Item = &str> {
    tag.split(['-', '_', '.'])
}
