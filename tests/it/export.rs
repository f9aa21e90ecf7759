//! Stills, sequences and videos, read back.

use std::fs;

use glam::UVec2;
use image::{Rgba, RgbaImage};

use crate::support::{Picture, Run, Sandbox, wait_until};

/// Twenty frames, with trails and glow.
const TITLE: &str = "title EMBER --size 256x144 --fps 20 --duration 1 --afterimage 0.9 --glow 1";

fn over(straight: &Picture, background: [u8; 3]) -> Picture {
    let mut laid = straight.0.clone();
    for [colour @ .., alpha] in laid.pixels_mut().map(|pixel| &mut pixel.0) {
        let share = f32::from(std::mem::replace(alpha, u8::MAX)) / 255.0;
        for (own, behind) in colour.iter_mut().zip(background) {
            *own = (f32::from(*own) * share + f32::from(behind) * (1.0 - share)).round() as u8;
        }
    }
    Picture(laid)
}

/// By BT.709's own formula: on the way to RGB, ffmpeg either rounds alpha wrongly or darkens by a level.
fn decode_prores(sandbox: &Sandbox, video: &str, size: UVec2) -> Picture {
    sandbox.tool("ffmpeg", &format!("-y -v error -i {video} -f rawvideo -pix_fmt yuva444p12le planes")).succeeds();
    let bytes = fs::read(sandbox.path("planes")).unwrap();
    let planes = Vec::from_iter(bytes.as_chunks().0.chunks(size.element_product() as usize));
    Picture(RgbaImage::from_fn(size.x, size.y, |x, y| {
        let [luma, blue, red, alpha] =
            [0, 1, 2, 3].map(|plane| f32::from(u16::from_le_bytes(planes[plane][(y * size.x + x) as usize])));
        let (luma, [blue, red]) = ((luma / 16.0 - 16.0) / 219.0, [blue, red].map(|it| (it / 16.0 - 128.0) / 224.0));
        let rgba = [luma + 1.5748 * red, luma - 0.1873 * blue - 0.4681 * red, luma + 1.8556 * blue, alpha / 4095.0];
        Rgba(rgba.map(|share| (255.0 * share).round() as u8))
    }))
}

/// The stream's codec, rate and number of frames.
fn probe(sandbox: &Sandbox, video: &str) -> String {
    let options = "-v error -count_frames -show_entries stream=codec_name,r_frame_rate,nb_read_frames -of csv=p=0";
    sandbox.tool("ffprobe", options).arg(format!("file:{video}")).succeeds().out.trim().to_owned()
}

#[test]
fn ranges_and_stills_equal_the_whole_render() {
    let sandbox = Sandbox::new();
    for (scene, name) in
        [(TITLE, "title"), ("gallery --size 256x144 --profile mobile-low --fps 20 --duration 1", "tour")]
    {
        sandbox.emberfield(&format!("{scene} --validate --out {name}/%02d.png")).succeeds();
        sandbox.emberfield(&format!("{scene} --range 11..99 --out {name}-part/%02d.png")).succeeds();
        let whole = sandbox.list(name);
        assert_eq!((whole.len(), &sandbox.list(&format!("{name}-part"))[..]), (20, &whole[11..]));
        for frame in &whole[11..] {
            let [whole, part] = ["", "-part"].map(|folder| sandbox.picture(&format!("{name}{folder}/{frame}")));
            assert!(whole.difference(&part) <= 1, "{name} {frame}: {}", whole.difference(&part));
        }
        let still = sandbox.render(&format!("{scene} --time 0.5"));
        assert!(still.difference(&sandbox.picture(&format!("{name}/10.png"))) <= 1);
        assert!(still.difference(&sandbox.picture(&format!("{name}/09.png"))) > 10);
    }
}

#[test]
fn a_transparent_title_over_a_colour_equals_the_render_on_it() {
    let sandbox = Sandbox::new();
    for look in ["--color #F97316,#22D3EE --blend over", "--color #F97316 --blend add"] {
        let title = format!("{TITLE} {look}");
        let clear = sandbox.render(&format!("{title} --time 0.5 --background transparent"));
        assert!(clear.pixels().filter(|pixel| (1..255).contains(&pixel[3])).count() > 1000);
        sandbox.emberfield(&format!("{title} --background transparent --range 10..11 --out clear.mov")).succeeds();
        let prores = decode_prores(&sandbox, "clear.mov", clear.size());
        for (name, background) in [("white", [255; 3]), ("#1E1B4B", [0x1E, 0x1B, 0x4B])] {
            let render = sandbox.render(&format!("{title} --time 0.5 --background {name}"));
            for (format, layer) in [("PNG", &clear), ("ProRes", &prores)] {
                let difference = over(layer, background).difference(&render);
                assert!(difference <= 2, "{format} {look} on {name}: {difference}");
            }
        }
    }
}

#[test]
fn premultiplied_alpha_is_the_render_on_black() {
    let sandbox = Sandbox::new();
    let clear = sandbox.render(&format!("{TITLE} --time 0.5 --background transparent --alpha premultiplied"));
    let on_black = sandbox.render(&format!("{TITLE} --time 0.5 --background black"));
    assert!(clear.pixels().zip(on_black.pixels()).all(|(clear, black)| clear[..3] == black[..3]));
    assert!(clear.count([0; 4]) > 1000);
}

