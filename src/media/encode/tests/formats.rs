//! What ends up in the files.

use glam::UVec2;

use super::*;

/// How far each channel of `decoded` is from that of `rendered` when both are laid over a grey `background`.
fn errors(decoded: &[Frame], alpha: Alpha, rendered: &[Frame], background: u8) -> Vec<u8> {
    assert_eq!(decoded.len(), rendered.len());
    let over = |pixel: [u8; 4], alpha| {
        let coverage = f32::from(pixel[3]) / 255.0;
        let gain = if alpha == Alpha::Straight { coverage } else { 1.0 };
        [0, 1, 2].map(|i| (f32::from(pixel[i]) * gain + f32::from(background) * (1.0 - coverage)).round() as u8)
    };
    let decoded = decoded.iter().flatten().flat_map(|&pixel| over(pixel, alpha));
    let rendered = rendered.iter().flatten().flat_map(|&pixel| over(pixel, Alpha::Premultiplied));
    decoded.zip(rendered).map(|(decoded, rendered)| decoded.abs_diff(rendered)).collect()
}

fn worst_error(path: &Path, job: &Job, rendered: &[Frame], background: u8) -> u8 {
    errors(&decode(path, job.size), job.alpha, rendered, background).into_iter().max().unwrap()
}

#[test]
fn videos_keep_colour_count_and_rate_and_are_tagged() {
    let folder = tempdir().unwrap();
    let frames = [CYAN, ORANGE, [255; 3], [0; 3], CYAN].map(|color| flat(SIZE, color));
    for (name, codec) in [("x.mp4", "h264 yuv420p"), ("x.mov", "prores yuv444p12le"), ("x.webm", "vp9 yuv420p")] {
        let path = folder.path().join(name);
        let job = Job { rate: "29.97".parse().unwrap(), ..opaque_job(&path, 5) };
        export(job.clone(), &frames);
        let entries = "codec_name,pix_fmt,color_space,color_transfer,color_primaries,r_frame_rate";
        assert_eq!(probe(&path, entries), format!("{codec} bt709 bt709 bt709 30000/1001"));
        let error = worst_error(&path, &job, &frames, 0);
        assert!(error <= 2, "{name} is off by {error}");
    }
    let mp4 = fs::read(folder.path().join("x.mp4")).unwrap();
    let position_of = |atom| mp4.windows(4).position(|bytes| bytes == atom).unwrap();
    assert!(position_of(b"moov") < position_of(b"mdat"), "the index comes first, so that it plays while loading");
}

#[test]
fn transparent_png_and_prores_over_a_colour_equal_the_render() {
    let folder = tempdir().unwrap();
    let size = UVec2::new(257, 63);
    let frames = [grain(size, 1)];
    // Straight alpha scales the codec's error down with the colour; premultiplied noise gets it in full.
    for (name, alpha, tolerance) in [
        ("x.png", Alpha::Straight, 0),
        ("x.png", Alpha::Premultiplied, 0),
        ("x.mov", Alpha::Straight, 2),
        ("x.mov", Alpha::Premultiplied, 3),
    ] {
        let path = folder.path().join(name);
        let job = Job { size, alpha, ..transparent_job(&path, 1) };
        export(job.clone(), &frames);
        for background in [0, 255] {
            let error = worst_error(&path, &job, &frames, background);
            assert!(error <= tolerance, "{alpha} {name} over {background} is off by {error}");
        }
    }
    assert_eq!(probe(&folder.path().join("x.mov"), "profile,pix_fmt"), "4444 yuva444p12le");
}

#[test]
fn a_fading_shape_has_no_dark_fringe_and_no_solid_glow() {
    let folder = tempdir().unwrap();
    let disc = |color, opacity: f32| -> Frame {
        let coverage = |index| 21.0 - UVec2::new(index % SIZE.x, index / SIZE.x).as_vec2().distance([45., 31.].into());
        let alpha = |index| (coverage(index).clamp(0.0, 1.0) * opacity * 255.0) as u8;
        (0..SIZE.element_product()).map(|index| premultiplied(color, alpha(index))).collect()
    };
    // VP9's alpha is lossy, which shows over black. White over white shows colour alone.
    for (name, color, over_white, over_black) in
        [("x.mov", [255; 3], 2, 2), ("x.webm", [255; 3], 2, 24), ("x.webm", ORANGE, 24, 24)]
    {
        let path = folder.path().join(name);
        let frames = [1.0, 0.7, 0.4, 0.1, 0.02, 0.0].map(|opacity| disc(color, opacity));
        let job = transparent_job(&path, 6);
        export(job.clone(), &frames);
        let errors = [255, 0].map(|background| worst_error(&path, &job, &frames, background));
        assert!(errors[0] <= over_white && errors[1] <= over_black, "{name} in {color:?} is off by {errors:?}");
    }
}

