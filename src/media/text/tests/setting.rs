use proptest::prelude::*;

use super::*;
use crate::media::text::shaping::MAX_CHARACTERS;
use crate::media::text::{Align, Paragraph};

fn paragraph(text: &str, size_px: f32, weight: u16, width_px: f32) -> Result<Ink> {
    Paragraph::new(text, &Typography { weight: Some(weight), ..Typography::default() })?
        .wrapped(width_px / size_px)
        .rasterize(size_px)
}

fn width_em(text: &str, typography: &Typography) -> f32 {
    Artwork::from_text(text, typography).unwrap().ink_size().x
}

fn tracked(tracking_em: f32) -> Typography {
    Typography { tracking_em, ..Typography::default() }
}

#[test]
fn ink_starts_exactly_at_the_margin() {
    let artwork = Artwork::from_text("H", &Typography::default()).unwrap();
    for scale in [61.3, 200.0, 1777.7] {
        let ink = artwork.rasterize(scale).unwrap();
        let corner = IVec2::splat(Ink::MARGIN as i32);
        assert_eq!(ink.size, (artwork.ink_size() * scale).ceil().as_uvec2() + 2 * Ink::MARGIN);
        assert!(ink.pixel(corner).coverage > 210, "at {scale}");
        assert!(ink.pixel(corner + IVec2::new(-1, 3)).coverage < 32, "at {scale}");
        assert!(ink.pixel(corner + IVec2::new(3, -1)).coverage < 32, "at {scale}");
    }
}

/// The largest scale is past what fontdue can index, so this compares it with swash too.
#[test]
fn rasters_at_different_scales_register() {
    let artwork = Artwork::from_text("粒g", &Typography::default()).unwrap();
    let large = artwork.rasterize(1500.0).unwrap();
    for scale in [23.4, 57.9, 311.1] {
        let (ink, ratio) = (artwork.rasterize(scale).unwrap(), scale / 1500.0);
        assert_near(centroid_px(&ink).distance(centroid_px(&large) * ratio), 0.0, 0.05);
        assert_near(area_px(&ink) / area_px(&large) / (ratio * ratio), 1.0, 0.01);
    }
}

#[test]
fn the_built_in_font_keeps_its_kerning() {
    let plain = Typography::default();
    assert!(width_em("AVATAR", &plain) < width_em("AAAVTR", &plain) - 0.15);
    assert_near(width_em("AVATAR", &plain), width_em("AVATAR", &font("Inter Display")), 1e-5);
}

#[test]
fn arabic_is_joined_and_ends_on_the_left() {
    let artwork = Artwork::from_text("مرحبا 2027", &Typography::default()).unwrap();
    let ink = artwork.rasterize(PIXELS_PER_EM).unwrap();
    assert!(artwork.traits.right_to_left);
    let mut from_the_left: Vec<_> = (0..ink.letters).collect();
    from_the_left.sort_by_key(|&letter| letter_bounds(&ink, letter).max.x as u32);
    assert_eq!(from_the_left, [5, 6, 7, 8, 4, 3, 2, 1, 0]);
    let solid = |at: Vec2, letter| ink.pixel(at.as_ivec2()) == InkPixel { coverage: 255, colour: None, letter };
    for (right, left) in [(0, 1), (2, 3), (3, 4)] {
        assert!(inked(&ink).any(|(at, _)| solid(at, left) && solid(at + Vec2::X, right)), "{right} joins {left}");
    }
    assert!(Artwork::from_text("2027\nمرحبا", &Typography::default()).unwrap().traits.right_to_left);
    assert!(!Artwork::from_text("Hello مرحبا", &Typography::default()).unwrap().traits.right_to_left);
}

#[test]
fn tracking_spaces_letters_but_keeps_accents_and_joins() {
    for (text, gaps) in [("HOH", 2.0), ("Hq\u{301}H", 2.0), ("שלום", 3.0), ("مرحبا", 0.0), ("مرحبا 12", 3.0)]
    {
        assert_near(width_em(text, &tracked(0.5)) - width_em(text, &tracked(0.0)), 0.5 * gaps, 1e-4);
    }
}

