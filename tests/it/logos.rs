//! Logos and texts as designers' tools write them. Expected colours are those that Chromium shows.

use glam::{UVec2, Vec2};

use crate::support::{Picture, Run, Sandbox};

/// The solid ink alone.
const INK: &str = "--preset dots --crisp --background transparent --size 640x360";

fn drawn(sandbox: &Sandbox, arguments: &str) -> Picture {
    sandbox.render(&format!("title {arguments} {INK}"))
}

fn svg(sandbox: &Sandbox, body: &str) -> &'static str {
    sandbox.write("x.svg", format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>{body}</svg>"));
    "--image x.svg"
}

/// The first and last pixel with ink.
fn bounds(picture: &Picture) -> [UVec2; 2] {
    let inked = picture.0.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 127);
    inked.fold([UVec2::MAX, UVec2::ZERO], |[min, max], (x, y, _)| [min.min((x, y).into()), max.max((x, y).into())])
}

/// At shares of the ink's bounds.
#[track_caller]
fn assert_colour(picture: &Picture, [x, y]: [f32; 2], expected: [u8; 4], what: &str) {
    let [min, max] = bounds(picture);
    let found = picture.at(min + ((max - min).as_vec2() * Vec2::new(x, y)).as_uvec2());
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 3), "{what}: {found:?} for {expected:?}");
}

fn area(picture: &Picture) -> f32 {
    picture.pixels().map(|pixel| f32::from(pixel[3]) / 255.0).sum()
}

#[test]
fn exports_of_design_tools_have_all_their_parts_and_colours() {
    let sandbox = Sandbox::new().with_fixture("faults/logos");
    for (name, place, colour) in [
        ("p3-fill", [0.2, 0.5], [255, 113, 0, 255]),
        ("p3-fill", [0.98, 0.5], [0, 203, 255, 255]),
        ("css-vars", [0.1, 0.5], [255, 122, 0, 255]),
        ("css-vars", [0.5, 0.5], [0, 190, 250, 255]),
        ("angular", [0.03, 0.5], [0, 200, 255, 255]),
        ("angular", [0.42, 0.5], [255, 122, 0, 255]),
        ("photoshop-img-mime", [0.05, 0.5], [255, 122, 0, 255]),
    ] {
        assert_colour(&drawn(&sandbox, &format!("--image logos/{name}.svg")), place, colour, name);
    }
}

#[test]
fn css_is_computed_as_in_a_browser() {
    let sandbox = Sandbox::new();
    for body in [
        "<linearGradient id='g'><stop style='stop-color:color(srgb 1 .4 0)'/></linearGradient><rect width='9' height='9' fill='url(#g)'/>",
        "<rect width='9' height='9' fill='var(--missing, #f60)'/>",
        "<style>g{--a:#f60;--b:var(--a)} @media (prefers-color-scheme:dark){rect{fill:blue!important}} rect{fill:var(--b)}</style><g><rect width='9' height='9'/></g>",
        "<symbol id='s'><rect width='9' height='9' fill='var(--c)'/></symbol><use href='#s' style='--c:#f60'/>",
        "<rect style='width:9px;height:9px;fill:#f60;fill:future(1)'/>",
        "<rect width='9' height='9' color='hwb(24 0% 0%)' fill='currentcolor'/>",
        "<rect width='9' height='9' fill='color-mix(in srgb, red 60%, yellow)'/>",
        "<rect x='-50' width='9' height='9' fill='#f60' style='transform:translateX(60px)'/>",
        "<g transform='scale(.5)'><rect x='40' y='40' width='99' height='99' fill='#f60' transform='rotate(9)' filter='blur(9px)'/></g>",
    ] {
        assert_colour(&drawn(&sandbox, svg(&sandbox, body)), [0.5, 0.5], [255, 102, 0, 255], body);
    }
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let sandbox = Sandbox::new();
    for (part, words) in [
        (
            "<foreignObject width='9' height='9'><p xmlns='http://www.w3.org/1999/xhtml'>Words</p></foreignObject>",
            "foreignObject",
        ),
        ("<image width='9' height='9' href='data:image/png;base64,AAAA'/>", "a picture inside it"),
        ("<use href='sprites.svg#mark'/>", "sprites.svg#mark"),
        ("<flowRoot><flowPara>Words</flowPara></flowRoot>", "flowed text"),
        ("<meshgradient id='m'/><rect width='9' height='9' fill='url(#m)'/>", "meshgradient"),
        ("<rect width='9' height='9' fill='future(1)'/>", "future(1)"),
        ("<rect width='9' height='9' opacity='0'><set attributeName='opacity' to='1'/></rect>", "animation"),
    ] {
        let logo = svg(&sandbox, &format!("<circle cx='50' cy='50' r='9'/>{part}"));
        sandbox.emberfield(&format!("title {logo} --bake x.ember")).fails(1, &["x.svg", words]);
    }
}

