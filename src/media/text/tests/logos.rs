use std::fs;

use image::{Rgb, RgbImage, Rgba, RgbaImage};

use super::*;

fn logo(name: &str, write: impl FnOnce(&std::path::Path)) -> Result<Artwork> {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join(name));
    Artwork::from_logo(&folder.path().join(name), crate::media::text::Key::None)
}

pub fn svg(body: &str) -> Result<Artwork> {
    let page = format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1000 1000'>{body}</svg>");
    logo("logo.SVG", |path| fs::write(path, page).unwrap())
}

#[test]
fn an_svg_is_trimmed_to_what_shows_and_keeps_its_colours() {
    let artwork = svg("<rect width='1000' height='1000' fill-opacity='0'/>\
         <rect x='101' y='203' width='20' height='10' fill='#F97316'/>\
         <rect x='121' y='203' width='10' height='10' fill='#0000FF' opacity='0.4'/>\
         <rect x='2000' width='10' height='10'/>")
    .unwrap();
    assert!(artwork.ink_size().abs_diff_eq(Vec2::new(3.0, 1.0), 0.005), "{}", artwork.ink_size());
    let ink = artwork.rasterize(50.0).unwrap();
    assert_eq!(ink.pixel(IVec2::splat(2)), InkPixel { coverage: 255, colour: Some([0xF9, 0x73, 0x16]), letter: 0 });
    assert_eq!(ink.pixel(IVec2::new(130, 20)), InkPixel { coverage: 102, colour: Some([0, 0, 255]), letter: 0 });
    assert_eq!(ink.pixel(IVec2::new(1, 20)), InkPixel::default());
}

#[test]
fn text_in_an_svg_is_drawn() {
    let text = |family, words| svg(&format!("<text y='200' font-size='100' font-family='{family}'>{words}</text>"));
    let expected =
        Artwork::from_text("HOH", &Typography { weight: Some(400), ..font("Noto Sans") }).unwrap().ink_size();
    assert_near(text("Noto Sans", "HOH").unwrap().ink_size().x, expected.x / expected.y, 0.02);
    assert!(text("Not Installed", "HOH").unwrap().ink_size().x > 2.0);
    assert_refused(text("Noto Sans", "H\u{10FFFD}"), "U+10FFFD");
}

#[test]
fn a_picture_is_trimmed_and_takes_no_colour_from_transparent_pixels() {
    let inside = |x, y| (10..50).contains(&x) && (30..40).contains(&y);
    let picture = RgbaImage::from_fn(64, 64, |x, y| Rgba(if inside(x, y) { [255, 0, 0, 255] } else { [0, 255, 0, 0] }));
    let artwork = logo("logo.png", |path| picture.save(path).unwrap()).unwrap();
    assert_eq!(artwork.ink_size(), Vec2::new(4.0, 1.0));
    for height in [3.3, 10.0, 77.7] {
        let ink = artwork.rasterize(height).unwrap();
        assert_near(area_px(&ink) / (4.0 * height * height), 1.0, 0.002);
        assert!(inked(&ink).all(|(_, pixel)| pixel.colour == Some([255, 0, 0])));
    }
}

#[test]
fn an_opaque_picture_keeps_all_its_pixels() {
    let picture = RgbImage::from_pixel(48, 16, Rgb([255; 3]));
    let ink = logo("logo.jpg", |path| picture.save(path).unwrap()).unwrap().rasterize(32.0).unwrap();
    assert_eq!(area_px(&ink), 96.0 * 32.0);
}

#[test]
fn bad_logos_are_refused_by_name() {
    assert_refused(svg(""), "logo.SVG is wholly transparent");
    assert_refused(svg("<rect"), "logo.SVG: it is not valid SVG");
    assert_refused(svg("<image href='mark.png' width='9' height='9'/>"), r#"it links to "mark.png""#);
    assert_refused(logo("clear.png", |path| RgbaImage::new(4, 4).save(path).unwrap()), "wholly transparent");
    assert_refused(logo("words.png", |path| fs::write(path, "words").unwrap()), "cannot read the logo");
    assert_refused(logo("absent.svg", |_| ()), "absent.svg");
}