#[test]
fn lossy_video_keeps_fine_grain() {
    let folder = tempdir().unwrap();
    let grey_specks = |seed| grain(SIZE, seed).into_iter().map(|[grey, ..]| [grey, grey, grey, 255]).collect();
    let frames: Vec<Frame> = (0..8).map(grey_specks).collect();
    for name in ["x.mp4", "x.webm"] {
        let path = folder.path().join(name);
        export(opaque_job(&path, 8), &frames);
        let errors = errors(&decode(&path, SIZE), Alpha::Straight, &frames, 0);
        let mean = errors.iter().map(|&error| f64::from(error)).sum::<f64>() / errors.len() as f64;
        // Smoothing the specks away would give about 40.
        assert!(mean < 2.5, "{name} is off by {mean} on average");
    }
}

#[test]
fn a_gif_asked_for_60_plays_at_50_in_exact_colours() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("x.gif");
    let job = Job { rate: 60.into(), ..opaque_job(&path, 5) };
    assert!(format!("{:#}", Encoder::start(job.clone()).err().unwrap()).contains("use 50"));

    let frames = [CYAN, CYAN, ORANGE, CYAN, [0; 3]].map(|color| flat(SIZE, color));
    export(Job { rate: job.destination.rate_for(job.rate), ..job }, &frames);
    assert_eq!(probe(&path, "r_frame_rate,duration,nb_read_frames"), "50/1 0.100000 5");
    assert!(decode(&path, SIZE) == frames);
}

#[test]
fn a_transparent_gif_leaves_no_trace_of_earlier_frames() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("x.gif");
    let frames = [0, 1].map(|seed| grain(SIZE, seed));
    export(transparent_job(&path, 2), &frames);
    let visible = |frames: &[Frame]| frames.iter().flatten().map(|pixel| pixel[3] >= 128).collect::<Vec<_>>();
    assert!(visible(&decode(&path, SIZE)) == visible(&frames));
}

#[test]
fn odd_sizes_play_in_every_format_but_mp4() {
    let folder = tempdir().unwrap();
    for size in [UVec2::new(1067, 33), UVec2::ONE] {
        for name in ["x.mov", "x.webm", "x.gif"] {
            let path = folder.path().join(name);
            let (job, frames) = (Job { size, ..transparent_job(&path, 1) }, [flat(size, ORANGE)]);
            export(job.clone(), &frames);
            assert_eq!(probe(&path, "width,height"), format!("{} {}", size.x, size.y));
            let error = worst_error(&path, &job, &frames, 0);
            assert!(error <= 2, "{name} at {size} is off by {error}");
        }
    }
}

#[test]
fn a_sequence_is_numbered_as_in_the_whole_render() {
    let root = tempdir().unwrap();
    let folder = root.path().join("new/folders");
    let frames: Vec<Frame> =
        (0..12).map(|seed| grain(SIZE, seed).into_iter().map(|[r, g, b, _]| [r, g, b, 255]).collect()).collect();
    export(Job { frames: 95..107, ..opaque_job(&folder.join("%04d.png"), 0) }, &frames);

    let names = names_in(&folder);
    assert_eq!(names, (95..107).map(|frame| format!("{frame:04}.png")).collect::<Vec<_>>());
    for (name, frame) in names.iter().zip(&frames) {
        assert!(image::open(folder.join(name)).unwrap().to_rgba8().as_raw() == frame.as_flattened(), "{name}");
    }
    let reader = png::Decoder::new(std::io::Cursor::new(fs::read(folder.join("0095.png")).unwrap())).read_info();
    let info = reader.unwrap().info().clone();
    assert_eq!((info.color_type, info.srgb), (png::ColorType::Rgb, Some(png::SrgbRenderingIntent::Perceptual)));
}

#[test]
fn names_stay_text_and_files_get_ordinary_permissions() {
    let root = tempdir().unwrap();
    let ordinary = fs::File::create(root.path().join("ordinary")).unwrap().metadata().unwrap().permissions();
    let longest = "n".repeat(251) + ".png";
    for name in ["-i x.mp4", "$(date).mov", "50%d.webm", "a:b.MP4", "%03d '记忆'.gif", &longest] {
        let folder = tempdir().unwrap();
        let path = folder.path().join(name);
        export(opaque_job(&path, 1), &[flat(SIZE, CYAN)]);
        assert_eq!(names_in(folder.path()), [name]);
        assert_eq!(fs::metadata(&path).unwrap().permissions(), ordinary);
        assert_eq!(probe(&path, "nb_read_frames"), "1");
    }
}

/// The bytes are those that ffmpeg 9.0 writes, from the header's size to the alpha's depth.
#[test]
fn prores_frame_headers_are_the_same_from_any_ffmpeg() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("x.mov");
    export(transparent_job(&path, 3), &[0, 1, 2].map(|seed| grain(SIZE, seed)));
    let file = fs::read(path).unwrap();
    let headers = Vec::from_iter(file.windows(22).filter_map(|bytes| bytes.strip_prefix(b"icpf")));
    assert_eq!(headers, [b"\0\x94\0\x01Lavc\0\x60\0\x40\xc0\0\x01\x01\x01\x02"; 3]);
}