#[test]
fn text_in_an_svg_keeps_its_weight_and_its_font_beside_another_script() {
    let sandbox = Sandbox::new();
    let text = |attributes: &str, words: &str| {
        drawn(&sandbox, svg(&sandbox, &format!("<text y='30' font-size='20' {attributes}>{words}</text>")))
    };
    for family in ["Inter", "sans-serif", "Noto Sans"] {
        let [regular, bold] =
            [400, 700].map(|weight| text(&format!("font-family='{family}' font-weight='{weight}'"), "Bold"));
        assert!(area(&bold) > 1.3 * area(&regular), "{family}");
    }
    let alone = text("font-family='sans-serif'", "Kiln");
    let beside = text("font-family='sans-serif'", "Kiln<tspan fill='none'> 窑</tspan>");
    let size = |picture: &Picture| bounds(picture)[1] - bounds(picture)[0];
    assert!((area(&beside) / area(&alone) - 1.0).abs() < 0.01 && size(&beside) == size(&alone));
    assert!(text("font-family='sans-serif'", "窑").difference(&text("font-family='Noto Sans CJK SC'", "窑")) < 64);
}

#[test]
fn a_flat_background_is_keyed_out_with_no_fringe() {
    let sandbox = Sandbox::new().with_fixture("faults/logos/on-white.jpg");
    let on_a_slab = svg(
        &sandbox,
        "<rect width='100' height='100' fill='white'/><circle cx='50' cy='50' r='30' fill='none' stroke='navy' stroke-width='9'/>",
    );
    for logo in ["--image on-white.jpg", on_a_slab] {
        assert!(sandbox.emberfield(&format!("title {logo} --bake x.ember")).succeeds().notes.contains("--key auto"));
        let [slab, keyed, recoloured] =
            ["", "--key auto", "--recolor"].map(|more| drawn(&sandbox, &format!("{logo} {more}")));
        let is_pale = |[red, green, blue, alpha]: [u8; 4]| alpha > 32 && red.min(green).min(blue) > 150;
        assert!(slab.pixels().any(is_pale) && !keyed.pixels().any(is_pale), "{logo}");
        assert_eq!(area(&recoloured), area(&keyed));
        assert_eq!(area(&drawn(&sandbox, &format!("{logo} --recolor --key none"))), area(&slab));
    }
}

#[test]
fn a_long_line_wraps_unless_told_not_to() {
    let sandbox = Sandbox::new().with_fixture("faults/titles/long-line.toml");
    let size = |more: &str| {
        let [min, max] = bounds(&drawn(&sandbox, &format!("--settings long-line.toml {more}")));
        3 * (max - min)
    };
    assert!(size("").y > 300 && size("--wrap none").y < 30, "{} {}", size(""), size("--wrap none"));
    assert!((500..=600).contains(&size("--wrap 600 --font-size 40").x));
}

#[test]
fn sizes_that_were_given_are_kept() {
    let sandbox = Sandbox::new();
    let dots = "--preset dots --background transparent --size 640x360 --grain-min 12 --grain-max 12";
    // Fifty discs of 4 pixels, each of about 8 pixels' coverage.
    let covered = area(&sandbox.render(&format!("title LEAVES --particles 50 {dots}")));
    assert!((350.0..450.0).contains(&covered), "{covered}");
}

#[test]
fn each_slip_gets_its_true_cause() {
    let sandbox = Sandbox::new();
    let quarter_lost = svg(
        &sandbox,
        "<rect width='75' height='100' fill='white'/><rect x='75' width='25' height='100' fill='#1E1B4B'/>",
    );
    let notes =
        |arguments: &str| sandbox.emberfield(&format!("title --size 64x36 {arguments} --out x.png")).succeeds().notes;
    assert!(notes(quarter_lost).contains("1.00:1 in 25% of the logo"));
    assert!(notes("A --life-color #1E1B4B").contains("1.00:1 in flight"));
    assert!(!notes("A --background white").contains("--time"));
    assert!(notes("A --font DejaVuSans --font-weight 100").contains("DejaVuSans-ExtraLight, of weight 200"));
    for preset in ["drift", "dots", "burst", "smoke", "embers", "sand", "neon"] {
        assert!(!notes(&format!("A --preset {preset}")).contains("warning"), "{preset}");
    }
    sandbox.emberfield("title A --then x.svg --out x.png").fails(2, &["x.svg is a picture"]);
    sandbox.emberfield("title --image x.svg --image y.svg --out x.png").fails(2, &["one file, not 2"]);
    sandbox.emberfield("title A --size 16x8192 --out x.png").fails(1, &["too narrow", "--size"]);
}
