use std::fs;

use super::*;
use crate::media::text::catalogue::{self, BUILT_IN_BOLD, BUILT_IN_CHINESE};
use crate::media::text::language::HanForms;
use crate::media::text::shaping::ShapedText;

/// The length of each font file that the text is set in, which tells them apart.
fn files_used(text: &str, typography: &Typography) -> Vec<usize> {
    let ShapedText { paragraphs, faces, .. } = ShapedText::new(text, typography).unwrap();
    let used = std::collections::BTreeSet::from_iter(
        paragraphs.iter().flatten().flat_map(|cluster| &cluster.glyphs).map(|glyph| glyph.face),
    );
    used.into_iter().map(|face| faces[face].data.as_bytes().len()).collect()
}

fn in_language(language: &str, typography: Typography) -> Typography {
    Typography { language: Some(language.into()), ..typography }
}

fn chinese() -> Typography {
    in_language("zh", Typography::default())
}

#[test]
fn the_demo_title_needs_only_built_in_fonts() {
    let text = "粒子消散，记忆余烬之地你好 EMBER Ελλάδα Привет Łódź Việt — €5";
    assert_eq!(files_used(text, &chinese()), [BUILT_IN_BOLD.len(), BUILT_IN_CHINESE.len()]);
}

#[test]
fn one_character_beyond_the_built_in_font_moves_all_the_chinese_to_one_installed_face() {
    let used = files_used("你好，朋友。", &chinese());
    assert_eq!(used.len(), 1);
    assert_ne!(used[0], BUILT_IN_CHINESE.len());
}

#[test]
fn a_chosen_font_with_only_some_of_the_chinese_is_not_mixed_with_another() {
    let subset = font(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/fonts/NotoSansCJKsc-Bold.otf"));
    assert_eq!(files_used("你好朋友", &in_language("zh", subset)), files_used("朋友", &chinese()));
}

#[test]
fn chinese_beside_a_light_latin_font_comes_from_a_light_fallback() {
    let light = in_language("zh", Typography { weight: Some(300), ..font("Inter") });
    assert_eq!(draw("Hello 你好", &light).letters, 7);
    assert_eq!(files_used("Hello 你好", &light).len(), 2);
    assert_eq!(draw("你好", &light), draw("你好", &Typography { weight: Some(400), ..font("Noto Sans CJK SC") }));
    assert!(area_px(&draw("你好", &light)) < 0.8 * area_px(&draw("你好", &chinese())));
}

#[test]
fn a_character_that_no_font_has_is_named() {
    assert_refused(Artwork::from_text("Hello \u{10FFFD}", &Typography::default()), r"'\u{10fffd}' (U+10FFFD)");
    let many: String = ('\u{10F000}'..'\u{10F008}').collect();
    assert_refused(Artwork::from_text(&many, &Typography::default()), "(U+10F004) and 3 more");
}

#[test]
fn the_language_picks_the_forms_from_a_collection_and_from_the_system() {
    let installed =
        catalogue::find("Noto Sans CJK JP".as_ref(), catalogue::Query::upright(None, HanForms::Japanese)).unwrap();
    let fontdb::Source::File(collection) = installed.info.source else { panic!("not a file") };
    let regions = [("ja-JP", "JP"), ("zh-CN", "SC"), ("zh_TW.UTF-8", "TC"), ("ko", "KR"), ("zh-Hant-HK", "HK")];
    let inks = regions.map(|(language, region)| {
        let expected = draw("直骨角", &font(&format!("Noto Sans CJK {region}")));
        assert!(draw("直骨角", &in_language(language, font(collection.to_str().unwrap()))) == expected, "{language}");
        assert!(draw("直骨角", &in_language(language, Typography::default())) == expected, "{language}");
        expected
    });
    assert!(difference(&inks[0], &inks[1]) > 0.1);
}

#[test]
fn japanese_never_takes_the_built_in_chinese_forms() {
    assert_eq!(draw("消散", &in_language("ja", Typography::default())), draw("消散", &font("Noto Sans CJK JP")));
    assert_eq!(draw_plain("直の骨"), draw("直の骨", &font("Noto Sans CJK JP")));
}

#[test]
fn fallbacks_serve_weights_that_they_do_not_have() {
    let black = Typography { weight: Some(900), ..font("Inter") };
    assert_eq!(draw("مرحبا", &black), draw("مرحبا", &font("Noto Sans Arabic")));
}

#[test]
fn emoji_are_in_colour_and_letters_are_not() {
    let ink = draw_plain("A😀👍🏽");
    assert_eq!(ink.letters, 3);
    assert!(has_warm_colour(&ink));
    assert!(inked(&ink).all(|(_, pixel)| pixel.colour.is_some() == (pixel.letter > 0)));
    assert!(has_warm_colour(&draw("❤\u{FE0F}", &font("Inter"))));
    assert!(!has_warm_colour(&draw("❤", &font("Inter"))));
}

#[test]
fn families_are_found_however_they_are_typed() {
    let light = draw("Hello", &Typography { weight: Some(300), ..font("Inter") });
    assert_eq!(draw("Hello", &font("inter light")), light);
    assert_eq!(draw("Hello", &font("notosans")), draw("Hello", &font("Noto Sans")));
    assert_refused(Artwork::from_text("Hello", &font("Intr Display")), r#"try "Inter Display""#);
}

#[test]
fn bad_font_files_are_refused_with_their_cause() {
    let folder = tempfile::tempdir().unwrap();
    let cases: [(&str, &[u8], &str); 4] = [
        ("notes.ttf", b"these are not glyphs", "notes.ttf: it is not a font"),
        ("empty.otf", b"", "empty.otf: it is not a font"),
        ("half.otf", &BUILT_IN_BOLD[..BUILT_IN_BOLD.len() / 2], "half.otf: it is damaged or cut short"),
        ("web.ttf", b"wOF2\0\x01\0\0", "web.ttf: it is a WOFF2 web font"),
    ];
    for (name, bytes, cause) in cases {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        assert_refused(Artwork::from_text("A", &font(path.to_str().unwrap())), cause);
    }
    assert_refused(Artwork::from_text("A", &font("absent.TTF")), "cannot use the font file absent.TTF");
    assert_refused(Artwork::from_text("A", &font(folder.path().to_str().unwrap())), "it is a folder");
}

#[test]
fn a_symbol_is_text_unless_unicode_or_a_selector_says_otherwise() {
    let is_coloured = |text| inked(&draw_plain(text)).any(|(_, pixel)| pixel.colour.is_some());
    assert_eq!(["♥", "▶", "❤\u{FE0E}", "☀", "✈", "⌚\u{FE0E}"].map(is_coloured), [false; 6]);
    assert_eq!(["♥\u{FE0F}", "⌚", "1\u{FE0F}\u{20E3}", "🇯🇵", "☝🏽"].map(is_coloured), [true; 5]);
}

#[test]
fn a_width_or_weight_that_is_installed_is_used() {
    let weighted = |name: &str, weight| draw("Brand", &Typography { weight: Some(weight), ..font(name) });
    assert!(weighted("DejaVu Sans Condensed", 700) == draw("Brand", &font("DejaVuSansCondensed-Bold")));
    assert!(area_px(&weighted("DejaVu Sans Condensed", 700)) > 1.4 * area_px(&weighted("DejaVu Sans Condensed", 400)));
    assert!(draw("Brand", &Typography { weight: Some(100), ..Typography::default() }) == weighted("Inter", 100));
}
