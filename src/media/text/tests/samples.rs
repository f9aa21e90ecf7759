//! Public test fonts, against their published results.

use std::{env, fs};

use resvg::usvg::roxmltree::{Document, Node};

use super::logos::svg;
use super::*;

fn sample_path(name: &str) -> String {
    format!("{}/{name}", env::var("EMBERFIELD_SAMPLES").unwrap())
}

fn sample_font(name: &str) -> Typography {
    font(&sample_path(name))
}

/// Draws the outlines that a test case lists, at the positions it lists, in thousandths of an em with y upwards.
fn expected_artwork(case: Node) -> Artwork {
    let place = |glyph: Node| {
        let id = glyph.attribute(("http://www.w3.org/1999/xlink", "href"))?.strip_prefix('#');
        let outline = case.descendants().find(|node| node.attribute("id") == id)?.first_element_child()?;
        let (x, y, path) = (glyph.attribute("x")?, glyph.attribute("y")?, outline.attribute("d")?);
        Some(format!("<path transform='translate(3000 3000) scale(1 -1) translate({x} {y})' d='{path}'/>"))
    };
    let paths: String = case.descendants().filter_map(place).collect();
    svg(&format!("<g transform='scale(0.1)'>{paths}</g>")).unwrap()
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn shaping_matches_the_unicode_text_rendering_tests() {
    const FONT_TEST: &str = "https://github.com/OpenType/fonttest";
    let folder = sample_path("unicode-text");
    let mut cases = 0;
    for name in ["GLYF-1", "GPOS-1", "SHARAN-1"] {
        let page = fs::read_to_string(format!("{folder}/{name}.html")).unwrap();
        for case in Document::parse(&page).unwrap().descendants() {
            let Some(text) = case.attribute((FONT_TEST, "render")) else { continue };
            let typography = font(&format!("{folder}/{}", case.attribute((FONT_TEST, "font")).unwrap()));
            let artwork = Artwork::from_text(text, &typography).unwrap();
            let expected = expected_artwork(case).rasterize(artwork.ink_size().y * PIXELS_PER_EM).unwrap();
            let difference = difference(&expected, &artwork.rasterize(PIXELS_PER_EM).unwrap());
            assert!(difference < 0.06, "{name} {text}: {difference}");
            cases += 1;
        }
    }
    assert_eq!(cases, 26);
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn avatar_is_kerned_from_gpos() {
    let noto = sample_font("pillow-fonts/NotoSans-Regular.ttf");
    let width = |text| Artwork::from_text(text, &noto).unwrap().ink_size().x;
    // The font's pairs: A V and V A are -40 units each, A T and T A are -70. Shaping stops at a zero-width space.
    assert_near(width("AVATAR") - width("A\u{200B}V\u{200B}A\u{200B}T\u{200B}AR"), -0.22, 1e-4);
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn a_variable_font_follows_the_weight() {
    let variable = sample_font("pillow-fonts/AdobeVFPrototype.ttf");
    let [below, thin, medium, black] = [100, 200, 500, 900]
        .map(|weight| area_px(&draw("Ember", &Typography { weight: Some(weight), ..variable.clone() })));
    assert_eq!(below, thin);
    assert!(medium > 1.4 * thin && black > 1.3 * medium, "{thin} {medium} {black}");
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn the_writing_hand_is_one_colour_glyph_in_colr_1_and_in_sbix() {
    let folder = sample_path("color-fonts");
    let [vector, bitmap] =
        ["glyf_colr_1", "sbix"].map(|kind| draw("✍🏽", &font(&format!("{folder}/noto_handwriting-{kind}.ttf"))));
    assert_eq!((vector.letters, bitmap.letters), (1, 1));
    assert!(has_warm_colour(&vector) && has_warm_colour(&bitmap));
    assert_near(difference(&vector, &bitmap), 0.0, 0.1);
    assert_ne!(vector, draw_plain("✍🏽"));
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn colr_0_layers_and_cbdt_bitmaps_keep_their_colours() {
    let folder = sample_path("pillow-fonts");
    let has = |ink: &Ink, colour| ink.pixels.iter().any(|pixel| pixel.coverage == 255 && pixel.colour == Some(colour));
    let bungee = draw("B", &font(&format!("{folder}/BungeeColor-Regular_colr_Windows.ttf")));
    assert!(has(&bungee, [201, 9, 0]) && has(&bungee, [255, 149, 128]));
    let bitmaps = draw("AB", &font(&format!("{folder}/CBDTTestFont.ttf")));
    assert!(has(&bitmaps, [255, 0, 0]) && has(&bitmaps, [0, 0, 255]));
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn a_chosen_arabic_font_is_joined() {
    let ruqaa = sample_font("pillow-fonts/ArefRuqaa-Regular.ttf");
    let [joined, apart] = ["مرحبا", "م\u{200C}ر\u{200C}ح\u{200C}ب\u{200C}ا"].map(|text| draw(text, &ruqaa));
    assert!(joined.size.x * 10 < apart.size.x * 9);
    assert!(letter_bounds(&joined, joined.letters - 1).max.x < letter_bounds(&joined, 0).min.x);
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn woff2_is_refused_by_name() {
    let web = sample_font("pillow-fonts/OpenSans.woff2");
    assert_refused(Artwork::from_text("A", &web), "OpenSans.woff2: it is a WOFF2 web font: use its .ttf or .otf");
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn fonts_with_damaged_bytes_draw_or_are_refused() {
    let folder = sample_path("color-fonts");
    let copy = tempfile::NamedTempFile::new().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for kind in ["glyf_colr_1", "sbix"] {
        let whole = fs::read(format!("{folder}/noto_handwriting-{kind}.ttf")).unwrap();
        let drawn = (0..150).filter(|_| {
            let mut damaged = whole.clone();
            (0..8).for_each(|_| damaged[random.usize(..whole.len())] = random.u8(..));
            fs::write(&copy, damaged).unwrap();
            let artwork = Artwork::from_text("✍🏽", &font(copy.path().to_str().unwrap()));
            artwork.and_then(|artwork| artwork.rasterize(20.0)).is_ok()
        });
        assert!((1..150).contains(&drawn.count()), "{kind}");
    }
}

#[test]
#[cfg_attr(not(has_samples), ignore = "EMBERFIELD_SAMPLES is not set")]
fn a_named_instance_sets_all_its_axes() {
    use crate::media::text::catalogue::{Query, faces_in, find_among};
    let faces = faces_in(fontdb::Source::File(sample_path("pillow-fonts/AdobeVFPrototype.ttf").into()));
    let query = Query::upright(None, crate::media::text::language::HanForms::Simplified);
    let axes = |style: &str| {
        let face = find_among(&[&faces[0]], &format!("{} {style}", faces[0].families[0].0), query).unwrap();
        Vec::from_iter(face.variations.iter().take(2).map(|&(_, value)| value.round()))
    };
    assert_eq!([axes("ExtraLight"), axes("Black High Contrast")], [[200.0, 0.0], [900.0, 100.0]]);
}