#[test]
fn videos_have_their_codec_rate_and_length() {
    let sandbox = Sandbox::new();
    for (video, stream) in [
        ("x.mp4", "h264,30000/1001,15"),
        ("x.mov", "prores,30000/1001,15"),
        ("x.webm", "vp9,30000/1001,15"),
        ("x.gif", "gif,25/1,13"),
    ] {
        sandbox.emberfield(&format!("{TITLE} --fps 29.97 --duration 0.5 --out {video}")).succeeds();
        assert_eq!(probe(&sandbox, video), stream);
    }
}

#[test]
fn the_demo_is_a_title_and_then_the_gallery() {
    let sandbox = Sandbox::new();
    sandbox.emberfield("--size 256x144 --profile mobile-low --fps 1 --duration 10 --validate --out %d.png").succeeds();
    let is_ember = |[red, green, blue, _]: [u8; 4]| red > 60 && red > green && green > blue;
    let [title, gallery] = ["0.png", "7.png"].map(|name| sandbox.picture(name));
    assert!(title.pixels().filter(|pixel| pixel[0] > 200).count() > 500);
    assert!(gallery.pixels().filter(|&pixel| is_ember(pixel)).count() > 500);
    assert!(title.difference(&gallery) > 100);
}

#[test]
fn text_that_looks_like_a_command_stays_text() {
    let sandbox = Sandbox::new();
    let texts = ["$(date)", "-i x", "50%d", "a;b`c`'\""];
    for text in texts {
        let video = format!("{text}.mp4");
        sandbox.emberfield("title --size 64x36 --fps 2 --duration 1 --out").args([&video, "--", text]).succeeds();
        assert_eq!(probe(&sandbox, &video), "h264,2/1,2");
    }
    assert_eq!(sandbox.list(""), texts.map(|text| format!("{text}.mp4")));
    sandbox.write("title.toml", "text = '$(date)'");
    assert!(
        sandbox.render("title $(date) --size 256x144") == sandbox.render("title --settings title.toml --size 256x144")
    );
}

#[test]
fn the_chosen_ffmpeg_is_run_and_its_failure_keeps_the_earlier_file() {
    let sandbox = Sandbox::new();
    let export = |ffmpeg| {
        let mut command = sandbox.emberfield(&format!("{TITLE} --out out/x.mp4"));
        command.env("EMBERFIELD_FFMPEG", ffmpeg);
        command
    };
    export(sandbox.script("my ffmpeg", r#"touch used; exec ffmpeg "$@""#)).succeeds();
    assert!(sandbox.path("used").exists());
    let earlier = fs::read(sandbox.path("out/x.mp4")).unwrap();
    let dying = r#"case "$*" in *-encoders) ;; *) head -c 500000 >/dev/null; echo no space left; exit 3 ;; esac"#;
    export(sandbox.script("dying", dying)).fails(1, &["cannot write out/x.mp4", "no space left"]);
    export(sandbox.path("missing")).fails(1, &["install it", "EMBERFIELD_FFMPEG"]);
    assert_eq!((sandbox.list("out"), fs::read(sandbox.path("out/x.mp4")).unwrap()), (vec!["x.mp4".into()], earlier));
}

#[test]
fn rendering_runs_ahead_of_a_stalled_encoder_and_an_interrupt_leaves_no_file() {
    let sandbox = Sandbox::new();
    let stalled = sandbox.script("stalled", r#"case "$*" in *-encoders) ;; *) exec sleep 120 ;; esac"#);
    let mut command = sandbox.emberfield("gallery --size 256x144 --profile mobile-low --trace trace --out out/x.mp4");
    let mut export = command.env("EMBERFIELD_FFMPEG", stalled).env("EMBERFIELD_LOG", "off").spawn().unwrap();
    // A trace has its name only once the export is whole, so this reads its draft.
    let drawn =
        || sandbox.list("").iter().map(|folder| sandbox.json_lines(&format!("{folder}/trace")).len()).sum::<usize>();
    wait_until("four frames to be drawn before one is encoded", || drawn() >= 4);
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert!(drawn() <= 8, "the queue has no bound");
    sandbox.tool("sh", "-c").arg(format!("kill -INT {}", export.id())).succeeds();
    assert_eq!(export.wait().unwrap().code(), Some(1));
    assert_eq!((sandbox.list(""), sandbox.list("out").len()), (vec!["out".into(), "stalled".into()], 0));
}

#[test]
fn a_video_is_fit_to_share_unless_a_master_is_asked_for() {
    let sandbox = Sandbox::new();
    for file in ["x.mp4", "x.webm"] {
        let [draft, default, master] = ["--quality draft", "", "--quality master"].map(|quality| {
            sandbox
                .emberfield(&format!("title EMBER --size 480x270 --fps 10 --range 15..25 {quality} --out {file}"))
                .succeeds();
            std::fs::metadata(sandbox.path(file)).unwrap().len()
        });
        assert!(draft < default && 2 * default < master, "{file}: {draft}, {default}, {master}");
    }
}