#[test]
fn lines_are_aligned_and_spaced() {
    for (align, share) in [(Align::Left, 0.0), (Align::Centre, 0.5), (Align::Right, 1.0)] {
        let ink = draw("HHHHH\n\nH  ", &Typography { align, line_height_em: 1.5, ..Typography::default() });
        let [first, last, below] = [0, 4, 5].map(|letter| letter_bounds(&ink, letter).min);
        assert_near(below.x, first.lerp(last, share).x, 1.0);
        assert_near(below.y - first.y, 3.0 * PIXELS_PER_EM, 1.0);
    }
    assert_eq!(["center", "centre"].map(|name| name.parse::<Align>().unwrap().to_string()), ["centre"; 2]);
    assert_eq!(<Align as strum::VariantNames>::VARIANTS, ["left", "centre", "right"]);
}

#[test]
fn text_as_editors_save_it_draws_like_clean_text() {
    let clean = draw_plain("Café au\nlait");
    for saved in ["\u{FEFF}Café au\r\nlait\r\n", "Cafe\u{301}\tau \rlait", "\nCafé au\u{2029}lait"] {
        assert_near(difference(&clean, &draw_plain(saved)), 0.0, 0.001);
    }
}

#[test]
fn bad_text_and_settings_are_refused() {
    let plain = Typography::default;
    let refused = |text: &str, typography, cause| assert_refused(Artwork::from_text(text, &typography), cause);
    refused("", plain(), "the text is empty");
    refused(" \n\u{200B}\t", plain(), "only spaces or invisible characters");
    refused(&"a".repeat(MAX_CHARACTERS + 1), plain(), "10001 characters: the limit is 10000");

    refused("a", Typography { language: Some("Japanese".into()), ..plain() }, "is not a language tag");
    let artwork = Artwork::from_text("a", &plain()).unwrap();
    assert_refused(artwork.rasterize(20_000.0), "past the limit of 16384 a side or 64 million");
    assert_refused(artwork.rasterize(f32::NAN), "use a size above zero");
}

#[test]
fn captions_wrap_in_any_script() {
    for text in ["HHHH HHHH HHHH HHHH HHHH HHHH", "春眠不觉晓处处闻啼鸟夜来风雨声", &"H".repeat(20)] {
        let ink = paragraph(text, 20.0, 400, 140.0).unwrap();
        assert!((110..=144).contains(&ink.size.x), "{text}: {}", ink.size);
        assert!((68..=80).contains(&ink.size.y), "{text} is not three lines: {}", ink.size);
        assert_near(centroid_px(&ink).x, ink.size.x as f32 / 2.0 - 2.0, 3.0);
    }
}

#[test]
fn captions_leave_out_what_no_font_has() {
    let caption = |text| paragraph(text, 20.0, 400, 300.0).unwrap();
    assert_eq!(caption("sea\u{10FFFD}side"), caption("seaside"));
    assert_eq!((caption("\u{10FFFD}").letters, area_px(&caption(""))), (0, 0.0));
}

#[test]
fn artwork_can_be_drawn_on_other_threads() {
    let artwork = Artwork::from_text("A", &Typography::default()).unwrap();
    let ink = std::thread::scope(|scope| scope.spawn(|| artwork.rasterize(PIXELS_PER_EM)).join());
    assert_eq!(ink.unwrap().unwrap(), draw_plain("A"));
}

#[test]
fn thai_wraps_between_words() {
    // "Fisherman" and "since", in a width that takes a word and a half.
    let words = ["ชาวประมง", "ตั้งแต่"];
    let wrapped = |text: String, width_em| {
        Paragraph::new(&text, &Typography { weight: Some(400), ..Typography::default() })
            .unwrap()
            .wrapped(width_em)
            .rasterize(40.0)
            .unwrap()
    };
    let width_em = Paragraph::new(words[0], &Typography { weight: Some(400), ..Typography::default() })
        .unwrap()
        .wrapped(99.0)
        .ink_size()
        .x
        + 1.2;
    assert!(wrapped(words[0].to_owned() + words[1], width_em) == wrapped(format!("{}\n{}", words[0], words[1]), 99.0));
}

proptest! {
    #![proptest_config(crate::core::testing::seeded(100))]

    #[test]
    fn any_mix_of_scripts_and_controls_makes_a_caption(
        text in "([\\x00-\\x7F\u{85}\u{200B}-\u{200F}\u{2028}-\u{202E}\u{2066}-\u{2069}\u{FE0F}\u{301}ا-يא-תक-्你骨😀]|.){0,24}",
        size_px in 0.01_f32..40.0,
    ) {
        let ink = paragraph(&text, size_px, 400, 200.0).unwrap();
        prop_assert!(inked(&ink).all(|(_, pixel)| pixel.letter < ink.letters));
    }
}
